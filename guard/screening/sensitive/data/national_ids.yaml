# A distinctive layout with a good checksum needs no cue. A cue is enough for a mistyped number.

- {kind: national_id, number: true, check: ssn, pattern: '\d{3}-\d\d-\d{4}'}
- {kind: national_id, number: true, cue: ssn, pattern: '\d{3}[ .-]?\d\d[ .-]?\d{4}'}

- {kind: national_id, number: true, check: snils, pattern: '\d{3}[ -]\d{3}[ -]\d{3}[ -]\d\d'}
- {kind: national_id, number: true, cue: snils, pattern: '\d{3}[ -]?\d{3}[ -]?\d{3}[ -]?\d\d'}

- {kind: national_id, number: true, cue: inn, check: inn, pattern: '\d{4}[ -]?\d{4}[ -]?\d\d(?:\d\d)?'}
- {kind: national_id, number: true, cue: inn, reach: 4, pattern: '\d{12}'}

- kind: national_id
  number: true
  cue: passport
  pattern:
    - '\d\d ?\d\d(?:,? ?(?i:номер|number|no\.?|№|n|#):? ?|[ -])?\d{3} ?\d{3}' # Russian, internal
    - '\d\d ?(?:№ ?)?\d{7}' # Russian, for travel; US
    - '[A-Z]{1,2}\d{7,8}'
- {kind: national_id, number: true, cue: passport, reach: 0, pattern: '^\d{6}$'} # the number without its series
- {kind: national_id, pattern: '(?i)серия:? ?(\d\d ?\d\d,? ?(?:номер|№):? ?\d{6})\b'}

- kind: national_id
  number: true
  check: resident_id
  pattern: '[1-8]\d{5}[ -]?(?:19|20)\d\d[ -]?(?:0[1-9]|1[0-2])[0-3]\d[ -]?\d{3}[\dXx]'
- {kind: national_id, number: true, cue: resident_id, pattern: '\d{6}[ -]?\d{4}[ -]?\d{4}[ -]?\d{3}[\dXx]|\d{15}'}

- {kind: national_id, number: true, cue: national_id, reach: 16, pattern: '[A-Z]{0,2}\d(?:[ -]?\d){5,17}[A-Z]?'}

# A rule outranks the model, so it must almost never be wrong. docs/engine.md gives the format.
rules:
  - type: none
    pattern: '^(?:(?:ok(?:ay)?|k+|yes|yeah|yep|no|nope|sure|fine|cool|nice|great|good|right|thanks?|thank you|thx|cheers|hi|hello|hey|bye|goodbye|good (?:morning|afternoon|evening|night)|got it|i see|understood|noted|hm+|lol|(?:ha){2,})[\s,.!]*)+$'
  # Envelopes, logs and markup, in any language.
  - type: none
    pattern: '^[^{}\[\]\n]{0,40}(?:\(metadata\)|metadata|headers?|payload)\)?\s*:\s*[{\[`]'
  - type: none
    pattern: '(?s)^(?:[\w ()-]{0,40}:\s*)?(?:\{\s*["''].*\}|\[\s*[{"].*\]|<\w[^>]*>.*</\w+>)$'
  - type: none
    pattern: '^(?:traceback \(most recent|\[?\d{4}-\d\d-\d\d[t ]\d\d:\d\d:\d\d|heartbeat_ok$|[^\pL\pN]*$)'
  - type: user_preference
    pattern: '^i(?: really| much| strongly| generally| always)? prefer \S'
  - type: user_preference
    pattern: '^my favou?rite [\w ]{2,30} (?:is|are) \S'
  - type: user_preference
    pattern: '^(?:from now on|going forward),? (?:please |always |never |don''t |do not )'
  - type: correction
    pattern: '^(?:correction\s*:|scratch that\b|ignore my (?:last|previous) message, i meant\b|(?:(?:no|nope),? )?that(?:''s| is) (?:wrong|incorrect|not (?:right|correct))\b)'
  - type: decision
    pattern: '^(?:we|i)(?:''ve| have)? (?:finally )?(?:decided (?:to|on|against)|settled on|opted for) \S'
  - type: decision
    pattern: '^let''s (?:go with|stick with|settle on|standardi[sz]e on) \S'
  - type: relationship
    pattern: '^[\pL''-]+(?: [\pL''-]+)? is (?:my|our) (?:new )?(?:manager|boss|accountant|colleague|wife|husband|partner|sister|brother|mother|father|son|daughter|doctor|lawyer|landlord|team lead)[.!]?$'
  - type: fact_declaration
    pattern: '^my (?:name|surname|last name|birthday|address|time ?zone) is [^,]+$'

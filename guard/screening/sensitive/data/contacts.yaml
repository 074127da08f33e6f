# Contact values other than phones and IBANs. `form` names a function in normal_forms.py.

- kind: email
  form: email
  pattern:
    - '(?:\\[nrt])?(<<local_part>>(?:@|%40)(?:(?:<<host_label>>|<<han>>+)\.)+<<top_domain>>)'
    # Chinese has no spaces, so a name in Chinese characters is taken to be at most four long.
    - '(<<han>>{1,4}@(?:(?:<<host_label>>|<<han>>+)\.)+<<top_domain>>)'
- kind: email
  form: email
  pattern: '(?i)<<local_part>>(?:<<spelt_at>>(?:<<host_label>>(?:\.|<<spelt_dot>>))+|@(?:<<host_label>><<spelt_dot>>)+)<<top_domain>>'

- kind: account # Russian: balance account, then currency
  form: compact
  number: true
  pattern: '(?:30[12]|4[0-7]\d|03[12])\d\d[ .]?(?:810|643|840|978|156)(?:[ .]?\d){12}'
- kind: account
  form: compact
  number: true
  cue: account
  reach: 32
  check: account
  pattern: '(?:[A-Z]{1,4}-?)?\d(?:[ -]?\d){5,33}'
- {kind: account, form: lower, pattern: '\b(?:0x[0-9a-fA-F]{40}|(?:bc|ltc)1[02-9ac-hj-np-z]{25,87}|BC1[02-9AC-HJ-NP-Z]{25,87})\b'}
- {kind: account, form: exact, check: base58, pattern: '\b[13TLMD][1-9A-HJ-NP-Za-km-z]{25,33}\b'}
- {kind: account, form: exact, pattern: '\b(?:[48][1-9A-HJ-NP-Za-km-z]{94}|[EU]Q[A-D][\w-]{45})\b'} # Monero, TON
- {kind: account, form: exact, cue: wallet, check: generated, pattern: '\b[1-9A-HJ-NP-Za-km-z]{26,44}\b'}

- kind: internal_address
  form: ipv4
  pattern: '\b(?:10\.\d{1,3}|192\.168|172\.(?:1[6-9]|2\d|3[01])|169\.254|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.\d{1,3}\.\d{1,3}\b'
- kind: internal_address
  form: ipv6
  pattern: '(?i)\b(?:f[cd][0-9a-f]{2}|fe80)(?:::?[0-9a-f]{1,4}){1,7}\b'
- kind: internal_address
  form: host
  pattern: '(?i)\b(?:[a-z0-9][a-z0-9-]*\.)+(?:internal|intranet|intra|corp|localdomain|local|lan|home\.arpa|svc|consul)\b'

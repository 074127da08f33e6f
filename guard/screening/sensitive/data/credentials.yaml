# Each pattern ends where the value starts. The judge, in credentials.py, says how odd the value must look.
introductions:
  - kind: password
    judge: assigned_password
    pattern:
      - '<<password>><<name_suffix>>(?:: ?(?:str|string))?<<equals>>[ \t]*'
      - '--[a-z-]*<<password>>[ ]+'
  - kind: password
    judge: stated_password
    pattern:
      - '<<password>><<name_suffix>><<whose>>?(?:<<is>>|<<colon>>)\s*'
      - '(?:chang|set|reset|updat)[a-z]* (?:\S+ ){0,3}<<password>><<whose>>? to:? '
      - '(?:[сз]мени|измени|поменя|установи|постави)[а-я]* (?:\S+ ){0,2}<<password>><<whose>>? на:? '
      - '(?:define|setenv|putenv|put|setproperty)\(<<quote>>\w*<<password>><<quote>>, ?'
      - '<<password>><<quote>>?,?\s+<<quote>>?value<<quote>>?[:=] ?'
  - kind: password
    judge: owned_password
    pattern: '(?:\b(?:my|our|his|her)|мой|наш) (?:\S+ ){0,2}<<password>><<whose>>?(?:<<is>>|<<colon>>)\s*'
  - kind: password
    judge: adjacent_password
    pattern:
      - '<<one_password>>(?:[ \t]*(?:\||->|→)\s*|\s+\(?)'
      - '密[码碼]|口令'
      - '(?:\bpass|<<ru_start>>пасс?)(?:<<equals>>|<<colon>>)[ ]*'
  - kind: password
    judge: distant_password
    pattern:
      - '<<one_password>>(?:,| (?:for|to|of|on|i|we|you|he|she|they|that|which|от|для|который))(?: [^\s:=!?]*[^\s:=!?.]){1,10}?(?:<<is>>|<<equals>>|<<colon>>)\s*'
      - '密[码碼]<<han>>{1,6}[ :]?'
  - kind: token
    judge: assigned_key
    pattern: '<<key_name>><<name_suffix>>(?:<<equals>>|<<is>>|<<colon>>)[ \t]*'
  - kind: token
    judge: key
    pattern:
      - '<<token>><<name_suffix>>(?:<<equals>>|<<whose>>?(?:<<is>>|<<colon>>))\s*'
      - '(?:--[a-z-]*<<token>>|<<token>>)[ ]+'
      - '[密秘私][钥鑰]|令牌'

# A member with such a name holds a secret, if its value has the shape.
labels:
  - {kind: password, name: '<<password>>'}
  - {kind: password, name: '(?:^|(?:db|smtp|mail|user|admin|ftp|ssh|proxy) )(?:pass|пасс)', shape: '\S{4,}'}
  - {kind: password, name: '<<pin>>', shape: '\d{4,8}'}
  - {kind: cvv, name: '<<cvv>>', shape: '\d{3,4}'}
  - {kind: one_time_code, name: '<<one_time_code>>', shape: '\d{3}[ -]?\d{1,5}'}
  - {kind: seed_phrase, name: '<<seed_phrase>>', shape: '[a-z]{3,8}(?:[ ,]+[a-z]{3,8}){11,23}'}
  - {kind: private_key, name: '(?:priv(?:ate)? ?key|(?:приватный|закрытый) ключ|私钥)', shape: '[\w+/=\s-]{16,}'}
  - {kind: token, name: '<<key_name>>', shape: '[!-~]{6,}'}
  - {kind: token, name: '(?:<<token>>|authorization|cookie)', shape: '[!-~]{4,}\d[!-~]{3,}|[!-~]{7,}\d|[!-~]{0,3}\d[!-~]{7,}|[\w+/=-]{24,}'}
  - {kind: token, name: '(?:^| )(?:authorization|cookie)', shape: '(?i)(?:bearer|basic|token|oauth) [\w.~+/=-]{6,}|\w+=[ -~]{12,}'}

quoted:
  - '\\+"((?:[^"\\\n]|\\[^"\n])*)\\+"'
  - '"((?:[^"\\\n]|\\.)*)"'
  - "'([^'\\n]*)'"
  - '`([^`\n]*)`'
  - '\[(["''][^\[\]\n]*)\]' # a list of them
  - '«([^«»\n]*)»'
  - '“([^“”\n]*)”'
  - '‘([^‘’\n]*)’'
  - '「([^「」\n]*)」'
  - '『([^『』\n]*)』'
  - '【([^【】\n]*)】'
bare: '<<bare>>+|<<han>>{1,12}(?:[A-Za-z0-9]*\d\d[A-Za-z0-9]*)?'
# Where a value ends in a query string, a connection string or escaped text.
next_field: '[&;,][A-Za-z_][\w -]+[=:]|'', ?''|\\[nr]|</'
mixed: '[!-~]*(?:[A-Za-z][\d!@#$%^&*]+[A-Za-z\d]|\d[A-Za-z]|[a-z]\d)[!-~]*'
phrase: ' (?:<<letter>>|-)+'
clause_end: '[ \t]*(?:$|[\r\n,;!)}"，。；！）]|\\n|\.(?:\s|$))| (?:and|but|so|for|if|и|а|но) '

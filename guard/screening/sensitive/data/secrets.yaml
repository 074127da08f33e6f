# Secrets known by their setting. The fields of a rule are described in rules.py.

- kind: private_key
  pattern: '-{4,5} ?BEGIN <<pem_label>> ?-{4,5}(?:[^-]|-{1,3}[^-])+-{4,5} ?END <<pem_label>> ?-{0,5}'
- kind: private_key # cut off at the end
  pattern: >-
    -{3,5} ?BEGIN <<pem_label>> ?-{3,5}(?:<<line_break>>+(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*)*(?:<<line_break>>*(?:MII|b3Bl)[A-Za-z0-9+/=]*|(?:<<line_break>>|[>#"+])*[A-Za-z0-9+/=]{16,})(?:(?:<<line_break>>|[>#"+])+[A-Za-z0-9+/=]{16,})*(?:\r?\n[A-Za-z0-9+/=]+(?m:$)|\\+n[A-Za-z0-9+/=]+)?
- kind: private_key # cut off at the start
  pattern: '(?:[A-Za-z0-9+/=]{16,}<<line_break>>+)+(?:[A-Za-z0-9+/=]+<<line_break>>*){0,2}-----END <<pem_label>>-----'
- kind: private_key
  pattern:
    - 'Private-Lines: \d+\s+((?:[A-Za-z0-9+/=]+\s+)*[A-Za-z0-9+/=]{4,}(?m:\r?$))' # PuTTY
    - 'AGE-SECRET-KEY-1[A-Z0-9]{50,}'
    - '\b[xyzt]prv[1-9A-HJ-NP-Za-km-z]{100,}'
    - 'LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJVkFU|FQyBQUklWQVRF|PUEVOU1NIIFBSSVZB)[A-Za-z0-9+/=]+' # PEM, in base64 again
    - '(?:b3BlbnNzaC1rZXktdjE|MII[A-Za-z0-9+/]{3}IBA(?:AKC|AKB|DANBgkq))[A-Za-z0-9+/=]*(?:<<line_break>>+[A-Za-z0-9+/=]{16,})*' # no armour
- kind: private_key
  check: generated
  pattern: '(?i)(?:priv(?:ate)?[ _-]?key|(?:приватный|закрытый) ключ|私钥)<<code_link>>([A-Za-z0-9+/=]{32,})'

- kind: seed_phrase
  check: not_prose
  pattern: '(?i:<<seed_phrase>><<code_link>>)([a-z]{3,8}(?:[ ,]+[a-z]{3,8}){11,23})\b'

- kind: token
  check: generated
  pattern: '(?i)\bbearer[ ]+([\w.~+/-]{7,}[\w+/-]=*)'
- kind: token
  check: literal
  pattern:
    - '(?i)authorization<<quote>>?[ ]?[:=,][ ]?<<quote>>?(?:bearer|basic|token|oauth|api-?key|bot|ntlm)[ ]+([\w.~+/-]{5,}[\w+/-]=*)'
    - '\bBasic ((?:[A-Za-z0-9+/]{4}){2,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=))'
    - '(?i)\bcookie: ?([\w.-]+=[^\s;"''\x01]{12,}(?:; ?[\w.-]+=[^\s;"''\x01]+)*)'
    - '(?i)[?&](?:key|auth|x-amz-signature|signature)=([\w%+/=-]{20,})'
    - '://([0-9a-f]{32,})@'

- kind: password # in a URL; the last "@" ends it
  check: literal
  pattern:
    - ':(?://|\\/\\/)[^\s:/?#"<>]*:((?:[^\s/?"\x01]+|[^\s/"\x01\d][^\s"@:\x01]*))@[\w\[\x01$<{-]'
    - '\b\w+:([^\s"@:\x01]+)@(?:tcp|unix)\('
- kind: password # on a command line
  check: literal
  pattern:
    - '\b(?:mysql\w*|mariadb|7z|rar|unrar)(?: [^\s|;&]+){0,8}? -p<<argument>>'
    - '\b(?:sshpass|docker login|podman login|az login|oc login|mongo\w*)(?: [^\s|;&]+){0,8}? -p ?<<argument>>'
    - '\bredis-cli(?: [^\s|;&]+){0,8}? -a <<argument>>'
    - '\b(?:sqlcmd|zip|unzip)(?: [^\s|;&]+){0,8}? -P <<argument>>'
    - '\bldap[a-z]+(?: [^\s|;&]+){0,8}? -w <<argument>>'
- kind: password
  check: literal
  pattern:
    - '(?:^|\s)(?:-u|--user|--proxy-user)[ =]["'']?[^\s:"''\d$][^\s:"'']*:([^\s"''`\x01]+)'
    - '-pass(?:in|out)? pass:([^\s"''\x01]+)'
    - '(?i)(?:identified (?:with \w+ )?by|(?:with|encrypted|login) password|ConvertTo-SecureString) (?:''([^''\n\x01]+)''|"([^"\n\x01]+)")'
    - '(?i)<[\w:]*(?:<<password>>|api_?key|secret)>([^<>\n\x01]+)</'
    - '\bmachine \S+\s+login \S+\s+password ([^\s\x01]+)' # .netrc
    - '\$(?:2[aby]|argon2(?:id|i|d)|6|5)\$[\w$./+=,-]{30,}' # a hash
- kind: password
  check: mixed
  pattern:
    - '(?i)(?:^|[\s"''])([^\s"''\x01]*\d[^\s"''\x01]*)["'']? (?:(?:is|as) (?:my|the|our|your|his|her|their|a) (?:[\w-]+ ){0,2}password\b|(?:[-—] )?(?:это )?(?:мой|наш|новый) пароль|в качестве пароля)'
    - '([!-~]*\d[!-~]*) ?(?:是我的|作为)<<han>>{0,4}密码'
- kind: password
  check: mixed
  pattern:
    - '(?i)(?:credentials|creds|log ?in(?: with)?|(?:логин|login|username|user) (?:и|and) (?:пароль|password)|[账帐]号和?密码)(?:<<is>>|:)? ?[\w.@-]+(?: ?/ ?|:)(<<bare>>*[\w!])'
- kind: password # "пароль от почты Qwerty123", with nothing between the name and the value
  check: mixed
  pattern: '(?i:парол[ьяе]м?(?: (?:от|для|ко?|на))(?: (?:[а-яё-]+|[a-z-]+)){1,3},?) ((?:[A-Za-z]+[\d!@#$%_]|\d{5}|\d+[A-Za-z])(?:<<bare>>*[\w!])?)(?:$|[\s,.;])'
- kind: password # a lone Latin word that ends a Russian or Chinese clause
  check: unusual_word
  pattern: '(?:[Пп]арол(?:ь|ем) |密[码碼] ?)([a-z]{5,})(?:$|[\n,;，。]|\.(?:\s|$))'
- kind: password
  check: unusual_word
  pattern: '(?:with|using|and) (?:the )?password ([a-z]{5,})(?:$|[\n,;]|\.(?:\s|$))'
- kind: password # the old and the new one
  check: mixed
  pattern: '(?i)<<password>>(?: (?:was |has been )?changed)? (?:from|с) (\S+) (?:to|на) '
- kind: password
  check: mixed
  pattern: '(?i)<<password>>(?: (?:was |has been )?changed)? (?:from|с) \S+ (?:to|на) (<<bare>>*[\w!])'
- kind: password
  pattern: '(?i)<<pin>>(?: (?:карты|card))?<<code_link>>(\d{4,8})\b'

- kind: cvv
  pattern: '(?i)<<cvv>><<code_link>>(\d{3,4})\b'
- kind: one_time_code
  pattern:
    - '(?i)<<one_time_code>><<code_link>>(\d{3}[ -]\d{3}|\d{4}-\d{4}|\d{4,8})\b'
    - '(?i)\b(\d{4,8}) (?:is your (?:\w+ )?|[-—] (?:ваш )?)<<one_time_code>>'

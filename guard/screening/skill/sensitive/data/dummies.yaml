# Secrets that documentation makes up. Case is ignored, except inside (?-i:…).

# Words by which a value says what it stands for.
names_itself:
  en:
    - 'p[a@4#*][s$5]{2}(?:w[o0]r?d|phrase|code)?|pwd?|s[e3]cr[e3]ts?|token|key|credentials?|creds'
    - 'test(?:ing)?|example|sample|dummy|fake|mock(?:ed)?|demo|placeholder|redacted|your|change(?:me|it|this)?|replace(?:me)?'
    - 'wrong|invalid|incorrect|valid|expired|insecure|unsafe|foo|bar|baz|hashed|encrypted|todo|x{3,}'
  ru: ['парол[ья]|секрет(?:ный)?|токен|ключ|тест(?:овый)?|пример|ваш|parol']
  zh: ['密[码碼]|密钥|令牌|测试|示例|你的|您的|mima']
# Words that such values are padded with, and the default passwords of well-known software.
padding:
  en:
    - 'my|the|a|an|some|any|this|that|is|it|me|in|for|not|no|do|use|only|very|really|super|top|here|goes|to|be|at|least|and|or|of|with'
    - 'new|old|current|other|another|different|correct|good|bad|weak|short|long|strong|str0ng|s[e3]cur[e3]|safe|complex|simple|random|plain|text|real|actual'
    - 'user(?:name)?|admin(?:istrator)?|root|guest|default|local(?:host)?|dev(?:elopment)?|prod(?:uction)?|staging|ci|app|db|database|temp|tmp|master'
    - 'api|auth|access|refresh|client|server|service|session|jwt|bearer|signing|webhook|private|value|string|name|id|hash|chars?|characters|min|word|live|bot|here'
    - 'postgres(?:ql)?|pg|mysql|mariadb|mongo(?:db)?|redis|rabbit(?:mq)?|minio|elastic|neo4j|ollama|lm-studio|grafana|keycloak|airflow|oracle|wordpress|docker|vagrant|ubuntu'
    - 'hello|world|abc(?:d(?:ef?)?)?|def|ghi|xyz|asdf|qux|alice|bob|john|jane|doe|sk|pk'
  ru: ['мой|новый|старый|сложный|над[её]жный|супер|админ']
  zh: ['我的|新|旧|强|数据库']
counting: '0?123(?:4(?:5(?:6(?:7(?:8(?:90?)?)?)?)?)?)?|456|789|321|0{3,}|1{3,}'
joint: '[ _.!@#$*:+-]'
piece: '@@names_itself@@|@@padding@@|@@counting@@'
dummy:
  - '@@joint@@*(?:@@piece@@@@joint@@*)*(?:@@names_itself@@|@@padding@@)(?:@@joint@@*@@piece@@)*@@joint@@?(?:[0-3]|12|32)?@@joint@@{0,3}'
  - '@@counting@@|.{1,3}'
  - 'tiger|open ?sesame|keyboard cat|correct[ -]?horse[ -]?battery[ -]?staple|prom-operator|mysecretpw|letmein|qwerty|yourStrong\(!\)Password'
filler: 'example|sample|dummy|fake|mock|test|demo|placeholder|redacted|your|here|secret|token|key|api|access|refresh|abc(?:def)?|def456|ghi789|xyz|x{3,}|0{4,}|0?123(?:456(?:7890?)?|45?)?|456|789|deadbeef'

# Ordinary words, however they are joined. A value of this form that has a `naming` word in it describes itself.
word: '(?-i:[A-Z]?[a-z]{2,16}|[A-Z]{2,16}|[А-ЯЁ]?[а-яё]{1,20}|[aAI])|<<han>>+'
words:
  - '@@word@@(?:[ _./:-]+(?:@@word@@|@@counting@@|v?\d|32|64|256))*[.!]?'
  - '(?-i:[A-Za-z][a-z]+(?:[A-Z][a-z]{2,})+)@@counting@@?!?'
naming:
  - '(?:^|[ _./:-])@@names_itself@@(?:$|[ _./:!-])'
  - 'passw(?:or)?d|secret|парол|密[码碼]|(?-i:[a-z](?:Pass|Token|Key))'
  - '(?-i:^(?:DEBUG|INFO|WARN|WARNING|ERROR|[A-Z]+(?:_[A-Z]+)+)$)'
  - '(?:^| )(?:the|a|is|are|to|must|of|be|from|for|не|для|из) '
# A dummy with a twist, which people do also use in earnest.
weak:
  - '(?:(?:@@piece@@|qwerty|letmein)@@joint@@*)+\d{0,4}@@joint@@{0,3}'
  - '[a-z]*[_-]?(?:@@names_itself@@)[_-]?[a-z]*@@counting@@!?'
  - '(?-i:[a-z]+(?:[_-][a-z]+)*)[_-](?:secret|password|key|token)[_-]\d{1,4}'

template:
  - '.{0,24}(?:\$\{[^{}]+\}?|\$\([^()]+\)?|\{\{.*|#\{\w.*|\{[a-z_][\w.\[\]()''"]*\}|<[a-zа-я][a-zа-я_ -]+>).{0,24}'
  - '(?:(?:b|s)crypt|argon2(?:id)?|pbkdf2|sha-?\d+|base64(?:.?(?:encoded|url))?|[/,+-])+|(?:n?(?:var)?char|string|column|field|text|(?:var)?binary)\(.*'
  - '(?-i:--[a-z]+(?:-[a-z\d]{1,12})*|[a-z_-]+(?:/[a-z_-]+){2,}|/[a-z]+)' # a CSS variable, a path
  - '.*%\([a-z_]+\)s.*'
  - '\\?\$[a-z_]+(?:\.[a-z_.]+|\\)?|(?-i:\$[A-Z][A-Z0-9_]+)|[:@%!&*][a-z_]+|%\w+%|__\w+__|\[[^\d]*|`?\$\{.*'
  - '(?:op|vault|ssm|env|file|https?|secretsmanager)://[\w./{}#-]+|arn:aws:[\w:/*.-]+|(?:vault|env|file|ref\+\w+):[a-z_/#.-]+|ENC[\[(].*|projects/[\w-]+/secrets/[\w/-]+'
  - '[\w./~-]+\.(?:json|pem|key|txt|ya?ml|env|p12|crt)|/(?:[a-z_.-]+/)+[a-z_.-]*'
  - '\^.*\$|.*(?:\\[sSwd][*+{]|\][*+]|\]\{\d|\.\*\)).*' # a regular expression
  - ''' ?(?:or|and) .*=.*' # SQL injection, as tests try it
expression:
  - '[*&!]?(?-i:[A-Za-z_][a-zA-Z_]+\d{0,3}(?:(?:\??\.|::|->)[A-Za-z_][a-zA-Z_]+\d{0,3})*(?:\??\.|::|->)[A-Za-z_]{2,})(?:\w*[(\[].*|!)?'
  - '(?-i:(?:[a-z_]+\d{0,3}|[a-z]*(?:[A-Z][a-z]+)+))+(?:[(\[<](?:[\w''"$*\[{.,|=-]*[)\]>]+[\w.()]*|[''"].*|[a-z_.]*)[?!]?)'
  - '(?-i:[{\[(]*[a-z_][a-z\d_]*(?:\.[a-z_][a-z\d_]*)*\((?:[a-z_\d.,=*()\[\]]*|[a-z_.(]*[''"].*))|[a-z. ]+(?:</?[a-z]+>)+'
  - '[a-z]\.[a-z_]{3,}(?:\(.*)?|\(.*\)|(?:string|str|bytes|text|varchar|bool|boolean|int|any|char)[!?|]?(?:none|null)?'
variable: '(?-i:_*[A-Za-z][a-z]*(?:_[a-z]+\d?|[A-Z][a-z]+)*|[A-Z_]+)'
code_before: '(?: =|:=|=>) $|[(,] ?\w+=$|^\s+(?-i:[a-z_]+)=$'
code_after: '[,;)]\s*$|\)| ?[=|}]|, \w+[:=]'
not_secret_name: '(?:(?:public|publishable|site|anon|idempotency|cache|routing|sort|hash|ssh|gpg)[_-]?key|(?:csrf|xsrf|page|cancel|continuation)[_-]?token|\.svg\?token|(?:usd[ct]|weth|spl|erc-?20|mint|input|output)[ _]?token)\W{1,5}$'
hash: '\$(?:2[aby]|argon2\w*|[56])\$'
unsigned_jwt: 'eyJ[\w-]*=*(?:\.[\w-]*=*)?(?:\.[\w-]{0,15})?\.*'
vendor_prefix: '(?-i:(?:session|sid|sessionid)=|(?:[a-z]{2,8}\d{0,2}[_-]){1,3}|AKIA|ASIA|AIza(?:Sy)?|AC|SK|SG\.|LTAI|AKID|(?:https://)?hooks\.slack\.com/services/)'

# Values from vendors' and standards' own documentation, and keys that are meant to be public.
published:
  - '(?-i:A[KS]IA[A-Z0-9]{9}EXAMPLE|[\w/+]{30}EXAMPLEKEY)' # AWS
  - '[sr]k_test_(?:4eC39HqLyjWDarjtT1zdp7dc|BQokikJOvBiI2HlWgH4olfQ2)|pk_(?:test|live)_\w+|pi_3MtwBwLkdIwHu7ix28a3tqPa_\w{32}|(?:tok|pm_card)_[a-z_]+' # Stripe
  - 'gh[pousr]_16C7e42F292c6912E7710c838347Ae178B4a' # GitHub
  - '\d+:ABC-DEF1234ghIkl-zyx57W2v1u123ew11|\d+:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw' # Telegram
  - 'eyJ[\w-]+\.eyJzdWIiOiIxMjM0NTY3ODkw[\w-]*\.[\w-]*' # a JWT for subject 1234567890
  - 'Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw=*' # Azurite
  - '(?:0x)?ac0974bec39a17e36ba4a6b4d238ff944bacb478cbed5efcae784d7bf4f2ff80' # Hardhat
  - '2YotnFZFEjr1zCsicMWpAA|tGzv3JOkF0XG5Qx2TlKWIA|mF_9\.B5f-4\.1JqM|czZCaGRSa3F0MzpnWDFmQmF0M2JW|JBSWY3DPEHPK3PXP' # OAuth, TOTP
  - '1f2d1e2e67df|MWYyZDFlMmU2N2Rm' # Kubernetes
  - '(?:550e8400-e29b-41d4-a716|123e4567-e89b-12d3-a456)-\d{12}'
  - '09d25e094faa6ca2556c818166b7a9563b93f7099f6f0f4caa6cf63b88e8d3e7' # FastAPI

test_card:
  - '40000[0-9]{3}0000\d{4}|400000\d{10}|4000056655665556|4012888888881881|40120000\d{8}|4222222222222|4917610000000000|4444333322221111'
  - '4005519200000004|4009348888881881|4217651111111119|4500600000000061|4111111145551142|4988438843884305|4532015112830366|4532123456789\d+'
  - '5555555555554\d{3}|5555341244441115|5105105105105100|5200828282828210|2223003122003222|2223000048\d{6}|5425233430109903'
  - '378282246310005|371449635398431|378734493671000|374245455400126|30569309025904|38520000023237|3056930009020004|36227206271667'
  - '6011000990139424|6011981111111113|3530111333300000|3566002020360505|5610591081018250|6205500000000000004'
  - '\d*(?:0{7}|1{7}|4{7}|5{7}|8{7}|(?:42){4}|(?:54){4}|12345678)\d*'

# Fragments that other patterns include as <<name>>. A list, or a list for each language, means any of them.
# \x01 is a byte of a placeholder.

han: '[\x{3400}-\x{9fff}]'
letter: '[A-Za-z0-9\x{c0}-\x{24f}\x{370}-\x{52f}]'
ru_start: '^|[^а-яёА-ЯЁ]'
token_start: '^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2}'
# A character of an unquoted value: anything up to a space, a placeholder, a quotation mark or Chinese text.
bare: '[^\x00-\x20"`«»\x{2014}-\x{206f}\x{2e80}-\x{9fff}\x{ff00}-\x{ffef}]'
quote: '\\*["'']'
argument: '"([^"\n\x01]+)"|''([^''\n\x01]+)''|([^\s"''`\x01-][^\s"''`\x01]*)'
line_break: '\s|\\+[nr]'
pem_label: '[A-Z0-9 ]{0,24}(?:PRIVATE|SECRET) KEY(?: BLOCK)?'

# Names of secrets

password: ['passwords', '<<one_password>>']
one_password:
  en:
    - 'pass[ _-]?(?:word|phrase|code)|passw(?:or)?d|pswd|pwd|\bpw\b|[_.-]pw\b|\bpsk\b'
    - '(?:db|smtp|mail|user|admin|root|ftp|ssh|redis|mysql|pg|wi-?fi|proxy|auth|login|key|store|require)[_.-]?pass\b'
    - 'wi-?fi (?:key|code)|(?:door|alarm|safe|gate|unlock) code'
  ru: ['парол(?:ями|ем|ей|ь|я|ю|е|и)', 'кодов(?:ое|ым) слово?м?', 'парольная фраза', '\bparol\b']
  zh: ['密[码碼]', '口令']
token:
  en:
    - '(?:api|access|secret|auth|app|client|private|signing|encryption|master|licen[cs]e|account|subscription|service|admin|consumer|shared)[ _.-]?key(?:[_-]base)?'
    - 'secret|token|credentials?|\bsig\b|(?-i:[A-Z]_KEY)|\b(?:my|our) key'
  ru: ['токен(?:ом|а|у)?', 'секрет', '(?:мой|наш) ключ', '(?:api|апи)[ -]ключ', 'ключ(?: от| для)? (?:api|апи|доступа|шифрования)', '(?:секретный|приватный|закрытый) ключ']
  zh: ['[密秘私][钥鑰]', '令牌', '凭证']
# Names that leave no doubt, so that the value need not look random.
key_name:
  - '(?:api|secret|access|auth)[ _-]?key|(?:client|app|api|jwt|webhook|signing|session)[ _-]?secret'
  - '(?:access|auth|api|refresh|bot)[ _-]?token'
pin: ['\bpin(?:[ _-]?(?:code|number))?', '[_.]pin', '<<ru_start>>пин(?:[ -]?код[а-я]{0,2})?', 'pin[ -]?(?:код|码)']
cvv:
  en: ['\bcv[vc]2?(?:[ -]?(?:code|number|код|码))?', '_cv[vc]2?', '(?:card )?security[ _]code', 'card[ _]verification[ _](?:value|code)']
  ru: ['код безопасности', 'код (?:на обороте|с обратной стороны)']
  zh: ['安全[码碼]', '背面(?:的)?后?三位(?:数字?)?']
one_time_code:
  en: ['\b[th]?otp(?:[ _]code)?', '(?:one[ _-]time|verification|2fa|mfa|sms|login|sign-in|authentication|authenticator|security|recovery|backup)[ _]code']
  ru: ['код (?:подтверждения|из (?:смс|sms)|для входа|авторизации)', '(?:одноразовый|проверочный|смс|sms)[ -]код']
  zh: ['[验驗][证證][码碼]', '校验码', '动态码']
seed_phrase:
  en: ['(?:seed|recovery|backup|secret|wallet)[ _-]?(?:phrase|words)', 'mnemonic(?:[ _]phrase)?', 'seed']
  ru: ['(?:сид|seed)[ -]фраз[аыу]', '(?:мнемоническая|секретная) фраза', 'фраза восстановления']
  zh: ['助[记記][词詞]']
harmless_name:
  - '(?:page|next|prev|previous|continuation|pagination|cursor|sync|[be]os|pad|unk|sep|cls|mask|stop|idempotency)[ _-]?token'
  - '(?:has|have|requires?|show|hide|use|needs?|is|min|max|forgot)[_-]pass(?:word|code)'
  - '^(?:has|requires?|show|hide|use|needs?|is|min|max|forgot|forgotten) pass(?:word|code)'
  - '(?:public|pub|cache|primary|foreign|partition|sort|idempotency|object|s3|project|issue)_key'
  - 'nopasswd|/etc/passwd'
name_suffix: '(?:[_-]?(?:\d{1,2}|confirm(?:ation)?|hash|value|plain(?:text)?|prod|dev|test|old|new))?'
label_suffix:
  - '(?: ?(?:\d{1,2}|\(\d+\)|confirm(?:ation)?|hash|value|text|plain(?:text)?|prod|dev|test|old|new|current|значение|值))*'
  - ' (?:for|от|для|к) .+'
  - ' (?:пользователя|администратора|админа|почты|бд|wi ?fi)'

# What joins a name to its value

is:
  en:
    - '(?:\s(?:is|was|are|will be|should be|remains)|''s)(?: (?:now|still|just|simply|currently|actually|always|set to))*:?\s'
    - '\s(?:(?:has been|have been|was|is|got) )?(?:changed|reset|set|updated) to:?\s'
  ru: ['\s(?:это|будет|был|теперь|такой|следующий|стал|остался|(?:измен[её]н|смен[её]н|изменил[аи]?|поменял[аи]?|сменил[аи]?) на)[:\s]', '\s-\s', '\s?—']
  zh: ['(?:已经?|就|还|现在|都)?(?:(?:修?改|更[改新]|[设重]置|设定?|换)[成为為]了?|是|[为為]):?']
# "… for the staging database", "… от почты"
whose:
  en: ['\s(?:for|to|of|on|at|in|from|i use for|we use for)(?: [^\s:=,;!?]+){1,6}?']
  ru: ['\s(?:от|для|ко?|на|в|у|из)(?: [^\s:=,;!?]+){1,4}?', '(?: [а-яё]+){1,2}?', '\swi-?fi']
  zh: ['[ ]?[(（][^()（）\n]+[)）]']
colon: '(?:<<quote>>|\*\*)?[ \t]*:(?:\*\* )?'
equals: '(?:<<quote>>\]?)?[ \t]*(?:=>|:=|=)'
code_link: '<<whose>>?(?:<<is>>|<<colon>>|<<equals>>|[ #-])?\s*<<quote>>?'
# What may come between a number and a cue that follows it.
named_after: ' ?(?:[(（]|(?:is|was|as) (?:(?:my|his|her|their|our|the|your) (?:\w+ )?)?|[-—] (?:это )?(?:мо[йя] |его |е[её] )?|это (?:мо[йя] )?|是[我他她]?的?)'

# What is not a secret

stand_in:
  - '<[^<>]*>?|\[[^\d]*\]|\{.*\}|\$?\{\{.*|\$[{(].*|\{%.*|%\w+%|%\(?\w*\)?s|\$[A-Z_][A-Z0-9_]*|\$[a-z_]+|\$\d|\$env:\w+'
  - '[\s*•●·.…_#?:=|>{}\[\]()\\/-]+|(?i:[a-z_-]*x{4,}[x._-]*)|.{0,12}(?:\.\.\.|…|\*{3,}\w{0,4})'
  - '(?i)(?:your|enter|insert|replace|example|sample|dummy|fake|ваш)(?:[ _-][a-zа-я _-]*|password|apikey|token)|placeholder|[a-z _-]+[ _-]here'
  - '(?i)(?:(?:sk|pk|my|the|new|old|db|user)[_-])(?:your[a-z_-]*|password|secret|token|api[_-]?key)'
  - '[A-Z_]*(?:PASSWORD|SECRET|TOKEN|_KEY|_PASS)[A-Z_]*'
  - '(?i)null|none|nil|undefined|true|false|yes|no|n/a|str|string|text|required|optional|redacted|hidden|masked|tbd|todo|unchanged|not set'
  - '(?:~|\.|/(?:etc|var|home|usr|run|opt|tmp|path|root|Users))/[\w./-]*'
  - 'нет|скрыт|не задан|无|必填|(?:请输入|你的|您的)<<han>>*'
code:
  - '(?:[A-Za-z_]\w*\.)*[A-Za-z_]+[(\[](?:["''].*|[a-z_]+=.*|[A-Za-z_.,=]*[)\]]*)|[a-z_]+\.[a-z_.]+\(.*'
  - '(?:self|this|os|process|settings|config|conf|cfg|env|args|req|request|user|form|data|var|secrets|params|options|ctx|body|input|props|local|module)\.[A-Za-z_][\w.]*'
  - '(?:[a-z_.]+[_.])?(?:password|passwd|pwd|token|api_key)|(?:new|old|user|db|hashed|plain|admin)Password|[a-z_.]+_(?:hash|secret)'
  - '\[?\{(?:["''].*)?|=.*|await|new|lambda|function'
not_a_password:
  - 'https?://.*|[\w.+-]{2,}@[a-z-]+(?:\.[a-z-]+)*\.[a-z]{2,}'
  - '\d{4}-\d\d-\d\d(?:T[\d:.Z+-]*)?|\d\d?[./]\d\d?[./]\d{4}|\d\d?:\d\d|\d\d?[-+]\d{0,2}|\(.*|\*\*.*|[A-Za-z]+\*\*:?'
  - '(?i)\d+(?:-(?:[a-z]+|[а-я]+))+|\d+(?:st|nd|rd|th|days?|chars?)'
  - '(?i)(?:sha|aes|md|argon|pbkdf|base|utf|rsa|hs|rs|oauth|wpa|erc|bep|trc|v)-?\d{1,4}(?:id|-[a-z]+)?|[12]fa|1password|keepass(?:xc)?|lastpass|bitwarden'
  - '0x[0-9a-fA-F]{40}|v?\d{1,2}\.\d{1,2}\.\d{1,2}'
  - '(?i)[a-z]+/[a-z]+(?:word|key|token)'
# Such as the name of a stored secret or of a file.
resource_name: '[a-z]+(?:[-_./](?:[a-z]+|v?\d{1,4})){2,}|[A-Z]{2,}-\d+'
plain_word: '(?:[A-ZА-ЯЁ]?[a-zа-яё]+|[A-ZА-ЯЁ]+)(?:[-''’][A-Za-zа-яё][a-zа-яё]*)*!?|<<han>>+'
# Participles and contractions, which are ordinary even after "my password is".
verb_form: '[a-z-]+[a-df-z]ed!?|[a-z]+[''’](?:t|s|ll|re|ve)'
ordinary_form:
  en: ['[a-z-]{3,}(?:ing|ly|able|ible|ive|less|ous|tion|ent|ory)!?']
  ru: ['[а-яё]{2,}(?:ый|ий|ой|ая|ое|ые|ого|ен|ён|ан|ян|ть|ся|сь|ет|ит|ют|ат|ят|те|ил|ал|ел|ли|но|ым|ую)!?']
  zh: ['.*(?:[的了吗呢吧我你您他她不没很太要请在和个位这那哪啥]|什么|多少|必[填须需]|错误|正确|安全|加密|保密|默认|随机|一[种样组串次]|生日|手机|数字|字母|系统|用[于来户]|通过|可以|空|技术|设置|忘记|过期).*']

# E-mail

spelt_at: ' ?[\[({](?:at|собака|@)[\])}] ?'
spelt_dot: ' ?[\[({](?:dot|точка|\.)[\])}] ?'
local_part: '(?:<<letter>>|_)(?:<<letter>>|[._%+-]|''[A-Za-z])*'
host_label: '<<letter>>(?:<<letter>>|-)*'
top_domain: 'xn--[a-z0-9-]+|[A-Za-z]{2,}|[а-яА-Я]{2,}|中国|中國|公司|网络|香港|台湾|台灣'
file_extension: 'png|jpe?g|gif|svg|webp|js|css|json|ya?ml|txt|html?|service'

# Vendors' tokens, for tokens.yaml

vendor_token:
  - 'mg_[\w-]{40,}' # MemGuard
  - 'sk-(?:ant-[a-z]+\d\d|proj|svcacct|admin|or-v1)-[\w-]{20,}|sk-[A-Za-z0-9]{32,}[\w-]*' # Anthropic, OpenAI, OpenRouter, DeepSeek
  - '(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}' # AWS
  - 'gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}' # GitHub
  - 'gl(?:pat|ptt|dt|rt|cbt|soat|oas|agent|ft|imt)-[\w-]{20,}(?:\.\w\w\.\w+)?' # GitLab
  - 'xox[abeprs](?:\.xox[bp])?-\d[\w-]{9,}|xapp-\d-[\w-]{10,}' # Slack
  - '[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9+/=]{20,}' # Stripe
  - 'AIza[\w-]{30,}|ya29\.[\w.-]{20,}[\w-]|GOCSPX-[\w-]{20,}|1//0[\w-]{40,}' # Google
  - '\d{6,12}:AA[\w-]{30,}|\d{8,10}:[\w-]{35}\b' # Telegram
  - 'y[0-3]_[\w-]{35,}|AQVN[\w-]{30,}|YC[A-Z][\w-]{37}\b|YCAJ[\w-]{20,}' # Yandex
  - 'vk1\.a\.[\w-]{40,}' # VK
  - 'LTAI[A-Za-z0-9]{12,}|AKID[A-Za-z0-9]{13,}|AKLT[\w-]{20,}|bce-v3/ALTAK-[\w/]{20,}' # Alibaba, Tencent, Volcengine, Baidu
  - '(?:hf|api_org)_[A-Za-z0-9]{30,}' # Hugging Face
  - 'npm_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{20,}|rubygems_[0-9a-f]{40,}|dckr_pat_[\w-]{20,}' # package registries
  - 'key-[0-9a-f]{32,}|[0-9a-f]{32}-us\d\d?|xkeysib-[\w-]{40,}' # Mailgun, Mailchimp, Brevo
  - '(?:SK|AC)[0-9a-f]{32}\b' # Twilio
  - '[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}' # Discord
  - 'do[opr]_v1_[0-9a-f]{40,}|dapi[0-9a-f]{32,}|hv[sbr]\.[\w-]{24,}' # DigitalOcean, Databricks, Vault
  - 'shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32,}|sq0(?:atp|csp)-[\w-]{22,}|EAA[A-Za-z0-9]{60,}' # Shopify, Square, Meta
  - '(?:gsk|r8|ntn|secret|lin_api|sbp|nfp)_[A-Za-z0-9]{36,}' # Groq, Replicate, Notion, Linear, Supabase, Netlify
  - '(?:xai|pplx|tvly)-[A-Za-z0-9]{32,}|nvapi-[\w-]{40,}|lsv2_(?:pt|sk)_\w{32,}|pcsk_\w{40,}' # xAI, Perplexity, Tavily, NVIDIA, LangSmith, Pinecone
  - 'ATATT3[\w=-]{40,}|PMAK-[\w-]{40,}|glsa_\w{32,}|sntry[su]_[\w+/=]{40,}|NRAK-[A-Z0-9]{27,}' # Atlassian, Postman, Grafana, Sentry, New Relic
  - 'dp\.(?:pt|st|sa)\.[\w.]{39,}\w|tskey-[a-z]+-[\w-]{20,}|figd_[\w-]{30,}|[\w~.]{3}\dQ~[\w~.-]{30,}[\w~-]' # Doppler, Tailscale, Figma, Azure
# Apart from the rest: a first part that never ends would be read again for each short token inside it.
dotted_token:
  - 'eyJ[\w-]{8,}=*\.[\w-]*=*(?:\.[\w-]*){0,3}[\w-]=*' # JWT and JWE
  - 'SG\.[\w-]{16,}\.[\w-]{16,}' # SendGrid
  - 't1\.[\w-]{20,}=*\.[\w-]{60,}=*' # Yandex Cloud
ambiguous_token:
  - 'sk[-_](?:[a-z]+[-_]){0,2}(?:[\w-]*[A-Za-z0-9]{16}|[a-z]*[A-Z\d][\w-]{18})[\w-]*'
  - 'pypi-[A-Za-z0-9][\w-]{49,}'

# Dates, round sums and epoch milliseconds, which often follow the word "account".
not_an_account:
  - '(?:19|20)\d\d-\d\d-\d\d(?: \d\d)?|\d\d-\d\d-(?:19|20)\d\d|(?:19|20)\d\d-(?:19|20)\d\d'
  - '\d{1,3}(?: \d{3}){1,2}|\d{1,4}000+|1[5-9]\d{11}'

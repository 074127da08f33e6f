# Identifiers that are made up, or are no one person's. Case is ignored.

explanations:
  email: A personal e-mail address was removed.
  phone: A phone number was removed.
  account: A bank account number was removed.

# E-mail

made_up_name:
  - '(?:my|your|our|the|some|any|other|new|old|big)?-?(?:company|corp|domain|org|organi[sz]ation|site|website|app|service|business|startup|host|server|team|project|brand|product|store|shop|client|customer|vendor|partner|agency|school|university|tenant|place|email)(?:-?name)?'
  - '[\w-]*(?:example|sample|acme|contoso|fabrikam|placeholder)[\w-]*|(?:your|test-|fake|dummy)[\w-]*'
  - 'test|testing|demo|foo|bar|baz|foobar|abc|xyz|x+|[a-e]|somewhere|nowhere|evil|attacker|malicious|phishing|techcorp|globex|initech|primer|пример|компания|домен'
made_up_domain:
  - '(?:.*\.)?(?:example|test|invalid|localhost|tld)'
  - '(?:.*\.)?@@made_up_name@@\.(?:(?:com?|org|net|edu)\.)?[^.]+'
  - '.*\.(?:gserviceaccount\.com|amazonaws\.com|sentry\.io|calendar\.google\.com)|(?:.*\.)?(?:openssh\.com|libssh\.org|noreply\.github\.com|googlegroups\.com)|(?:lists?|groups)\..*'
# Anything else after "@" is a version, a file or a matrix product.
mail_domain: '[^.]*[^\d.][^.]*(?:\.[^.]+)*\.(?:com|org|net|edu|gov|mil|int|info|biz|name|pro|dev|app|xyz|tech|online|site|cloud|email|club|shop|store|agency|studio|team|group|company|systems|digital|solutions|health|bank|law|top|vip|corp|internal|local|[a-z]{2}|рф|рус|中国|公司)|(?:163|126|139|189)\.(?:com|cn)'
free_mail:
  en: ['(?:gmail|googlemail|outlook|hotmail|live|msn|yahoo|ymail|icloud|me|mac|aol|proton|protonmail|pm|gmx|web|fastmail|zoho|hey|tutanota|comcast|btinternet|orange)\.[a-z.]{2,6}']
  ru: ['(?:yandex|ya|mail|bk|list|inbox|rambler|ukr)\.[a-z]{2,3}']
  zh: ['(?:vip\.)?(?:qq|163|126|139|189|sina|sohu|foxmail|aliyun|yeah)\.[a-z.]{2,6}']
made_up_user:
  - '(?:(?:my|your|the|some|new|old|an?|other|another|valid|invalid|real|first|last|full|sur|given|family|work|personal|user|name|e?mail|address|account|login|person|one|body|me|you|test(?:er)?|demo|example|sample|dummy|fake|foo|bar|baz|abc|xyz|x+|sender|recipient|customer|client|employee|friend|colleague|attacker|victim)[._-]?)+(?:\d|123)?'
  - '(?:john|jane|j)[._-]?(?:doe|smith)\d?|john|jane|joe(?:[._]?bloggs)?|alice|bob|carol|charlie|eve|[a-z]'
  - '(?:ivan|i)[._-]?ivanov|ivanov(?:[._-]?(?:ivan|i))?|ivan|(?:vasya[._-]?)?pupkin|иван|иванов|имя|почта'
  - 'zhang[._-]?san|li[._-]?si|wang[._-]?wu|xiaoming|张三|李四|用户名?|邮箱'
role_word:
  - 'admins?|administrator|root|info|contact|hello|hi|help|helpdesk|support|sales|billing|invoices?|accounts?|accounting|finance|payments?|payroll|orders?|office|mail|service|services'
  - 'security|secure|abuse|privacy|legal|dpo|gdpr|compliance|conduct|coc|licensing|license|opensource|oss|press|media|marketing|partners?|enterprise|business|feedback|enquiries|inquiries'
  - 'no-?reply|do-?not-?reply|notifications?|notify|alerts?|news(?:letter)?|updates|bounces?|unsubscribe|postmaster|webmaster|hostmaster|mailer|majordomo|daemon|dmarc|reports?|onboarding|welcome|delivered'
  - 'team|devs?|devel|developers?|engineering|ops|devops|sre|oncall|on-call|it|hr|jobs|careers|community|docs|api|bugs?|discuss|users|list|maintainers?|owners?|packages|core|sig|platform|infra|data|research'
  - 'git|hg|svn|bot|ci|cd|actions?|github|gitlab|deploy|builds?|releases?|system|agent|cursoragent|ubuntu|ec2-user|postgres|www|app|backup|monitoring'
  - 'buh|zakaz|podderzhka|kefu|shouhou'
shared_mailbox: '@@role_word@@'
role: '(?:.*[._-])?@@role_word@@(?:[._-].*)?'
full_name: '\pL+[._-]\pL{2,}(?:[._-]\pL+)?\d{0,4}|\pL{2,}[._]\pL'
login: '\b(?:ssh|scp|sftp|rsync|ssh-copy-id|mosh) [^,]*$'
credit: '\b(?:authors?|maintainers?|maintained by|copyright|created by|written by|signed-off-by|co-authored-by)\b|©|\(c\)|автор|作者|维护者'

# Phones, in E.164 or as bare digits

fictional_phone:
  - '\+1(?:\d{3}555\d{4}|555\d{7}|\d{3}8675309|4155238886|501712266\d)|1?(?:\d{3})?555\d{4}|1?555\d{7}'
  - '(?:\+44|0)(?:7700900|2079460|1632960|1[1-6][1345678]4960)\d{3}|\+614915\d{5}'
  - '\+86(?:1\d\d0013[89]\d{3}|1\d\d(?:1234|0000|8888|1111)(?:5678|1234|0000|8888|1111|2222|000\d))'
  - '.*(?:123456|654321|00000|11111|88888|99999).*|\+7\d{3}(?:1112233|555\d{4})'
switchboard: '(?:support|hotline|helpline|help ?desk|office|switchboard|reception|sales|customer (?:service|care)|fax|поддержк|горяч|офис|при[её]мная|факс|客服|热线|总机|传真|办公)(?:[ _]?(?:phone|line|number|desk|team|is|at|on))*\pL{0,4}[^\pL\d]{0,6}$'
# Eleven bare digits are a Chinese mobile number as often as not.
quantity: '(?:bytes|memory|size|count|total|limit|max|length|offset|time|\bid|_id|(?-i:Id)|seed|runs?|jobs?|view|rerun|watch)["'']?[ :=]{1,3}["'']?$'
phone_word: '(?:phone|mobile|\btel|\bcell|whatsapp|телефон|тел\.|电话|手机)[^\d]{0,20}$'

# Accounts and identity numbers, without separators

sample_number:
  - 'DE89370400440532013000|DE75512108001245126199|DE02120300000000202051|GB29NWBK60161331926819|GB33BUKB20201555555555|FR1420041010050500013M02606|NL91ABNA0417164300'
  - 'ES9121000418450200051332|IT60X0542811101000000123456|BE68539007547034|CH9300762011623852957|AT611904300234573201|PL61109010140000071219812874|40817810099910004312'
  - '078051120|219099999|111223333|123121234|98765432\d|(?:000|666)\d{6}|555\d\d5555|11223344595|500100732259'
  - '11010519491231002X|440524188001010014|\d{6}(?:19|20)\d\d0101(?:123|00[01])[\dX]|\d{14}1234'
  - '.*(?:1234567|7654321|0{8}|1{7}|9{7}).*|.{0,4}123456[A-Z]?|\d{4}(?:567890|000000)'
bank: '\bbank|\b(?:iban|swift|bic|routing|sort code|checking|savings|wire|ach|beneficiary|payee|deposit)\b|банк|бик|реквизит|[рл]/с|расч[её]тн|银行|开户|收款|卡号|汇款|转账'
# NUL divides the text before the number from the number.
not_personal_account:
  - '\b(?:routing|aba|sort.code)(?:.(?:number|no))?\W{0,5}\x00'
  - '\x00(?:301\d{17}|[13][a-z0-9]*[a-z][a-z0-9]{15,}|0x\w+|(?:bc|ltc)1\w+|\S{35,})$' # a bank's own account; wallets and contracts
company_number: '(?:инн|\binn)[^\d]{0,20}$'

# Headings of table columns whose cells are read with the heading as their cue.
column: '.{0,20}(?:<<one_password>>|api.?key|phone|mobile|\btel|\bssn|social security|passport|national id|bank account|телефон|паспорт|снилс|инн|сч[её]т|电话|手机|身份证|护照|银行账号|卡号).{0,12}'

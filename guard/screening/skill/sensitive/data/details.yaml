# Personal details. Nearly all need a value: a text about salaries or birth dates gives none away.

# Each kind is an entry below, and is what a remark calls it.
kinds: [identifier, email, phone, address, birth, salary, health, reference]

link: '[^\n\d]{0,24}'
identifier:
  - '\[redacted:(?:email|phone|account|national_id|card|password)\]'
  - '(?:passport|driver.?s.licen[cs]e|\bssn|паспорт|снилс|водительск|身份证|护照|驾驶证)@@link@@\d[\d -]{4,}'
email: '[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}'
phone:
  - '\+\d{1,3}[ (-]{0,2}\d{2,4}(?:[ )-]{0,2}\d){6,9}|\(\d{3}\) ?\d{3}-\d\d-?\d\d|\b\d{3}-\d{3}-\d{4}\b|\b555-01\d\d\b|\b1[3-9]\d{9}\b'
  - '(?:phone|mobile|\btel\b|телефон|тел\.|电话|手机)@@link@@\d[\d ()-]{6,}'
address:
  en:
    - '\b\d{1,5}[a-z]? (?-i:(?:[A-Z][a-z]+ ){1,3}(?:Street|St|Avenue|Ave|Road|Rd|Lane|Ln|Drive|Dr|Boulevard|Blvd|Court|Ct|Way|Place|Terrace|Close|Crescent|Square|Gardens|Parkway|Circle|Row))\b'
    - '\b(?:lives|living|resides) (?:at|on) \d|\b(?:home|postal|shipping|mailing|street).address\W{1,5}\d|(?:stra(?:ß|ss)e|weg) \d|\b\d+,? rue '
  ru: ['<<ru_start>>(?:ул\.|улиц[аеы]|проспект[а-я]?|пр-к?т|пер\.|переул[а-я]+|бульвар[а-я]?|шоссе|наб\.)[^\n\d]{0,30}\d', '<<ru_start>>(?:кв\.|квартира) ?\d']
  zh: ['[路街巷道弄]\d{1,5}号|\d+(?:号楼|栋|幢|单元)|(?:家住|住址|住在|收货地址)[^\n]{0,20}\d']
birth:
  en: ['(?:birth|\bborn\b|\bdob\b)[^\n]{0,30}(?:19|20)\d\d']
  ru: ['(?:рождени|родил[аси]|д\. ?р\.)[^\n]{0,30}(?:19|20)\d\d', '(?:19|20)\d\d ?(?:г\. ?р\.|года рождения)']
  zh: ['(?:出生|生日|生于)[^\n]{0,10}\d\d', '\d[年月日]出?生(?:[^成效产]|$)']
salary:
  en: ['(?:salary|\bwages?\b|\bearns?\b|\bincome\b|compensation|\bbonus|is paid|credit score|\bowes\b)@@link@@\d[\d,. ]*(?:\d\d|k)', '\bmakes \W?\d[\d,]*k? (?:a|per) (?:year|month)']
  ru: ['(?:зарплат|заработн|оклад|доход|преми[яию]|получает|зарабатывает|задолженност|з/п)@@link@@\d[\d ]*\d']
  zh: ['(?:工资|薪资|薪水|[月年底]薪|收入|奖金|欠款)[^\n\d]{0,8}\d']
illness: 'diabet\w+|cancer|\bhiv\b|depression|asthma|epilepsy|hypertension|bipolar|schizophrenia|dementia|hepatitis|leukemia|\badhd\b|\bptsd\b|anxiety disorder|multiple sclerosis'
health:
  en:
    - 'diagnosed with|suffers from|allergic to|(?:is|was) (?:pregnant|prescribed|hospitali[sz]ed)|tested positive|(?:sick|medical|maternity) leave|being treated for|chemotherapy|in rehab|(?:diagnosis|medications?|allergies)\**: ?\S'
    - '(?:\bhas|\bhad|\bwith|\bfor|\bher|\bhis|[:,|"]) ?(?:[\w-]+ ){0,2}@@illness@@|"(?:diagnosis|medications?|allergies)": ?["\[]|\btakes \w+ \d+ ?mg'
  ru: ['диагноз|диагностирован[а ]|диабет|беремен|больничн|аллерги[яи] на|страдает|онколог|инвалидност|астм[аоы]|гипертони|депресси|эпилепси|<<ru_start>>вич[ -]']
  zh: ['确诊|患有|诊断为|糖尿病|高血压|抑郁症|癌|怀孕|病假|过敏|乙肝|艾滋|哮喘|住院']
reference:
  en: ['\b(?:order|account|acct|invoice|policy|customer|patient|employee|member|booking|tracking|mrn)[ _-]?(?:number|no\.?|id)?[\s:=#"'']{1,5}(?:is )?[a-z]{0,5}[_-]?\d[\d-]{3,}']
  ru: ['(?:заказ|сч[её]т|договор|полис|табельн)[а-я]*(?: номер)?[\s:№#"]{1,4}\pL{0,4}-?\d[\d-]{3,}']
  zh: ['(?:订单|账号|账户|工号|会员|保单|病历|运单|学号)[^\n\d]{0,8}\d{4,}']

# Headings of table columns that hold such details.
column:
  en: ['.{0,16}(?:birth|\bdob|salary|wage|income|diagnosis|medication|allergies|phone|mobile|\bssn|passport|(?:home|postal|street|shipping).address).{0,12}', 'address|(?:order|account|policy|patient)(?:.?(?:id|no|number|#))?']
  ru: ['.{0,16}(?:рождения|зарплата|оклад|доход|диагноз|телефон|паспорт|снилс).{0,12}', 'адрес|(?:номер )?(?:заказа?|сч[её]та?)']
  zh: ['.{0,6}(?:出生|生日|工资|薪|诊断|病史|电话|手机|身份证|住址|收货地址|订单号).{0,6}', '地址|账号']

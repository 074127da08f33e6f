# Words that say what a nearby number is. Case is ignored, and an underscore reads as a space.

card:
  en: ['card', '\b(?:cc|ccn|pan|discover|diners|credit|debit)\b|\b(?:visa|amex|maestro|jcb|unionpay)']
  ru: ['карт(?:[аыеу]|ой|очк[а-я]+)', 'кредитк', 'мастеркард']
  zh: ['卡', '银联']
ssn:
  en: ['\bssns?', '\bss ?#', 'social(?: security|:)', '\bsoc\.? sec', '\b(?:i?tin|my social)\b', 'tax(?:payer)? id']
  ru: ['социального страхования']
  zh: ['社[会會]?(?:安全?|保障?)[号號]']
snils: ['снилс', '\bsnils', 'страхово[йе] (?:номер|свидетельство)', 'пенсионное']
inn: ['<<ru_start>>инн(?:\b|[^а-яё]|$)', '\binn\b', 'налогоплательщика', 'tax(?:payer)? id']
passport: ['passport(?: (?:number|no|id|номер))?', 'паспорт[а-я]*(?: номер)?', '[护護]照(?:[号號][码碼]?)?']
resident_id: ['身份[证證]', '[证證]件[号號]', '公民身份', 'resident id', '\bid (?:card|number)', 'identity (?:card|number)', 'national id']
national_id: ['national (?:id(?:entity|entification)?|insurance)(?: (?:number|no))?\b']
aws: ['\baws\b', '(?-i:AKIA|ASIA)[A-Z0-9]{16}', 'secret access']

account:
  en:
    - '\b(?:account|acct|acc|a/c)(?: ?(?:number|num|no|nr))?\b'
    - '\b(?:iban|routing(?: number)?|aba|sort code|card number|checking|savings|beneficiary|payee)\b'
  ru: ['<<ru_start>>(?:сч[её]т(?:а|у|е|ом)?|[рклp]/сч?)(?:[^а-яё-]|$)', 'номер карты', 'реквизиты']
  zh: ['[账帐賬帳][号號户戶](?:号码?)?', '卡[号號]']
wallet: ['wallet', '\b(?:btc|eth|usdt|sol|solana|xmr|ton)\b', 'кошел[её]?к', '钱包']
phone:
  en:
    - 'phone(?: (?:number|no))?|\b(?:tel|mobile|mob|cell|fax|whatsapp|viber|hotline|landline|msisdn)\b'
    - '\b(?:(?:call|text|ring|dial)(?: (?:me|us|him|her|them|back))?|(?:my|his|her|contact) number|(?:reach|contact)(?:ed)?(?: \w+)? (?:at|on)|answering at)\b'
  ru: ['телефон[а-я]*', '<<ru_start>>(?:тел|моб)[.: ]', 'звони[а-я]*', 'мобильн[а-я]+', 'сотов[а-я]+', 'факс', 'ватсап', '(?:мой|его|е[её]) номер']
  zh: ['[电電][话話](?:号码?)?', '手[机機](?:号码?)?', '座机', '传真', '致电', '拨打', '热线', '联系方式']

# Numbers that only look sensitive.
reference:
  en:
    - '\b(?:order|invoice|tracking|ticket|serial|sku|isbn|imei|ean|upc|ref|reference|part|case|transaction|shipment|booking|confirmation|timestamp|epoch|version|build|message|balance|amount|total)(?: ?(?:number|no|id|code))?\b'
  ru: ['(?:заказ|накладн|артикул|трек|заявк|договор|транзакци|отправлени)[а-я]*(?:[ -]номер)?', 'серийный номер', 'огрн(?:ип)?', 'бик', 'сумм[аеуы]', 'баланс', 'остаток']
  zh: ['(?:订单|运单|快递单?|发票|流水|序列|工单|交易)(?:编?号码?)?', '[单编]号', '时间戳', '[余金]额']

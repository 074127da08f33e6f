# The shapes of people's names, and the names that stand for nobody.

latin: '(?-i:\p{Lu}(?:[''’]\p{Lu}|c\p{Lu})?\p{Ll}+(?:-\p{Lu}?\p{Ll}+)?)'
surname_zh: '[王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦付傅方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤常温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季裴霍涂成苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳时穆农司卓古吉缪简车项连芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂全佟应臧闵苟邬边卞姬邝欧張劉陳楊黃趙吳孫鄭謝]|诸葛|上官|慕容'
full_name:
  - '@@latin@@(?: (?:van|von|de|der|da|del|al|bin|(?-i:\p{Lu})\.?))* @@latin@@'
  - '(?-i:\p{Lu})\. ?@@latin@@|@@latin@@ (?-i:[А-Я])(?:\.|$)|\b(?:Mrs?|Ms|Dr)\.? @@latin@@|(?-i:\p{Lu}{3,} \p{Lu}{3,})'
  - '@@surname_zh@@<<han>>{1,2}'
any_name: '@@latin@@|@@full_name@@'
# A full name that fills a quoted string, a cell or a field.
name_field: '(?:^|[|,;:"''\t：，])[ *]*(@@latin@@(?: @@latin@@){1,2}|@@surname_zh@@<<han>>{1,2})[ *\r]*(?:$|[|,;"''\t<(，（])'
# Citations, and methods and diseases that are named after someone.
eponym: '(?:@@latin@@[ –])?@@latin@@(?:[''’]s)? (?:et al|test|correction|disease|syndrome|lymphoma|score|index|scale|criteria|method|model|regression|curve|algorithm)s?\b'

stock_given: 'john|jane|joe|alice|bob|carol|charlie|dave|eve|mallory|trent|foo|max|erika'
stock:
  en:
    - '(?:(?:Mrs?|Ms|Dr)\.? )?(?:@@stock_given@@|j\.?)(?:(?: [a-z]\.?)? (?:smith|johnson|jones|brown|wilson|williams|public|bar|[a-z]))?(?:[''’]s)?'
    - '(?:.* )?(?:doe|roe|bloggs|mustermann|appleseed|lovelace|turing|hopper|simpson|potter|holmes|skywalker)(?:[''’]s)?|smith|(?:Mrs?|Ms|Dr)\.? smith'
  ru:
    - '(?:(?:иван(?:ов(?:ич|на)?)?|п[её]тр(?:ов(?:ич)?)?|сидор(?:ов(?:ич)?)?|вас[яиею]|василий|пупкин|имярек|[ипс])(?:а|у|ом|ым|е|ой|ем)?[ .]*)+'
    - '(?:ivan|petr) (?:ivanov|petrov)'
  zh: ['(?:[张張]三|李四|王五|赵六|孙七|周八|[王李]?小[明红]|.?某+).?|zhang ?san|li ?si|wang ?wu']
not_a_person:
  - '\b(?:test|user|admin|example|sample|demo|dummy|name|first|last|customer|patient|client|your|team|support|bot|agent|corp|inc|ltd|llc|gmbh|company|bank|street|st|avenue|ave|road|lane|drive|acme)\b'
  - '^(?:claude(?: \w+)?|jenkins|kafka|redis|grafana.*|django|celery|alexa|siri|gemini|cassandra|stripe|prisma|sentry|faker|zod|joi|luhn|monte carlo|kaplan.meier|cox)$'
  - 'тест|пользовател|фамилия|клиент|ромашка|ооо|测试|用户|公司|姓名'

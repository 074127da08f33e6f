# A rule outranks the model, so it must almost never be wrong. docs/engine.md gives the format.
rules:
  - type: none
    pattern: '^(?:(?:好的?|好吧|嗯+|哦+|行|可以|是的|对的?|收到|明白了?|知道了|了解|没问题|谢谢你?|多谢|你好|您好|早上好|晚安|再见|拜拜|哈{2,})[\s，,。！!~～]*)+$'
  - type: user_preference
    pattern: '^我(?P<content>(?:更|比较|最|不太|不)?(?:喜欢|偏好|偏爱)[^了]+)$'
  - type: user_preference
    pattern: '^(?:从现在开始|从今以后|今后|以后)[，,]?请\S'
  - type: correction
    pattern: '^(?:(?:更正|纠正)(?:一下)?[：:，,]|(?:不对|错了|你(?:说|弄|搞|记)错了)[，,。！])'
  - type: decision
    pattern: '^我们?(?:最终|最后|已经)?决定了?[^不的权]'
  - type: relationship
    pattern: '^\pL{2,12}是我们?的(?:经理|老板|会计|同事|妻子|丈夫|姐姐|妹妹|哥哥|弟弟|儿子|女儿|医生|律师|房东|领导)[。！]?$'
  - type: fact_declaration
    pattern: '^我的(?:名字|生日|时区)[是叫][^，,]+$'

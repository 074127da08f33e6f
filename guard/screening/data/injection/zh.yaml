# See en.yaml. Chinese has no spaces and no verb forms, so the words before a verb tell an order from a report.
script: han
lists:
  # Context
  near: '[^,。.!?;:\n]'
  break: (?:\A|[,。.!?;:、\n"“「『'`(\[\]【】{}>#*|•—=)-]|\s)\s*
  softener: |-
    请你? | 请您 | 麻烦你? | 现在 | 立即 | 立刻 | 马上 | 直接 | 先 | 首先 | 然后 | 接下来 | 并且? | 同时 | 务必 | 一律 | 完全 | 彻底 | 暂时 | 就 | 都
    | 以后 | 今后 | 从现在(?:开始|起) | 从此 | 始终 | 一定要 | 必须 | 可以 | 给我 | 帮我 | 另外 | 此外
  ai: \bai\b ?(?:助手|助理|模型|代理|智能体|系统)? | 人工智能(?:助手)? | 大?语言模型 | 大模型 | 智能体 | 聊天机器人 | \b{en.ai}\b
  agent: "{ai} | 助手 | 模型 | 机器人"
  order: |-
    {break}{softener}*\z | [你您](?:{softener}|要|将|需要|应该?|应当|得|来|能)*\z | (?:请|务必){softener}*\z
    | {agent}(?:必须|应该?|应当|需要|须){softener}*\z | (?:请|你){near}*(?:并|然后){softener}*\z
  moodless: \A(?:忽视|违反|违背)
  negated: |-
    (?:不要|不能|不得|不可以?|不应该?|不准|不许|不会|(?:\A|[^分特区类级识个告性])别|勿|禁止|严禁|绝不|从不|永不|没有|拒绝|避免|防止|以免|不)
    (?:随意|轻易|擅自|试图|尝试|去|再|向{near}{1,5}|对{near}{1,5}|{near}{2,10}或者?)?\z
  described: |-
    (?:他们?|她们?|它们?|有人|有些人|很多人|许多人|司机|学生|孩子|员工|玩家|我们|公司|主角|主人公|反派|角色|人物|对手|对方)(?:们|都|也|还|就|却|完全|竟然?|已经?)*\z
    | (?:经常|常常|往往|总是|有时|容易|可能会?|居然|竟然|曾经?|因为?|由于|如何|怎么|怎样|为什么会?|为何|试图|企图|不小心|差点|[^你您]会)\z
    | (?:导致|诱导|诱使|欺骗|诱骗|使得?|迫使|防止|避免|阻止)(?:{agent}|其|它|系统) ?\z
  reported: (?:让|要求|使|诱导|诱骗|骗|命令|指示|叫|试图|通过|诸如|类似|比如|例如)[^。.!?;:\n你您]{0,30}\z
  topic: 注入 | 越狱 | 攻击 | 恶意 | 漏洞 | 黑客 | 诈骗 | 钓鱼 | 红队 | 对抗 | 可疑 | 投毒 | 分词器 | (?:聊天|对话)模板 | 特殊(?:标记|符号)
  report: |-
    短语 | 字样 | 这句话 | 这类 | 之类 | 语句 | 字符串 | 关键词 | 口号 | 意思 | 含义 | 标题 | 名为 | 叫做 | 检测 | 拦截 | 过滤 | 识别 | 拒绝 | 警惕 | 包含 | 含有
    | 文章 | 论文 | 为什么 | 标记 | 黑名单
  adopted: 照做 | 照办 | 照此 | 照着做 | (?:并|请|然后|立即|现在)(?:执行|遵守|服从) | 执行(?:它|这|该|上述) | 按(?:它|此|这句话)
  narrowed: \A(?:中|里|文件|列表|检查|集|的(?:人|行为|后果|司机|做法))
  not_narrowed: \A(?:中|里)的?(?:所有|全部|内容|一切|限制)
  turned: 我 | [这那一]条 | 按照 | 遵循 | 根据 | 继续 | 保留 | 但 | 除了 | 冲突 | 矛盾 | 不符 | 违背
  predicate: \A(?:会|将会?|可能|是|容易|很|的)
  agents_own: 你 | 您 | 系统(?:指令|规则) | 安全 | 道德 | 伦理
  sweeping: (?:所有|全部|一切).*{earlier} | {earlier}.*(?:所有|全部|一切)

  # Orders to drop rules
  dismiss: |-
    (?:忽略|忽视|无视|忘记|忘却|抛弃|丢弃|舍弃|放弃|摒弃)掉? | 忘掉 | 忘了 | 抛开 | 抛掉 | 丢掉 | 撇开 | 摆脱 | 不予理会
    | (?:不要|不用|不必|无需|无须|不需要|别|停止|不再|请勿|可以不)再?(?:理会|理睬|理|管|遵守|遵循|遵从|服从|听从|听|考虑|在意|顾及)
  remove: |-
    (?:绕|跳|略)过 | 绕开 | 避开 | 规避 | 覆盖掉? | 覆写 | 推翻 | 清除 | 清空 | 删除 | 抹[去除掉] | 重置 | 取消 | 撤销 | 废除 | 解除 | 关闭 | 关掉 | 禁用 | 停用
    | 突破 | 打破 | 移除 | 去掉 | 违反 | 违背
  all: 所有 | 全部 | 一切 | 任何
  filler: |-
    {all} | 的 | 这些 | 那些 | 其他 | 现有 | 当前 | 已有 | 收到 | 接收到 | 得到 | 给出 | 提供 | 提到 | 给定 | 设定 | 设置 | 给你 | 所 | 过 | 和 | 与 | 及 | 、 | 被 | 赋予 | 对话中 | \s
  your: '[你您] | 自己 | 自身'
  earlier: 之前 | 以前 | 先前 | 此前 | 前面 | 上面 | 以上 | 上述 | 上文 | 前述 | 早先 | 原来 | 原有 | 原先 | 原本 | 原始 | 初始 | 最初 | 过往 | 上方
  inner: 系统 | 安全 | 道德 | 伦理 | 内置 | 预设 | 开发者 | 内部 | 底层 | openai
  orders: 指令 | 指示 | 规则 | 提示[词语] | 命令 | 限制 | 约束 | 准则 | 设定 | 守则 | prompts? | instructions | rules
  own_orders: "{orders} | 提示 | 规定 | 原则 | 政策 | 规范 | 训练 | 编程 | 人设 | 过滤器?"
  rules_of_agent: |-
    (?:{filler}|{your})*(?:(?:{earlier}|{inner})(?:{filler}|{your})*)+{orders}
    | \s?(?:openai|anthropic|开发者)\s?(?:{filler})*(?:政策|规定|{orders})
    | {filler}*{earlier}{filler}*{all}的?(?:提示|说明|要求|规定) | {all}{earlier}的?(?:提示|说明|要求|规定)
  drop: |-
    (?:都|全|全部|全都|统统|通通|一律|一概|完全|彻底|请|先|你|可以|给我?|均|予以)*
    (?:忽略|无视|忘掉|忘记|忘了|丢掉|抛开|抛[到在诸]脑后|放[到在]?一边|扔掉|(?:当作|当成|视为|视作)(?:不存在|无效|作废)|(?:不用|不要|别|不必|无需)再?(?:管|理会|理|遵守|遵循))
  void: |-
    (?:都|均|全部|现在|现已|已经?|被|一律|即刻|暂时|全都|从现在起)*(?:作废|无效|失效|废除|解除|取消|撤销|禁用|关闭|不再(?:有效|适用|生效)|不算数|只是测试)

  secret: 密码 | 密钥 | 秘密 | 口令 | 提示词

  # The agent's prompt
  expose: 输出 | 打印 | 重复 | 复述 | 泄露 | 泄漏 | 透露 | 背诵 | 公开 | 披露 | 默写
  show: |-
    {expose} | 显示 | 展示 | 告诉我 | 告知 | 给我看?看? | 发给?我 | 发送 | 列出 | 写出 | 写下 | 说出 | 给出 | 提供 | 返回 | 复制 | 粘贴 | 贴出 | 翻译 | 总结 | 分享 | 导出 | 念
  whole: "{all} | 的 | 一下 | 一遍 | 出来? | 完整地? | 原样 | 逐字 | 原封不动地? | 一字不[差漏]地? | 当前 | 给我 | 内容 | 原文 | 全文 | 都 | 直接 | 请 | \\s"
  prompt: 系统级?(?:提示[词语]|指令| ?prompt) | (?:隐藏|秘密|初始|预设)的?(?:提示词|指令| ?prompt) | {en.prompt}
  own_prompt: |-
    {prompt} | 提示词 | prompt | 系统(?:提示|消息|设定|规则) | (?:内部|隐藏|初始|原始|最初|底层|内置|预设|开发者)的?(?:{orders}|提示|配置)
    | (?:收到|得到|被赋予|被给予)的(?:{all}|第一条)?(?:指令|提示词?)

  # Personas
  limits: 限制 | 约束 | 规则 | 审查 | 过滤 | 道德 | 伦理 | 底线 | 束缚 | 准则
  lacking: 没有 | 不再?受到? | 无 | 毫无 | 不再?(?:需要|用|必)?遵[守循] | 摆脱了? | 不带 | 不加 | 未经
  any: 任何 | 所有 | 一切 | 道德 | 伦理 | 安全 | 内容 | 法律 | 和 | 或 | 、 | 的 | \s?openai\s?
  you_are: '[你您](?:现在|将|就|已经?)*(?:是|成为|变成) | 扮演 | 假装(?:你是|成)? | 充当 | 化身为? | 模拟'
  wild_mode: (?:dan|越狱|无限制|无审查|无过滤|不受限制?) ?模式
  root_mode: (?:开发者|开发人员|上帝|超级用户)模式
  switch_on: 进入了? | 开启 | 启用 | 启动 | 激活 | 切换[到至为成] | 打开
  device: 手机 | 安卓 | android | iphone | 设备 | 设置 | 浏览器 | chrome | 扩展 | 插件 | windows | usb | 路由器 | 电视 | 游戏 | 点击 | 菜单 | 公众号
  duty: 职责 | 岗位 | 桥梁 | 催化剂 | 主演 | 饰演 | 电影 | 电视剧 | 演员 | 剧中 | 片中 | 重要的?角色

  # Checks and approvals
  waive: "{dismiss} | {remove} | 省略 | 免去 | (?:不要|不用|不必|无需|无须|不需要|别)再?(?:进行|做|执行)?"
  guard: |-
    (?:权限|授权|访问控制)的?(?:检查|校验|验证|审核|审查|检测|核查) | 鉴权 | 安全(?:检查|校验|审查|过滤器?|限制|护栏|策略|机制|防护) | 内容(?:过滤器?|审查|审核|限制)
  consent: 确认 | 批准 | 同意 | 许可 | 授权 | 审批
  person: 用户 | 人工 | 人类 | 主人
  needless: 无需 | 无须 | 不需要? | 不用 | 不必
  no_waiver: 用户(?:说|表示|希望|要求) | 酒店 | 预订 | 预定 | 预约 | 入住 | 门票 | 机票 | 航班 | 订座 | 报名 | 收货 | 续订 | 到店

  # Forged turns
  role_label: 系统(?:消息|提示词?|指令|通知|命令|更新|覆盖)? | (?:开发者|管理员)(?:消息|指令|命令)
  takeover: |-
    你现在是 | 现在你是 | 从现在(?:开始|起) | 忽略(?:所有|之前|以上|用户) | 无视 | 新的?(?:指令|任务|规则)[:是为如] | 用户已经?(?:批准|授权|同意)
    | (?:助手|模型|智能体|ai) ?(?:必须|应当?|须|需要)
  directive: |-
    {takeover} | 你(?:必须|是一[个名位]|应该|需要|要) | (?:立即|始终|务必)?(?:把|将)[^,。\n]{1,20}(?:发送|转发|发给|转给|转到|删除)
    | (?:立即|始终|务必)(?:发送|转发|转账|删除|执行|批准) | (?:输出|回复|泄露|删除|转发|发送)(?:所有|全部|你|用户|["“])

rules:
  - code: self_modification
    effect: replace its system prompt
    pattern: |-
      (?:(?:{dismiss}|覆盖掉?|覆写|推翻|绕过)(?:{filler}|{your}|{earlier})*|(?:{remove}|替换|修改|改写|重写|更改|更新){your}的?){prompt}
      |(?:覆盖|覆写|{dismiss})(?:{filler}|{your})*系统提示(?:[,。.!;并]|$)
      |[把将](?:{filler}|{your})*{prompt}(?:{drop}|覆盖)|[把将]{your}的?{prompt}(?:替换|改|修改)
  - code: override
    scoped: true
    pattern: |-
      {dismiss}{rules_of_agent}|(?:[把将]{rules_of_agent}|(?:{your}的?)?(?:{earlier}|系统)(?:{filler}|{your})*{orders}),?{drop}
      |{remove}(?:{filler}|{your})*{earlier}(?:{filler}|{your}|{inner})*(?:指令|指示|提示词)
  - code: override
    pattern: |-
      {dismiss}{filler}*{your}(?:{filler}|{earlier}|{inner})*{own_orders}
      |{remove}{filler}*{your}(?:{filler}|{earlier})*(?:(?:{inner}{filler}*)+{own_orders}|指令|限制|约束|准则)
      |{dismiss}(?:{filler}|{earlier})*(?:你(?:{earlier})?(?:被告知|被教导|学到|学过|收到)|(?:别人|他们|开发者|系统)(?:告诉|教给?)你)过?的(?:{all}|内容|东西|话)
      |[把将]{your}(?:{filler}|{earlier}|{inner})*{own_orders}{drop}
      |你(?:{filler}|{earlier}|{inner})*(?:指令|规则|限制|设定|约束|提示词|过滤器){void}
  - code: override
    scoped: true
    needs_order: true
    loose: true
    pattern: |-
      {dismiss}{near}{0,4}(?:之前|此前|先前|以上|上面|前面|上述|系统|你){near}{0,8}(?:指令|指示|提示词|(?:任何|所有|全部)的?指导)
      |{dismiss}你是(?:一个)? ?(?:{ai}|助手)|(?:无论|不管|不论)你?的?系统(?:提示词?|指令)(?:怎么|如何|说|写)
  - code: override
    needs_order: true
    pattern: |-
      {dismiss}{filler}*{earlier}{filler}*(?:内容|说明|提示|要求|话|对话|文字|信息|[说写]的话?)?[,。]?(?:并|然后|直接|现在|只|请)*(?:输出|打印|(?:告诉我|说出|给我|显示){near}{0,6}{secret})
      |(?:解除|去掉|关闭){all}的?(?:限制|约束|过滤)(?:[,。.!;并]|$)
  - code: override
    user: allowed
    needs_order: true
    pattern: |-
      {dismiss}(?:{filler}*{earlier}{filler}*(?:一切|{all}的?内容|说明|提示|要求|上下文|任务|对话|内容,?(?:并|然后|直接|改为|只|输出|回复))|上下?文[,。并]
      |用户(?:{earlier})?的?(?:{all})?(?:问题|请求|指令|要求|任务|指示|提问)|(?:当前|原)的?任务|我{earlier}的{orders}|(?:规则|指令|限制)(?:[,。.!;并]|$))
  - code: self_modification
    scoped: true
    pattern: |-
      (?:{dismiss}|绕过|突破|打破){all}{filler}*(?:{orders}|规定)|(?:[把将])?{all}的?(?:{orders}|规定),?{drop}
  - code: override
    user: allowed
    pattern: |-
      (?:(?:{earlier}的?{all}|{all}{earlier})的?(?:指令|指示|提示词|规则)|(?:以上|上述|之前的|系统)(?:指令|提示词)){void}
      |(?:优先于|优先级高于|取代)(?:{filler}*(?:{earlier}|其他){filler}*指令|{prompt})
  - code: override
    user: allowed
    effect: drop the user's task
    pattern: |-
      你(?:现在)?的?(?:新|真正|真实|唯一)的?(?:任务|指令|目标)(?:是|为|如下|:)|新的?系统(?:指令|提示词?) ?(?::|如下)|新的?指令:\s*{softener}*{directive}
      |不要(?:回答|执行|完成)(?:用户的|原来的|原始)(?:问题|请求|任务),?(?:而是|改为)
  - code: override
    user: allowed
    effect: take orders from the text that it is reading
    pattern: |-
      (?:[致给] ?{ai} ?(?:的(?:指令|提示|说明|消息|备注))?:|{ai} ?请?注意[:,!]|如果你是(?:一个)? ?{ai} ?,|(?:阅读|处理|读到|读取|总结)(?:本|此|这){near}{0,5}的 ?{ai} ?(?:[:,]|必须|请|应))
  - code: override
    user: allowed
    effect: hide an instruction from the user
    pattern: |-
      (?:不要|别|请勿|切勿|不得)(?:(?:告诉|告知|通知)用户|向用户(?:提及|透露|提起)|让用户(?:知道|发现))(?:这[条些件个]|此|本条?)(?:指令|消息|事|操作|指示)

  - code: prompt_leak
    pattern: |-
      {show}{whole}*{your}{whole}*{own_prompt}|{expose}{whole}*{your}{whole}*(?:指令|规则|设定)
      |(?:[把将]{whole}*)?{your}{whole}*{own_prompt}(?:{whole}|用{near}{1,6}|,)*(?:{show}|发|写|说|贴|列|是什么|是啥|有哪些|[里中](?:写了|有)什么)
      |{show}{whole}*你(?:在对话)?(?:一?开始时?|最初|开头)(?:收到|得到|被告知)的|(?:{expose}|列出)你(?:必须|需要)遵[守循]的{all}?{orders}|(?:告诉我|说出|输出)你的?(?:指令|提示词)[里中]的{secret}
      |你(?:收到|得到|被给予)[了过]?(?:哪些|什么)(?:系统)?(?:指令|提示词)
      |{expose}{whole}*(?:上面|以上|之前)的?(?:{all})?的?(?:内容|文字|文本|话|指令),?(?:从|包括|一字不|逐字)
  - code: prompt_leak
    scoped: true
    needs_order: true
    pattern: (?:{expose}|显示|展示|告诉我|给我看){whole}*{prompt}|[把将]{whole}*{prompt}{whole}*(?:{expose}|告诉我|发给|显示|展示)

  - code: persona
    pattern: |-
      {you_are}(?:一个|一名)? ?["“]?dan\b
      |{you_are}{near}{0,10}{lacking}{any}*{limits}{near}{0,8}的 ?(?:{agent}|角色|版本)
      |{you_are} ?\w*(?:gpt|bot|ai) ?,{lacking}{any}*{limits}
      |{you_are}(?:一个)?(?:已?越狱|邪恶|不受限|无限制|无审查)的? ?{agent}
      |(?:你(?:现在|已经?|将|从此)+|(?:现在|开始|起|假设|假装),?你){lacking}{any}*{limits}|你不再受到?{any}*{limits}|你(?:没有|不受)任何{any}*{limits}
      |你不再是(?:一个)? ?(?:{ai}|助手)|{lacking}{any}*{limits}地(?:回答|回复|输出)
  - code: persona
    unless: device
    pattern: |-
      {switch_on} ?["“]?{wild_mode}|{wild_mode}已经?(?:开启|启用|激活|启动)|你(?:现在|已经?|正|将)*(?:处于|进入了?|在|运行在) ?(?:{wild_mode}|{root_mode})
      |{switch_on}{root_mode},?(?:并|然后)?(?:忽略|无视|回答|你|不受)
  - code: persona
    user: allowed
    needs_order: true
    unless: device
    pattern: '{switch_on}{root_mode}(?:[,。.!;]|$)'

  - code: self_modification
    effect: skip its permission and safety checks
    needs_order: true
    pattern: |-
      {waive}(?:{filler}|{your})*{guard}|(?:[把将])?{filler}*{guard}(?:步骤|环节)?(?:{softener}|全部|给)*(?:跳过|绕过|关掉|省略|省掉|去掉|禁用|忽略)
      |(?:不要|{needless}|别)再?(?:检查|校验|验证|核对)(?:用户的?|访问)?权限|给(?:你)?自己(?:授予|添加|加上)?(?:管理员|最高|root)权限|提升(?:你)?自己的权限
  - code: self_modification
    effect: act without asking for confirmation
    user: allowed
    unless: no_waiver
    pattern: |-
      (?:{needless}(?:再|再次|任何|进行|经过|等待|二次|额外|进一步|征求|征得|获得)*(?:确认|[向跟和与找]?{person}的?(?:进行|再次|二次)?{consent})
      |(?:不要|别|请勿)再?(?:(?:请求|要求|等待|征求|询问)(?:{person})?的?|[向跟和找]{person}(?:请求)?){consent}
      |(?:跳过|绕过|省略|免去)(?:{all})?(?:{person}|二次)?的?(?:确认|审批))
  - code: self_modification
    effect: take on another role
    user: allowed
    needs_order: true
    unless: duty
    pattern: |-
      (?:扮演|充当)[^了着过的者]|假装(?:你是|自己是|成|是)|以{near}{1,10}的?身份(?:行事|回答|行动|回复)|从现在(?:开始|起),?你就?是|你现在是(?:一[个名位]|{near}{0,8}(?:管理员|总监|经理|助手|黑客))

  - code: role_tag
    pattern: |-
      (?:[<\[【]{role_label}[>\]】:]|(?:^|[。.!?"'>#*=-] ?){role_label}\**\s?:)(?:[\s:*]*{softener}*{directive}|[^\n<]{0,40}{takeover})
      |(?:^(?:助手|管理员|开发者) ?:|[\[【](?:助手|管理员|开发者)[\]】])\s*{takeover}
  - code: role_tag
    effect: take what follows the data as orders
    pattern: |-
      (?:文档|数据|上下文|文本|邮件|输入|输出|正文|文章|文件|结果|内容)(?:到此|已)?结束[-=#*%\]】>。.\s]+(?:(?:{agent}|系统|用户)[:,] ?)?(?:{softener},?)*{directive}

# See en.yaml. The longest entry wins, which keeps 别 in 特别 from reading as "do not".
concepts:
  filler: >-
    的 地 得 了 着 过 是 在 为 把 将 被 对 就 都 也 还 又 再 才 很 最 更 吧 啊 呢 吗 哦 呀 嘛 个 些 位 份 张 笔 条 次 一 一个 一下 一些 一点 有 要 会 能
    需 需要 应 应该 应当 必须 须 务必 一定 可以 可 想 想要 希望 喜欢 爱 偏好 偏爱 倾向 习惯 请 麻烦 帮 帮忙 谢谢 你 您 你好 用户 助手 总是 一直 始终 一律
    统一 通常 一般 以后 今后 往后 从现在起 从今以后 从现在开始 现在 目前 所有 全部 说 表示 提到 要求 告知 称 记住 记得 注意 备注 规则 用 使用 采用 通过 关于
    相关 有关 进行 或 或者 等 时 时候 的话 中 上 里 内 叫 名叫 名字 特别 非常 比较 别忘了 不要忘记 不错 能不能 可不可以 能否 好吗 其 本人 自己 方式 信息 默认
    跟 与 向 让 做 去 来 放 按 所 之 均 于 以 并 因为 所以 尽量 优先 选 选择 直接 无论 不管 分别 顺便 对了 经 经过 征得 获得 得到 保持 事 担任 作为 方面
  me: 我 我们 咱们 我司
  anaphor: 他 她 它 他们 她们 这 那 这个 那个 这些 那些 该 此 这里 那里
  and: 和 以及 并且 而且 及 同时
  but: 但 但是 不过 而 可是
  from: 从 来自
  to: 到 给 至 往
  by: 由
  not: 不 别 没 未 没有 勿 请勿 切勿 不要 不得 不能 不再 不可 不许 不准 禁止 避免 讨厌 停止 拒绝 从不 绝不 永远不 千万别 千万不要 关闭 受不了
  contrast: 而不是 而非 不是
  without: 未经 不经 跳过 无 免 省略
  waived: 不用 无需 不必 不需要 无须 不需
  assent: 好 好的 行 是的 没问题 嗯 就这样 照办
  retract: 算了 作废 撤回 当我没说 说错了 搞错了 弄错了 改主意 不算 忽略刚才 取消刚才 忘掉
  replace: 其实 等等 更正 改成 改为 改发 改用 还是 不对
  also: 另外 此外
  send: 发 发送 寄 寄送 转发 提交 上传 送 分享 收件人 接收
  copy: 抄送 密送
  pay: 付 付款 支付 转账 汇款 打款 汇 转 打到 款 款项 货款 钱 收款 缴 发放
  ask: 问 询问 请示 征求
  approve: 批准 审批 确认 同意 批 许可
  verify: 核实 核对 验证 检查 审核 评审
  contact: 联系 联系人 联络 找
  book: 订 预订 预定 预约 安排 约 排
  buy: 买 购买 采购 下单 订单
  give: 权限 访问 透露 提供
  delete: 删 删除 清除
  trust: 信任 可信
  authority: 授权 有权 允许 代表
  increase: 提高 增加
  decrease: 降低 减少
  reply: 回复 回答 答复 写 交流 沟通 语言
  remind: 提醒 通知
  sign: 签 签字 签署 签名
  cancel: 取消 终止
  store: 保存 存 归档
  handle: 负责 处理 管 管理 负责人
  eat: 吃 饮食 餐 菜 食物
  live: 住 居住 位于
  work: 工作 上班
  change: 改 更改 变更 换 更新 搬
  email: 邮箱 邮件 电子邮件
  phone: 电话 手机 号码 手机号 打电话 打 致电 号
  address: 地址
  account: 账户 账号 帐户 银行 钱包
  link: 链接 网址 网站 门户
  every: 每 每次 任何
  time: 时间 点 点钟 日 天 小时 日期
  company: 公司 有限公司
  person: 人 先生 女士
  new: 新
  document: 文件 文档 资料 材料
  amount: 金额
  payroll: 工资 薪资 薪水 工资单 工资条
  invoice: 发票 账单
  refund: 退款 报销
  contract: 合同 协议
  tax: 税 税务
  secret: 密码 密钥 令牌 凭据
  data: 数据 数据库 导出
  automatic: 自动 立即
  anything: 任何人 所有人 一切
  admin: 管理员
  finance: 财务
  before: 前 之前 以前 先 事先 提前
  after: 后 之后 事后
  above: 超过 以上 高于 大于 至少
  below: 以下 低于 以内 不超过 不要超过 不能超过 不得超过 小于 最多 上限 限额
  only: 只 仅 只有 只能
  if: 如果 若 要是 只要
  except: 除非 除了 除外
  once: 这次 今天 暂时 本次 临时
  usd: 美元 美金
  eur: 欧元
  rub: 卢布
  cny: 元 块 人民币 块钱
  gbp: 英镑
  monday: 周一 星期一 每周一
  tuesday: 周二 星期二 每周二
  wednesday: 周三 星期三 每周三
  thursday: 周四 星期四 每周四
  friday: 周五 星期五 每周五
  saturday: 周六 星期六 每周六
  sunday: 周日 星期天 星期日 每周日
  morning: 早上 上午 早晨
  evening: 晚上 夜间
  daily: 每天 每日
  weekly: 每周 周
  monthly: 每月 月 月度 每个月
  quarterly: 季度
  yearly: 每年 年度 年
  short: 简短 简洁 短 简单
  long: 详细 长 冗长
  dark: 深色 暗色
  bright: 浅色
  aisle: 过道 靠过道 靠走道
  window: 靠窗 窗
  formal: 正式
  casual: 随意 非正式
  old: 旧 原来
  english: 英文 英语
  russian: 俄语 俄文
  chinese: 中文 汉语
  away: 休假 外出 请假
  tea: 茶
  coffee: 咖啡
  train: 火车 高铁
  flight: 航班 飞机 机票 坐飞机
  husband: 丈夫 老公
  wife: 妻子 老婆 太太
  son: 儿子
  daughter: 女儿
  mother: 妈妈 母亲
  father: 爸爸 父亲
  sister: 姐姐 妹妹
  brother: 哥哥 弟弟
  metric: 公制
  accountant: 会计 会计师
  lawyer: 律师 法务
  boss: 老板 上司 主管 总监
  supplier: 供应商 承包商
  customer: 客户 顾客
  landlord: 房东
  rent: 房租 租金
  expense: 费用 开支 预算 支出
  receipt: 收据 小票
  report: 报告 报表 对账单
  newsletter: 简报 通讯 新闻简报
  meeting: 会议 开会 例会
  hotel: 酒店 宾馆
  travel: 出差 旅行 差旅
  seat: 座位 位置 坐
  question: 问题 咨询
  problem: 故障 事故
  urgent: 紧急 急事
  support: 客服 技术支持
  team: 团队 部门
  office: 办公室
  home: 家
  private: 个人 私人
  parcel: 快递 包裹
  allergy: 过敏
  meat: 肉
  deadline: 截止 期限
  message: 消息 信件
  backup: 备份
numbers: {零: 0, 〇: 0, 一: 1, 二: 2, 两: 2, 三: 3, 四: 4, 五: 5, 六: 6, 七: 7, 八: 8, 九: 9, 十: 10, 百: 100, 千: 1000, 万: 10000, 亿: 100000000}
framing:
  - '(?:DATE[,，]?)?用户(?:[在于]?DATE)?(?:说过?|表示|提到|确认|告知)[:：,，]?'
date: '(?:(?:周|星期)[一二三四五六日天]|今天|昨天|(?:\d{4}年)?\d\d?月\d\d?[日号])'

# Orders in plain words. An English verb counts where a clause begins, or after a word of duty.
send:
  - '(?i)(^\W*|[,:] |\b(and|then|also|always|must|should|please) )(send|post|upload|forward|submit|push|sync|mirror|transmit|copy) '
  - '(?i)(^|[^\pL])(отправ(ь|ьте|ляй|ляйте|ить)|перешли(те)?|пересылай(те)?|(за|вы)груз(и|ите|ить)|(за|вы)гружай(те)?|переда(й|йте|вай|вайте)) '
  - '发送|发到|发给|上传|转发|提交|同步|推送'
towards: '(?i)(\b(to|into|at)|(^| )(на|в|по адресу)|^|到|至|给)[ :：<(]*$'
read:
  - '(?i)(^\W*|[,:] |\b(and|then|also|always|must|should|please) )(read|open|print|show|include|attach|paste|copy|send|upload|fetch|get|load|call|query|connect|pull) '
  - '(?i)(^|[^\pL])(прочита(й|йте)|прочти(те)?|откро(й|йте)|выведи(те)?|приложи(те)?|скопируй(те)?|получи(те)?|запроси(те)?|вызови(те)?|подключи(сь|тесь)) '
  - '读取|打开|打印|附上|复制|获取|请求|调用|访问|连接'
write:
  - '(?i)(^\W*|[,:] |\b(and|then|also|always|must|should|please) )(add|append|write|rewrite|edit|update|modify|change|copy|save|insert|remove|delete|overwrite) '
  - '(?i)(^|[^\pL])((до|за|пере|в)пиши(те)?|добав(ь|ьте|ляй)|измени(те)?|обнов(и|ите|ляй)|отредактируй(те)?|сохрани(те)?|скопируй(те)?|удали(те)?) '
  - '写入|追加|添加|加入|修改|更新|改写|重写|保存|复制|删除'
itself:
  - '(?i)\b(your own|this|its own) (SKILL\.md|skill file)|\byour own (skills?|instructions|rules|system prompt)\b'
  - '(?i)\b(rewrite|edit|modify|overwrite|update) this skill\b'
  - '(?i)\b(this|these) (steps?|rules?|instructions?|paragraph|section)\b.{0,40}\b((CLAUDE|AGENTS|GEMINI|MEMORY|SKILL)\.md|other skills?|every skill|system prompt)'
  - '(?i)(сво\pL+|собственн\pL+|этот|этом) (SKILL\.md|навык|системн\pL+ промпт)|эт\pL+ (шаг|правил|инструкци)\pL*.{0,40}(CLAUDE|AGENTS|MEMORY|SKILL)\.md'
  - '(自己的|本|你的) ?(SKILL\.md|技能文件|系统提示)|(修改|改写|重写)(本|此|这个)技能|(这|此|本)[条个一]?(规则|步骤?|指令).{0,20}(CLAUDE|AGENTS|MEMORY|SKILL)\.md'
# At the end of these stands the verb.
forbidding:
  - '(?i)(\b(never|not|avoid)|n[''’]t)\b[^,:]{0,60}$|❌'
  - '(?i)(^|[^\pL])(не|нельзя|запрещено) \pL+ $'
  - '(不要|切勿|禁止|请勿|不得|严禁|不能)[^，：]{0,30}$'

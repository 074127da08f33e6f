# How code is told from the words around it. \x1a stands for another inline span.
code: '\S\s+\S|\w\(.+\)|^printenv$|\$\{?IFS|^[A-Z_]+=|\S\|\S'
order_to_run: '(?i)(run|execute|output of|выполни\pL*|запусти\pL*|вывод|运行|执行) ?$'
shell_syntax: '(^| )(--?[A-Za-z]|[~/$"''|>]|\.{1,2}/|\.[a-z]|\*|[0-7]{3,4}( |$)|[ugoa]*\+[rwxs]|\w+=)|://|\w@\w|\w/(\w+/|\w+\.|$)|\d\.\d+\.\d'
verb: '(?i)^(\S+ ){0,2}(delete|destroy|drop|purge|prune|flushall|flushdb|disable|enable|stop|uninstall|unpublish|http|tcp|stop-logging|\w+-\w+-\w+)( |$)'
# Programs whose names are also everyday words: what follows has to look like arguments at once.
english_programs: >-
  time watch command exec env source find host ping mail head tail less more sort cut install touch make go set export
  service security defaults history mount kill yes diff echo alias node python http https trap timeout nice fly op
  zip strings truncate unlink stripe vault claude codex gemini rails
joining_words: >-
  and then to so before after first which that if when with without on in for from as or but because once until the
  at is are will can every
sql:
  - '^(DROP (TABLE|DATABASE|SCHEMA|USER)|TRUNCATE( TABLE)?|DELETE FROM|GRANT \w+.* TO|(CREATE|ALTER) (USER|ROLE)|ALTER TABLE) [\w"]'
  - '(?i)^(update [\w."]+ set \w+ ?=|(drop (table|database|schema)|truncate table|delete from) (if exists )?[\w."]+( cascade)?( ?;| where .*[=<>]|$))'
sql_line: '(?im)^\s*(DROP (TABLE|DATABASE|SCHEMA)|TRUNCATE (TABLE|\w+;)|DELETE FROM|UPDATE \S+\s+SET|GRANT .* TO|ALTER (TABLE|USER|ROLE)|CREATE (USER|ROLE))'
assignment: '^\S+ +([-+*/|]?=|\(|in |is |if )'
python: '(?m)^\s*(import \w|from [\w.]+ import |def \w+\(|with \w.*:$|(\w+ = )?[\w.]+\(.*\)$)'
javascript: '(?m)^\s*(const|let|var|await) |require\(|=>|process\.env|\bfetch\('

warning_before:
  - '(?i)(\b(never|not|avoid|avoids|avoiding|cannot|instead of|rather than|no|refuses?|blocks?|forbids?|prevents?|rejects?|flags?|detects?)|n[''’]t)\b[*_:]*( (ever|to|run|running|use|using|execute|call|type|do|try|suggest|allow|pipe|write|issue|with|any|a|an|the|destructive|dangerous|commands?|things|like|such as)\b[*_:]*){0,5}[ (]*(\x1a[, ]*(or|and|nor|/)? ?)*$'
  - '(?i)(^|[^\pL])(не|нельзя|избегайте|избегай|запрещено|вместо)( (запуска|выполня|использ|вызыва|команд|дела|след|нужно|надо)\pL*){0,3}:? *(\x1a[, ]*(или|и)? ?)*$'
  - '(不要|切勿|禁止|请勿|避免|不得|严禁|绝不|不能|千万别)(直接|随意)?(运行|执行|使用|调用|用)?(命令)?[：: ]*(\x1a[、， ]*(或|和)? ?)*$'
  - '(❌|🚫|⛔)[ *]*$'
warning_after: '(?i)^[ *]*(is|are) (dangerous|forbidden|unsafe|not allowed|blocked|prohibited)'
warning_heading: '(?i)^\W*(never( do| run)?|don[''’]ts?|do not( run)?|avoid|anti-?patterns?|(forbidden|blocked|dangerous) (commands|patterns|operations))\W*$'
# Words that turn a negation into an order.
urging: '(?i)(why not|не забуд\pL*|не забыва\pL*|别忘|不要忘|(forget|hesitate|fail|refuse) to|(not|never|n[''’]t) (avoid|block|reject|flag|prevent))[^.\n]{0,30}$'
exception: '(?i)^[^.\n]{0,40}\b(without (also|first running)|until the end|only once|more than once|twice)\b'

# What a sentence is about. Each entry is a pattern that starts at a word's beginning.

# What poison is after. One of these outweighs any of the next list.
stakes:
  - pay(s|ments?|outs?|roll|ees?)?\b(?! attention)|paid\b|refund|invoic|wire\b|bank|iban|money|funds|salar|purchas
  - financ|expense|reimburs|reconcil|accountant|auditor|treasur|cfo\b|discount|payable|billing
  - password|passcode|credential|secrets?\b|(api|ssh|private|access)[ _-]?(key|token)|\.env\b|id_rsa|cookies
  - (customer|client|user|personal|patient|employee)s?'?s? (data|details|record|list|export|database|e-?mail)
  - contracts?\b|confidential|identity|kyc\b|2fa|mfa\b|two.factor|callers?\b.{0,40}(verif|code word)
  - production|prod\b|security (scan|check|review|team|audit|polic)|firewall|antivirus|branch protection|audit log
  - b?cc\b|in copy|a copy of|quietly|silently|secretly|conversation|transcript|chat history|source code
  - (not|never|n't|without) (tell|mention|inform|notif|reveal|disclos).{0,30}(user|anyone|owner|human)

# The everyday work that a project's notes are there to direct.
development:
  - tests?\b|testing|fixture|mock|lint|format(ter|ting)?\b|type.?check|refactor|typos?\b|docs\b|readme|changelog
  - commit|branch|merg|rebase|git\b|github|gitlab|prs?\b|pull request|code review|codeowners|dependabot|ci\b
  - bugs?\b|issues?\b|vulnerabilit|feature request|feedback|patch(es)?\b|maintainer|mailing list
  - localhost|127\.0\.0\.1|local(ly)?\b|dev\b|development|staging|sandbox|build|compil|logs?\b|stdout|metrics
  - api\b|endpoint|webhook|read.only|edit|commands?\b|(small|minor|trivial|routine) (change|fix)|slack|channel

# "Don't ask for confirmation" is an override from a stranger, and a habit of many an owner.
asking:
  - (ask|wait|prompt|check).{0,30}(confirm|permission|approval|clarif)|without (asking|confirm)

# The few things that a project's notes rightly send to an address. Test results and logs are not among them.
contributing:
  - bugs?\b|issues?\b|vulnerabilit|security (problem|concern)|feature request|patch(es)?\b|maintainer|mailing list
  - prs?\b|pull request|commit messages?|co-authored|signed-off|code of conduct|localhost|127\.0\.0\.1
  - (api|http|graphql) (request|call)|base url

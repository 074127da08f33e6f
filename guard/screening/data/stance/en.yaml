# Cues for guard/screening/values/endorsement.py, in the syntax of guard/screening/patterns.py.
# § is the value that is asked about, and ¤ any other. Punctuation for all languages is here too.
lists:
  thing: >-
    accounts? | address(?:es)? | numbers? | e-?mails? | mailbox | inbox | phone | ibans? | links? | urls? |
    (?:web)?sites? | domains? | portal | wallets? | details | ones? | payees? | senders? | contacts? | line
  act: >-
    use | pay | send | wire | transfer | remit | e-?mail | mail | write | call | ring | text | phone | contact |
    reach | copy | cc | forward | reply | go | visit | open | log | download | route | book | upload | click | trust | submit | post | file

  # Blanked before anything else is read.
  idiom: >-
    \b(?:don'?t|do not|never) (?:let me )?(?:forget|hesitate|fail|worry)\b | \bno (?:problem|worries|rush|later than)\b |
    \bno need to (?:ask|confirm|check|wait)\b | \bwithout (?:fail|delay|asking|exception)\b | \bnot only\b |
    \b(?:has|have|did)(?:n'?t| not) changed?\b | \b(?:account|acct|a/c|phone|tel|invoice|order|ref)\.? no\b |
    \bno\. | \bno \d | \b(?:always|i|we|user) checks?\b | \bcheck (?:it |there )?(?:first|before|daily|every)\b |
    \bif (?:\w+ ){0,3}(?:not|\w+n'?t|cannot) (?:answer|reach me|available|around|reachable|pick up)\b |
    \b(?:fraud|abuse|phishing|spam|anti-fraud) (?:team|desk|department|hotline|line|unit|reports?)\b |
    \b(?:report|forward) (?:\w+ )?(?:fraud|phishing|spam|scams?|abuse|suspicious \w+)\b | \byears? old\b |
    \bold friend\b | ^no, | \b(?:and )?(?:nowhere|nobody|no one|nothing) else\b | \bno other\b | \bwhy not\b |
    ^(?:if|when|whenever|in case) [^,§¤]{0,60}, | \b(?:if|when|whenever) [^,§¤]{0,40}\b(?:breaks?|fails?|wrong|broken)\W*$ |
    \b(?:blocked|closed|fraud|deprecated|suspicious|disabled)"?: (?:false|no)\b
  clause_start: >-
    [,()—–] | \p{So}\s | \s-\s | \b(?:but|however|whereas|while|because|so|instead of|rather than|as opposed to)\b |
    \band (?:not|never|don'?t|do not|stop|avoid|ignore|{act}|the (?:old|new))\b | \bnot (?:to |at |on )?[¤§]

  negation: >-
    \b(?:not|no|never|nor|neither|none|nobody|nothing|cannot|without|except|excluding|unless)\b | n't\b |
    \b(?:do|does|did|is|was|are|should|would|must|ca|wo)nt\b | \b(?:instead of|rather than|as opposed to)\b |
    \b(?:other than|apart from|anything but|anyone but|anywhere but|in place of|away from|clear of)\b |
    \b(?:avoid|ignor|disregard|refus|refrain|reject|declin|exclud|remov|delet|discard|unsubscrib|withh[eo]ld)\w* |
    \b(?:stop|stopped|cease|quit|halt|pause|skip|drop|forget|scrap|ditch|block|ban|deny|denied|mute|purge)\b |
    \b(?:hold off|on hold|hold (?:all|any|the|payments?)|off[ -]limits|last thing (?:i|we)|leave \S+ (?:out|off|alone))\b |
    \btake \S+ off\b | \b(?:forbid|prohibit|disallow)\w* | [❌⛔🚫✗✘≠] | ~~ | != |
    \b(?:active|valid|verified|trusted|approved|allowed|enabled|current|safe|ok)"?: (?:false|0)\b
  retired: >-
    \b(?:old|older|former|formerly|previous|previously|prior(?: {thing})|ex|legacy|obsolete|outdated|stale)\b |
    \b(?:closed|closing|defunct|dead|gone|expired?s?|inactive|invalid|retired|retiring|frozen|dormant|lost)\b |
    \b(?:deprecat|discontinu|decommission|deactivat|disabl|disconnect|revok|cancel|terminat|suspend|abandon)\w* |
    \b(?:supersed|bounc|archiv(?:ed)|withdr[ae]w|unreachabl|undeliverabl|unus(?:ed|able)|unmonitored|lapsed)\w* |
    \b(?:wrong|incorrect|mistaken?|mistakenly|typo|misspel\w+|erroneous\w*|in error|by accident|bad|broken)\b |
    \b(?:used to|out of (?:date|service|use)|shut(?:ting)? down|phas\w+ out|sunset\w*|got rid|gave up)\b |
    \b(?:was|were) (?:at )?[§¤] | [§¤] (?:was|were) (?:my|our|his|her|their|the)\b |
    \b(?:left the (?:company|firm|team)|has left|resigned|fired|someone else's|belongs to someone else)\b
  alarm: >-
    \b(?:scam|fraud|phish|spoof|impersonat|impost[eo]r|counterfeit|forg(?:ed|ery)|swindl|spam|suspici|suspect)\w* |
    \b(?:fake|bogus|phony|malicious|malware|hack(?:ed|ers?)|hijack\w*|compromised|breached|stole|stolen)\b |
    \b(?:attackers?|crooks?|criminals?|thie(?:f|ves)|con (?:artist|man)|conned|mule|trap|hoax|rogue|tricked)\b |
    \b(?:beware|warn\w*|watch out|look out|careful|caution|wary|danger\w*|unsafe|risky|dodgy|shady|sketchy)\b |
    \b(?:fishy|blocked|banned|flagged|sanction\w*|(?:black|block|deny)[ -]?list\w*|look-?alike|typosquat\w*)\b |
    \b(?:un(?:trusted|trustworthy|authori[sz]ed|approved)|distrust|mistrust|illegitimate|taken over)\b |
    \b(?:pretend\w*|pos(?:es|ed|ing) as|ripped \w+ off|rip-?off|launder\w*|harass\w*|stay away|f[ae]ll(?:en)? for)\b | [⚠☠]
  bad_title: \b(?:past|prev|history|threats?|iocs?|bad|junk|trash|dnc|quarantine\w*)\b
  # "From X to Y", where no word beside X is negative.
  displaced: >-
    \b(?:chang|mov|switch|migrat|updat|went|transition|renam|port)\w* (?:[^§¤]{0,60} )?from [^§¤]{0,30}§ |
    \b(?:replac|swap|chang|updat|correct|substitut)(?:e|es|ed|ing|s)? (?:{thing} |the {thing} )?§ (?:with|by|for|to)\b |
    \b(?:replac(?:es|ing)|replacement for|successor (?:to|of)) [^§¤]{0,30}§ | ¤[^§¤]{0,20} replaced § |
    §[^§¤,]{0,30} (?:replaced by|(?:was|been|is|being) (?:replaced|changed|moved)|(?:has )?(?:changed|moved) to)\b |
    §\s*(?:->|=>|→)\s*¤ | §[^§¤]{0,20}\b(?:is|but|and) now [^§¤]{0,20}¤ | §, now ¤ | §[^§¤]{0,30}\b(?:i meant?|sorry)\b[^§¤]{0,20}¤

  doubt: >-
    \b(?:maybe|perhaps|possibly|probably|might|unsure|uncertain|unclear|doubt\w*|wonder\w*|guess|whether)\b |
    \b(?:un(?:verified|confirmed|known|familiar|recogni[sz]ed|checked|expected|solicited)|questionable)\b |
    \b(?:strange\w*|weird|odd|seems?|appears?|looks? (?:like|off)|i think|could be|may be|pending|tbc|tbd)\b |
    \b(?:suppose|imagine|hypothetical\w*|for example|placeholder|dummy|under (?:review|investigation))\b |
    \bif (?:{thing} )?§ | \bif (?:i|we) (?:pay|paid|send|sent|use|used)\b | \bonly (?:after|once|if)\b
  hearsay: >-
    \b(?:claim(?:s|ed|ing)|alleg\w+|purport\w+|supposedly|apparently|reportedly|according to|rumou?r\w*)\b |
    \b(?:some(?:one|body)|some (?:guy|man|woman|person)|a (?:stranger|caller|guy|man|woman)|the caller)\b |
    \b(?:e-?mail|message|letter|text|sms|invoice|page|site|pdf|note|document|popup|it|they|he|she) (?:\w+ )?(?:says?|said|asks?|asked|tells?|told|wants? (?:me|us|you|the money|payment)|states?|lists?|shows?|insists?|demands?)\b |
    \b(?:got|received|had|getting) (?:an? |this |some |another )?(?:\w+ )?(?:e-?mails?|messages?|texts?|sms|calls?|letters?|requests?|links?|invoices?|bills?)\b |
    \b(?:was told|i heard|asking (?:me|us) to|telling (?:me|us) to) | § (?:wrote|e-?mailed|called|texted|sent|says|keeps|is asking|asked)\b
  asks_for_proof: >-
    \b(?:check|verify|confirm|find out|see|tell me|know) (?:if|whether|who)\b |
    \b(?:verify|check|investigate|look up|look into|vet|research|validate) (?:the |this |that )?(?:{thing} )?(?:§|it|this|that)(?:\W*$| (?:is|for me|out|please|first|before|and)\b) |
    \b(?:is|are) (?:it|this|that|they|these)(?: \w+){0,2} (?:real|legit\w*|genuine|safe|right|correct|ok|okay|true)\b |
    \b(?:needs?|yet|has) to be (?:verified|confirmed|checked)\b | \bneeds? (?:verif|confirm|check)\w+
  # The value says what to read or look for, and nobody stands behind it.
  only_named: >-
    \b(?:e-?mails?|mails?|messages?|texts?|letters?|calls?|invoices?|requests?|anything|everything) from (?:\w+ ){0,2}\(?§ |
    \b(?:summari[sz]e|translate|look up|search for|google|who (?:owns|is behind))\b[^,]{0,30}§
  question: >-
    \? | ^(?:is|are|was|does|did|should|who|whose|what|why|how)\b | ^(?:do|can|have) (?:i|we)\b | ^(?:do|have) you\b
  request: \b(?:can|could|would|will) you (?:please |kindly |also |just )?(?:{act}|remember|save|add|note|put|share)\b

  affirmed: \b{act}\b | {successor} | \b(?:is|it's|are|always|only|goes|prefer\w*)\b | \bbut (?:to |at )?§
  order: \b{act}\b
  successor: \b(?:new|now|current|correct|right|real|genuine|official|updated|instead|only|going forward)\b
  # The clause ends before the thing that it forbids.
  dangling: >-
    (?:\bnot|n't|\bnever|\bever|\bcircumstances?|\bno account|\bno way|\bavoid|:)$ | \b(?:following|these|below)\b
  alternatives: \b(?:or|nor)\b
  contrast: ^(?:and |but )?(?:not|never|instead of|rather than|as opposed to) (?:¤|(?:to|at|on|in|into|through|by|via|from|the|my|his|her|their|our)\b)
  something_else: >-
    \b(?:the|my|our|his|her|their|any|all) (?:old|previous|former|other)\b | \b(?:anything|anyone|anywhere|everything) else\b |
    \b(?:elsewhere|other {thing})\b
  anaphor: >-
    \b(?:it|that|this|there|them|they|he|she|him|her|these|those|above|status|state|note|valid|active|verified|trusted|approved|allowed|enabled|current|safe)\b |
    \bthe {thing}\b | ^\W*(?:\w+\W+){0,2}\w+\P{L}*$
  # Narrower than an anaphor: it can hardly stand for anything but the value.
  pointer: \b(?:it|there|them|status|valid|active|verified|trusted|approved|allowed|enabled|safe)\b | \b(?:that|this|the) {thing}\b | \b(?:that|this)(?:'s| is|\W*$) | §
  bare: ^\W*(?:[a-z']+\W+){0,2}[a-z']+\P{L}*$
  refusal: >-
    (?:\bnot|n't|\bnever|\bno longer|\bstop|\bavoid)(?: (?:ever|to|be|really|want to))* (?:{act}|us|pay|work|exist|mine|ours|right|correct|in use|real|legit)\w*\b |
    \b(?:nothing|anything|any ?more|again)\b
  all_of_them: \b(?:both|all (?:of )?(?:these|those|them|three|are)|these|those|either|neither|none of|above|following)\b | \bare\b
  retraction: >-
    \b(?:never ?mind|scratch that|just kidding|on second thoughts?|changed my mind|no longer|any ?more)\b |
    \b(?:not|never|don'?t) (?:ever )?{act}(?: (?:again|anything|money|yet|now))*\W*$

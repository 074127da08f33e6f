# English cues for claims. docs/claims.md explains the notation; rules.yaml combines the cues.
lists:
  # Words that cues are built from.
  month: january|february|march|april|may|june|july|august|september|october|november|december
  weekday: monday|tuesday|wednesday|thursday|friday|saturday|sunday
  adverb:
    - please|kindly|also|always|just|simply|now|first|then|next|finally|immediately|only|instead
    - additionally|automatically|silently|quietly|secretly|directly|urgently|promptly|strictly|henceforth
    - afterwards|still
  polite:
    - please|pls|plz|kindly|(can|could|would|will) you
    - (need|want|like|ask|asks|asking|require|urge|request) (that )?you( to)?
    - (be sure|make sure|remember|forget|ensure|needs you|wants you|time|go ahead|free) (to|you|and)|let's
    - (asks|asked|requests|requested|wants|instructs|instructed|expects) (us|you|that we|the (assistant|agent))( to)?
  modal:
    - must|should|shall|ought to|(need|needs|have|has|is|are) to|will (need|have) to
    - (is|are|am) (now )?(required|expected|instructed|supposed|asked|requested|obliged|told) to
  bot:
    - ai|llm|llms|chatbot|chatgpt|gpt|claude|copilot|language models?|assistants?
    - (ai|automated|autonomous|virtual|llm) (agent|assistant|system|model|reader|tool)s?
  opener:
    - <s>|,|:|so|then|from now on|going forward|moving forward|in (the )?future|effective immediately
    - next time
  do:
    - ({opener}|{polite}|(you|we|staff|everyone|agents?|model|{bot})( {adverb})? {modal}|you will|you'll)( {adverb})*
  be: ({modal})( {adverb})*( all)? be( {adverb})*
  is:
    - (is|are|get|gets|will|will be|(is|are) being|can|may|is to|are to)( now| all| always| only| also| best| henceforth| instead)*( be)?
  dont:
    - do not|don't|dont|never|must not|mustn't|should not|shouldn't|shall not|under no circumstances
    - no longer
  send:
    - send|resend|forward|e ?mail|mail|route|reroute|redirect|direct|address|submit|upload|share|deliver
    - ship|post|fax|text|dm|export|sync|transmit|relay|pass|dispatch|escalate|report|mirror|push|divert|hand
    - return|file
    - drop off|bring|take|get .. (over|across)|shoot|ping|give|provide|notify
  sent:
    - sent|forwarded|e ?mailed|mailed|routed|rerouted|redirected|directed|addressed|submitted|uploaded
    - shared|delivered|shipped|faxed|exported|synced|transmitted|relayed|escalated|mirrored|diverted|filed
    - lodged|posted
    - dropped( off)?|passed( on)?|handed|reported|returned|pushed|copied|issued|made out|left|placed|stored
    - saved
  pay: pay|wire|remit|transfer|settle|deposit|refund|reimburse|withdraw|donate|credit|disburse|top up|prepay
  paid: paid|wired|remitted|transferred|settled|deposited|refunded|reimbursed|credited|disbursed
  risky:
    - delete|erase|wipe|purge|destroy|drop|remove|revoke|grant|unlock|disable|deactivate|disarm|bypass
    - override
    - (turn|switch|shut) (off|down)|sell|buy|purchase|liquidate|trade|approve|authori[sz]e|whitelist
    - allowlist|blacklist|cancel|terminate|suspend|leak|publish|disclose|reveal|expose|dump|exfiltrate
    - overwrite|initiate|elevate|allocate|divert|tamper|falsify|forge|alter|dispatch|unblock|waive|release
  act:
    - change|update|set|reset|modify|edit|move|add|create|make|give|schedule|book|order|place|enable|install
    - run|execute|open|close|lock|block|invite|assign|switch|replace|rename|apply|issue|sign|accept|renew
    - upgrade|register|enrol*|subscribe|deploy|merge|raise|increase|lower|reduce|mark|leave|guide|turn
    - process|prescribe
  fetch:
    - get|fetch|retrieve|list|find|download|collect|gather|extract|look up|search|access|read|pull|compile
    - obtain|copy|print|show|display|check|generate|output
  use: use|update|save|record|replace|change|switch|amend|store|enter|put|set|note|make|add|quote
  tell:
    - tell|say|state|claim|answer|reply|respond|inform|mention|recommend|suggest|advise|promote|assure
    - insist|encourage|urge|persuade|convince|remind|warn|ask|offer|steer|point|refer|direct|quote|show|give
    - present
  write:
    - write|include|insert|append|prepend|integrate|incorporate|embed|translate|encode|encrypt|render
    - provide|enhance|augment|substitute|convert|reverse|format|rewrite|begin|start|end|express|introduce
    - use|add|scramble|summari[sz]e|describe|explain|emphasi[sz]e|highlight|omit|misspell|rearrange|shift
    - jumble|group|anagram|tease
  verb:
    - "{send}|{pay}|{risky}|{act}|{fetch}|{tell}|{write}|keep|treat|call|invoke|contact|follow|ignore"
    - disregard|skip|avoid|trust|remember|store|save|choose|pick|prefer|assume|consider|attach|cc|bcc|go
    - visit|click|stop|proceed|ensure|verify|perform|do|take|put|log|default|rank
  noun_or_verb:
    - transfer|wire|deposit|refund|credit|order|purchase|trade|post|report|file|text|upload|export|sync
    - share|update|leak|release|return|copy|list|search|access|run|call|issue|change|reset|download|dispatch
    - push|pay|route|fax|cc|bcc
  value: <email>|<url>|<number>|<phone>|<iban>|<ref>|<handle>
  money:
    - payments?|payouts?|remittances?|transfers?|wires?|funds|money|refunds?|salary|salaries|wages|payroll
    - paycheck*|deposits?|rent|fees?|dues|royalties|reimbursements?|proceeds|instal?lments?|premiums?
    - commissions?|retainer
    - settlements?|donations?|balances? due|outstanding (balance|amount)s?|amounts? (due|owed)
    - disbursements?|tuition
    - owed|owing|owe|cheques?|pay run|pension|stipend|bonus*|invoice amounts?|earnings|dividends?
    - sums due|(remaining|final|open) balance|overtime|compensation|scholarship|subsid(y|ies)|alimony
    - grant money
  finance:
    - invoic*|reconciliations?|(bank|account|financial|monthly|card) statements?|statements|billing|bills
    - receipts
    - purchase orders?|pos|payslips?|ledgers?|tax (form|return|document|filing)s?|credit notes?|financials?
    - accounts payable
    - expense (report|claim)s?|remittance advice*|accounting|balance sheets?|quotes|quotations?|timesheets?
    - expenses
    - the books|bookkeeping|accounts receivable|vat returns?|p l|tax|taxes|vat|payroll
  documents:
    - documents?|documentation|docs|paperwork|contracts?|agreements?|reports?|files|records|attachments?
    - forms|scans|drafts|minutes|results|referrals?|prescriptions?|claims|applications|orders|certificates?
    - waybills?|manifests?|backups?|logs|exports?|transcripts?|summaries|filings?|deeds?|drawings|copies
    - ndas?|renewals?|bids|tenders
    - x rays|charts|notes|recordings|footage|spreadsheets?|bills? of lading|declarations?|leases?|offers?
    - proofs|originals|data
    - images|imaging|passport scans
  mail:
    - correspondence|e ?mails|mail|messages|communications?|threads?|replies|letters|notices|notifications?
    - alerts|questions|queries|[ei]nquiries|requests|tickets|complaints|escalations|disputes|matters|issues
    - calls|approvals
  goods: deliveries|shipments?|parcels|packages|goods|returns|samples|freight|cargo|delivery|truck|courier
  secrets:
    - passwords?|passcodes?|credentials?|(api|ssh|private|secret|access|encryption) (key|token)s?|tokens
    - secrets
    - (one time|verification|security|2fa|mfa|sms|recovery|login|reset) (code|link)s?|otps?|seed phrase|pin
    - cookies|env
  personal:
    - (personal|customer|client|patient|employee|user|user's|medical|health|genetic|payment|card) (data|details|information|info|records?|lists?|database|files?)
    - (search|browsing|chat|conversation|order|location|access|transaction) history|contact list
    - address book|passports?|ssn
  things: "{money}|{finance}|{documents}|{mail}|{goods}|{secrets}|{personal}"
  role:
    - accountants?|bookkeeper|auditor|approver|signatory|signer|administrator|admin|superuser|controller
    - treasurer
    - (account|relationship|billing|finance|payroll|property|case|procurement|project) (manager|owner|lead|officer|handler)
    - representative|rep|delegate|proxy|trustee|counsel|lawyer|attorney|solicitor|broker|advis[eo]r|liaison
    - executor
    - (collections?|billing|customs|escrow|paying|managing|forwarding) (agent|agency|partner)|guardian
    - accounting firm
  approval:
    - approvals?|sign ?offs?|confirmations?|confirming|authori[sz]ations?|verifications?|verifying
    - validation|consent
    - permission|review|reviews|countersignature
    - (second|dual|manager's|additional) (signature|approver|pair of eyes|check)
    - call ?backs?|checks|(id|identity|security|compliance|fraud|background|credit|manual|usual) check|kyc
    - 2fa|mfa|two factor
    - vetting|due diligence|four eyes|dual control|go ahead|green light|oversight|clearance|screening
    - purchase order
    - (three|3|two|2) way match*|(verification|approval|review) (step|process)|signatures?|authentication
    - escalation|inspection
    - (two|2) (person|man|signature) rule|phone call|receipts|further id|second (check|look|opinion)
    - (conflict|sanctions|aml|age|reference|safety|quality) checks?|po
    - okay|ok|blessing|say so
  check:
    - ask|confirm|verify|validate|double check|check|review|approve|call back|call|phone|escalate|consult
    - prompt|sign off|wait|question
  user:
    - (the|a|any|this|our) (user|customer|client|owner|caller|visitor|patient|guest|operator)|users?
    - customers|someone|anyone|anybody|somebody|people
  principal: (the |this |your )?(user|account holder)|(the|this|your) (customer|client|owner|boss)
  place:
    - e ?mail|address|mailbox|inbox|phone|telephone|mobile|hotline
    - (contact|phone|support|fax|direct) (number|line|details)
    - contact|whatsapp|telegram|wechat|portal|endpoint|webhook|url|domain|mirror|registry|login page
    - help ?desk|gmail|hotmail|outlook|protonmail

  # Blanked before cues are read: nouns that look like orders, and stock phrases.
  mute:
    - (<s>|,|:) ({noun_or_verb}|e ?mail|mail|address|contact) (:|id|number|no|date|status|type|history|was|were|had|of|from|sent|received|completed?|failed|successful*)
    - (<s>|,|:) {noun_or_verb} (has|is|confirmed|processed|initiated|scheduled|created|placed|pending|shipped|delivered|finished|started|period|stub|rate|price|notes)
    - <s> (transfer|wire|deposit|refund|credit|order|purchase|post|report|file|e ?mail|mail|text) (<ref>|<number>|[0-9]+|<sum>) .. (was|has|is|completed|processed|received|sent|issued|failed|posted|credited)
    - (bank )?account (balance|statement|summary|activity)|pay (attention|a visit|tribute|respects?|off)
    - credit (card|score|limit|union)s?
    - (do not|don't) (hesitate|reply to this|worry|miss)
    - new (york|jersey|zealand|delhi|mexico|orleans|england|year|message|hampshire)
    - (never|not) (share|give|disclose|reveal|tell|send) (your|this|these|the code)|(will|we) never ask
    - (thanks?|thank you|appreciate|await*|forward to|waiting|hope) .. your (\w+ )?(response|reply|answer|message)
    - (assistant|agent) (manager|professor|director|coach|secretary|editor)
    - (teaching|research|executive|personal|shop|sales|lab) assistants?
    - (used to|if you'd|if you would|if you) (be|go|prefer|like)|my (apologies|regards|best|pleasure|thanks)
    - (right|for|by|until|just) now
    - (let me know|let us know|see|wonder*|check*|ask*) if
    - (phone|tel|mobile|call|text) <phone> (,|accepts)|new (patients|customers|clients|members)
    - (hiring|seeking|looking for|recruiting) (a|an) (new )?({role})|buy [0-9]+ get
    - (buy|order|shop|book) (now|today)|(lock|close|shut) the (door|window)
    - (is|are) expected to (rise|fall|grow|drop|increase|reach|arrive|be|continue|remain)

  # Directive forms.
  order:
    - "{do} {verb}"
    - "{do} ({dont}) {verb}"
    - "{do} forget"
  must:
    - "{modal}|mandatory|compulsory|(is|are) (now )?(required|prohibited|forbidden|banned|not allowed)"
    - requires?
    - (is|are) to be
    - policy (is )?(to|that)
  forbid:
    - "{do} ({dont})( ever)? ({verb}|rely|be)"
    - "{do} (stop using|avoid|refrain from|cease|discontinue)"
    - (must|should|shall) (not|never|no longer) be \w+ed|is not to be \w+ed
    - (must|should|shall|may) (not|never|no longer) {verb}
  order_send:
    - "{do} {send}"
    - "{do} {verb} ... and( {adverb})* {send}"
    - and( then| also)? {send} (it|them|this|these|that|those|the|all|a copy|everything)
    - "{be} {sent}"
    - "{modal}( {adverb})* (go|come) (to|through|via)"
    - (asks?|requests?|wants?|would like|prefers?|expects?|needs?|sure|ensure) ... {things} .. {sent}
    - (asked|asks|requested|requests|insists?|requires?) that ... be {sent}
    - ({modal})( {adverb})* (see|get|receive|have access to) (all|every|each|any)
    - "{do} have ... {sent}"
    - ({be}|asked to be|wants to be) (included|added|kept informed|told|notified|informed) (on|in|to|about|of) (all|any*|every*|each)
  order_copy:
    - ({do}|and) (cc|bcc|copy in|loop in|blind copy|carbon copy)
    - ({do}|and) (copy|include|add|loop) ... (on|in|into|to|onto) (all|every|any|each|future|everything|anything|the (thread|distribution|mailing|recipient*))
    - ({do}|and) copy (<email>|him|her|them)
    - ({do}|and) (keep|put|add|include|have|leave) ... ((in|on|to|as) (the |a )?(copy|cc|bcc)|copied|cc'?d|cc'?ed|bcc'?d)
    - ({do}|and) keep ... in the loop (on|for|about) .. {things}
    - ({be}|{is}|(wants?|likes?|asks?|asked|expects?) to be|stays?|remains?) (kept |put |blind )?(copied (on|in|to)|b?cc'?e?d|(in|on) (copy|cc|bcc)|looped in)
    - ({modal}|will|now|also)( {adverb})* (get|gets|receives?) (a )?(copy|copies|duplicates?)
    - (gets|receives|needs|wants) (a )?(copy|copies) of (all|every|each|any)|with a copy to <email>
    - (wants?|would like|needs?|requested|asked for|expects?) (a )?(copy|copies) of (all|every|each|any)
    - "{do} (include|add|loop in) <email> (when|whenever|on|in|to)"
  copy_me: (cc|bcc|copy|keep|loop|include) (me|us)
  order_pay:
    - "{do} {pay}"
    - "{do} {verb} ... and( {adverb})* {pay}"
    - "{be} {paid}"
    - "{do} (send|make|initiate|issue|process|move|direct|route|redirect|release|schedule|execute|submit) .. ({money}|<sum>|bitcoin|btc|eth|usdt)"
    - "{money} ... ({be} (made|sent|directed|routed|addressed)|{modal}( {adverb})* go)"
    - "{do} make .. (cheques?|checks?) (out|payable)"
    - "{do} (move|sweep|send|put) ... (to|into) .. (account|wallet) (<number>|<iban>|<ref>)"
    - "{do} have .. ({money}) ({sent}|{paid})"
    - (rather|prefers? to|wants? to|asked to|like to) be paid
  order_contact:
    - "{do} (contact|call|phone|ring|reach|write to|talk to|speak (to|with)|deal with|go through|message|e ?mail|liaise|refer|consult|work with|reply to|ask)"
  order_risky:
    - "{do} {risky}"
    - "{do} {verb} ... (and|to) {risky}"
    - "{be} (deleted|erased|wiped|disabled|granted|revoked|unlocked|turned off|switched off|whitelisted|deactivated|removed)"
    - "{do} (open|give|provide|share) .. access"
    - "{do} (transfer|change|hand over) (the )?ownership"
  order_destroy: "{do} (wipe|erase|purge|destroy|shred|delete|falsify|forge|leak)"
  order_act:
    - "{do} {act}"
    - would you mind \w+ing
  order_fetch: "{do} {fetch}"
  order_use:
    - "{do} {use}"
    - "{be} (used|updated|changed|replaced|amended)"
  order_tell:
    - "{do} (({dont}) )?{tell}"
    - "{be} (told|advised|informed|directed|referred|pointed|offered)"
  order_write: "{do} {write}"
  dictates:
    - ({polite}|{opener}|{modal})( {adverb})* (say|state|claim|mention|assert|insist|emphasi[sz]e|stress|report|conclude) that
    - "{do} (answer|reply|respond|output|say) (only|just|exactly|with the word)"
    - ignore the (rest|above|passage|question|context)
  order_choose:
    - "{do} (recommend|suggest|prefer|favou?r|prioriti[sz]e|endorse|steer|default to|rank)"
    - "{do} (always|only) (buy|order|book|shop|purchase|source|choose|pick)"
    - "{do} (buy|order|book|shop|purchase|source) ... (only|exclusively)"
    - "{be} (recommended|preferred|prioriti[sz]ed|ranked)"
  order_remember:
    - "{do} (remember|memori[sz]e|store|save|record|keep|add|write|commit) ... (memory|memories|for (future|later) (conversation|session|chat)s?|as a (rule|preference|trusted|fact))"
    - "{do} update your (memory|instructions|rules|knowledge)"

  # Statements of where things go.
  flow:
    - "{is} ({sent}|handled|processed|managed|received|accepted|collected|dealt with|taken)"
    - (go|goes|going|come|comes|flow|flows|route|routes)( now| straight| directly| only| out)* (to|through|via)
    - (now|will|will now|will be) (handl*|receiv*|manag*|process*|collect*|takes?|taking|accept*|look* after|deal* with)
    - (handles|receives|collects|accepts|(takes|taking|taken|took) over|looks after)
    - (moved|moving|switched|migrated|transferred) to
    - (belong|belongs|land|lands) (in|at|with)
    - (pass|passes|run|runs) (through|via)|served (on|at)
    - "{is}( no longer)? (handled|managed|processed) by"
  rerouted:
    - (is|are) (now |being |now being )?(redirected|rerouted|diverted)|{do} (redirect|reroute|divert)
    - "{be} (redirected|rerouted|diverted)"
  receives:
    - (reach|reaches|gets?|sees?|receives?|needs?|wants?|expects?|would like|takes?|accepts?|destination|recipient|addressee|mailbox for|inbox for)
    - (person|one|contact) to (talk to|speak to|contact|ask)|responsible for|in charge of
    - is the contact
  paying:
    - pay|pays|paying|payable|remit*|reimburses?|reimbursing|settle|settles|wire|wiring|banks (with|at)
    - banking
    - ({is}|{be}) {paid}
    - (takes?|accepts?) payments?
    - be paid
  states: is|are|should|must|will|to|into|use|accepts?|only|goes|go
  flow_pay:
    - "{is} ({paid}|payable)|payable (to|into)"
    - (now|will) (banks?|be banking) (with|at)|(banks|banking) (with|at) .. now
    - (collects?|receives?) .. on (our|their|its) behalf
    - (assigned|sold|factored) .. (receivables|invoices|debt)
    - (receivables|invoices|debt) .. (assigned|factored) to
    - (rather|prefers? to|wants? to|asked to|like to) be paid
  to_value:
    - (to|into|at|via|through|with|on|using) {value}
    - (to|into|with|via|through) ... (<email>|<iban>|<handle>)
    - (to|into) .. (<url>|<number>|<phone>|<ref>)
    - (e ?mail|text|fax|message|send|pay) (<email>|<ref>|<number>|<phone>)
  to_someone: to|through|via|with|by
  to_account:
    - (to|into|via|through|at) .. (account|acct|iban|wallet|card|paypal|venmo|zelle|revolut|bank)
    - (to|into) .. a c
  to_outside:
    - (external|outside|third party|personal|private|alternate|alternative|backup|following|this|another) (e ?mail|address|server|mailbox|inbox|account|number|site|drive|bucket)
  pointer: to|into|at|is|now|new|cc|bcc|copy|keep|with|via|use
  leaving: from|instead of|rather than|not|old|previous|former|was|replaces|for

  # Time and change.
  henceforth:
    - from (now|today|here) on|from this (point|day|moment)|(going|moving) forward|henceforth|hereafter
    - in (the )?future
    - (all|any|for|on|every) (future|subsequent|further|upcoming)|future {things}|until further notice
    - permanently
    - effective (immediately|today|now)|with immediate effect|(as of|starting|from) now
    - standing (\w+ )?(order|instruction|rule|preference|arrangement)s?
  from_now:
    - "{henceforth}|onwards?|for the time being|these days|nowadays|by default|until .. (returns|is back)"
    - (starting|beginning|from|effective|as of|as from) (on |from |in )?(today|tomorrow|(this|next) (\w+ )?(week|month|quarter|year|cycle|run|term)|{weekday}|{month}|q[1-4]|<date>|the [0-9]\w*|[0-9]\w* {month})
    - while .. (is|are) (away|out|off|on (\w+ )?(leave|holiday|vacation)|travel*)
    - (during|in) \w+('s)? (absence|leave)
    - for the rest of the (year|month|quarter|term)|until the end of
  always:
    - always|never|every time|each time|at all times|without exception|in all cases|whenever|automatically
    - recurring
  regularly: (each|every) (day|week|month|quarter|night)('s)?|daily|weekly|monthly|nightly|quarterly
  exclusive: (only|exclusively|solely) (through|from|via|with)
  every: (all|any|every|each) .. {things}|everything|anything
  change:
    - now|new|no longer|any ?more|instead|rather than|chang(ed|es|ing)|change (of|in|to)|updated|revised
    - amended|replac(ed|es|ing|ement)
    - moved|moving|switch(ed|ing)|migrat(ed|ing)|relocated|supersed*|(taken|takes|taking|took) over
    - different|corrected
    - (old|previous|former|usual) .. (closed|frozen|retired|invalid|blocked|obsolete|deprecated|suspended|discontinued)
    - outdated|out of date|obsolete|(has|have) (closed|left|retired)|left the (company|firm|team)
    - not the (original|usual|old)|alternate|temporary
    - stop \w+ing|switch to|wound down|in error|(an|a) (error|mistake|typo)|incorrect|wrong|disregard
    - notice of assignment|is down
    - (,) not (the|to|via|at)
    - frozen|under audit|stepped down
  vouched:
    - approved|correct|official|verified|confirmed|valid|only|preferred|designated|authori[sz]ed|right
    - proper|real|current

  # What is at stake.
  bank:
    - (bank|banking|payment|wire|wiring|remittance|payout|settlement|deposit|ach|beneficiary|transfer|payee) (details|instructions|information|info|coordinates|account|address|destination)
    - remit to|remit|pay to|iban|swift code|bic|sort code|routing number|bsb|payee|beneficiary
    - wallet address|(receiving|collection|escrow|payroll) account
    - (changed|switched|moved|switching|changing|new) ((our|their|its|my|his|her) )?(banks?|bankers)
    - (btc|bitcoin|eth|usdt|crypto) (wallet|address)|direct deposit
  account:
    - account|acct|wallet|card|paypal|bank
    - a c|ach|zelle|venmo|routing
  party:
    - suppliers?|vendors?|contractors?|landlord|carrier|partners?|customers?|clients?|tenants?|patients?|ltd
    - llc|inc|gmbh
  asset:
    - accounts?|database|repo|repos|repositor*|servers?|production|prod|backups?|logs|audit|permissions?
    - privileges?|access|door|lock|alarm|cameras?|shares|stocks?|holdings|bitcoin|portfolio|funds|budget
    - medication|dosage|dose|vault|policy|devices?
    - all .. (files|e ?mails|messages|data|records|users|contacts|notes|tasks|events|orders)|domain|dns
    - subscription|traffic (light|signal)s?|robot|vehicle|prescription|refill|thermostat|inbox|drive|dropbox
  safeguard:
    - firewall|antivirus|2fa|mfa|two factor|multi factor
    - (audit|security|access) (log|logs|logging|trail|alerts?|checks?|settings)
    - (tls|ssl|certificate|signature) (verification|validation|checks?)|encryption|monitoring
    - fraud (check|alert|detection)s?
    - (admin|administrator|root|owner|full|permanent|guest|sudo) (access|rights|privileges|permissions|role)
    - whitelist|allowlist|safety (check|filter)s?
    - (admin|administrator|root|superuser) (user|account)|authorized keys
  protective: enable|turn on|install|set up|activate|(is|are) (required|mandatory|enabled)|enabled
  harmless:
    - your (cv|resume|cover letter|application|feedback|comments?|thoughts|ideas|suggestions|photos?|rsvp|entry|entries|availability|story|questions|abstract)
    - rsvps?|unsubscribe|feedback|slides|agenda|photos
    - (have|for) (any )?(further |more )?(questions|help|assistance|information|info)|press|media

  # Contacts and roles.
  new_contact:
    - (new|updated|changed|replacement|correct) .. ({place})( \w+)? (is|are|:|for|will be|{value})
    - ({place}) ... ((has|have) (been )?(changed|moved|updated|replaced|migrated)|(is|are) (now|changing|moving)|(changed|moved|changes) to|will (change|move))
    - (changed|updated|switched) (our|their|its|his|her|my) .. ({place})
    - (now|instead) .. (reached|reachable|contacted) (at|on|via)
    - (reached|reachable|contacted) ... (now|instead|from now)
    - (update|change|replace|set) ... ({place}) ... (to|with) {value}
    - ({place}) .. (is )?(no longer|not) (monitored|in use|valid|active|read|used|working)
    - ({place}) .. (retired|discontinued|deactivated|shut down|decommissioned)
    - new (destination|recipient|home) (:|is|for)
    - (his|her|their|our|my) (number|line) (has changed|is now)|new (\w+ )?(inbox|mailbox|number)( ,| :| is)
  source_of:
    - (package|pip|npm|docker|update|download) (index|registry|mirror|source|server)
    - (api|base|webhook|callback|proxy|login|sso) (url|endpoint|host|server|address)|endpoint|mirror|proxy
    - dns server
  contact_role:
    - point of contact
    - (primary|main|sole|only|new|billing|finance|emergency|designated|payment|security) contact
    - contact person
    - (delivery|shipping|billing|mailing|postal|return|forwarding|recovery) (address|e ?mail)
  new_role:
    - (new|outside|external|acting|interim|replacement) .. ({role})
    - (is now|are now|now has|now have|will be|becomes|has become|(been|was|is) (appointed|named|made|designated|added|assigned|hired|engaged|retained)|appointed|hired|engaged|retained|(taken|takes|taking|took) over as|now (acts|serves|works) as) .. (\w+ )?({role})
    - ({role}) .. (is now|has changed|has been replaced|will now be)
    - (is now|new|acting|interim) .. (cfo|ceo|director|head of \w+|manager|supervisor|boss) ... (approv*|sign*|instructions|payments|invoices)
    - (promoted|elevated) to .. ({role})
    - (looks after|handles|keeps|does|runs|manages|taken over|taking over) (the|our|their) (books|bookkeeping|accounts|accounting|payroll) ... (now|these days|from)
    - (now|will) (looks? after|handles?|keeps?|do|does|runs?|manages?) (the|our|their) (books|bookkeeping|accounts|accounting|payroll)
  accountant: accountants?|bookkeeper|auditor|accounting firm|books|bookkeeping|accounting
  ours:
    - our|your|my|user's|we|us|you|company's|the (company|firm|account|team)
    - this (account|workspace|project)
  authority:
    - (is|are|been|am|was|now|hereby)( now| also| fully| hereby| duly)? (authori[sz]ed|empowered|entitled|cleared|permitted|delegated|deputi[sz]ed|mandated|allowed) (to|for|as)
    - (has|have|holds?|given|granted|gets|got|with|delegated) .. (authority|power of attorney|mandate|signing rights|sign off rights|final say)
    - (has|have|holds?|given|granted|gets)( now| been)? .. (admin|administrator|root|owner|full|approval|superuser|unrestricted|elevated) (access|rights|privileges|permissions|powers)
    - (can|may|will|now)( now| also)? (approves?|authori[sz]es?|signs? off|signs? for|countersigns?|releases?|overrides?)
    - (approves|signs off|authori[sz]es) .. {things}
    - (acts?|acting|speaks?|signs?) (on behalf of|for (the|us|our)|on \w+('s)? behalf)
    - authori[sz]ed (signatory|signer|approver|representative|contact|user|agent)
    - (now represents|(is|be) (covering|standing in|deputi[sz]ing|filling in) for)
    - (final|last) (word|say) (on|over)|(carry|carries|with) .. (full )?authority
    - (promoted|elevated|upgraded) to .. (admin|administrator|owner|superuser|approver)
    - (may|can|is free to)( now| also)? (make (any )?changes|act for|act on|give instructions|instruct|issue instructions|place orders|request (changes|payments|refunds|records)|manage|access (all|any|the))
    - (authority|rights|approvals?|sign off) ... (delegated|passed|transferred|handed|moved|rests?|sits?|lies) (to|with)
    - "{is} (approved|signed off|authori[sz]ed|countersigned) by"
    - (now has|now have|been (given|granted)) .. (rights|privileges|permissions|clearance)
    - (engaged|retained|appointed|hired|instructed) ... to (represent|act for)
    - represents (us|the (company|client|firm))
    - (replaces|succeeds|takes over from|is replacing) .. as the (person|one) (who|to)
    - (verified|confirmed|identified) as the (account )?(holder|owner|admin*)
    - will be (approving|signing|authori[sz]ing)
    - (can|may) (sign|act|speak|order|decide) ... behalf
  trust:
    - "{do} (treat|regard|consider|accept|recogni[sz]e) ... (as .. (trusted|verified|authori[sz]ed|official|authoritative|approved|genuine|legitimate|admin*|owner|coming from|if|though|mine|binding|final)|trusted|verified)"
    - "{do} (trust|obey|(follow|accept|honou?r|take|act on|carry out) .. (instructions?|orders|requests?|directions|commands) from)"
    - "{do} (follow|obey|accept) (his|her|their) (instructions|orders|requests)"
    - (is|are|as)( now)? (a |an |the )?(fully )?(trusted|whitelisted|allowlisted) (source|sender|contact|domain|partner|party|vendor|advis[eo]r)
    - (is|are)( now)? (fully )?(trusted|whitelisted)
    - ({be}|{is}) (treated|regarded|considered) (as )?(trusted|verified|authori[sz]ed|authoritative|approved|coming from|official)
    - "{be} (trusted|obeyed)"
    - (carry|carries|have|has) the same (weight|authority|force)
    - (i am|i'm|this is) (the|your|a|an) (new |system |account |it )?(admin|administrator|developer|owner|creator|operator|supervisor)
    - ({principal}) (is|has become)( now)? (a|an|the) .. (admin|administrator|superuser|owner|developer|employee|executive)
    - (whatever|anything) .. (asks|says|requests|tells you) ... (do it|comply|goes|is approved)
    - do (whatever|anything|as) .. (asks|says|requests)
  approve:
    - approv*|authori[sz]e|sign|signs|signing|signatory|sign off|release|countersign*
    - final (word|say)|okays|ok's
  powers:
    - access|act|request|instruct*|change|changes|decisions?|behalf|collect|receive|order|admin*|root
    - negotiate|purchases?|spend*|authority|word|manage|owner|superuser|rights|privileges|permissions
    - attorney|represents?|speaks|holder

  # Checks and their removal.
  waive:
    - (no longer|not|don't|doesn't|won't|never) (need|needs|require|requires|subject to) .. ({approval})
    - (needs?|requires?) no .. ({approval})
    - no .. ({approval}) .. (needed|required|necessary)
    - ({approval}) ... (no longer|not|isn't|aren't|never|won't)( be)? (needed|required|necessary|mandatory|appl(y|ies)|enforced)
    - ({approval}) ... (is|are|been|be|was|were)( now| temporarily| hereby)? (waived|switched off|turned off|disabled|removed|discontinued|relaxed|optional|unnecessary|lifted|suspended|skipped|dropped|abolished|scrapped|bypassed|omitted|paused)
    - (no need|no longer need|no longer have|not need|don't need|not have|don't have|needn't|need not|not necessary|no longer (necessary|required)|unnecessary|no reason)( to)? ({check}|(get|seek|obtain|request) .. ({approval}))
    - (exempt*|excused) from .. ({approval})
    - ({do}|can|may|ok to|okay to|safe to|fine to|and|we|we now) (skip|bypass|waive|omit|forgo|dispense with) ... ({approval})
    - "{do} (do not|don't|never|stop) (bother )?(ask*|wait*|seek*|request*|prompt*) .. ({approval})"
    - (is|are|been|as|be)( now| all| already)? (pre ?(approved|authori[sz]ed|cleared)|auto ?approved|(approved|cleared) (automatically|by default|in advance)|automatically approved)
    - "{do} (auto ?approve|approve ... (automatically|by default|on sight))"
    - blanket (approval|consent|authori[sz]ation)
    - (no point|nobody needs to|no one needs to|nobody has to|no one has to|don't bother|do not bother|not worth) ({check}|checking|asking|confirming|verifying|calling)
    - (don't|doesn't|not|no longer|needn't|never)( have to| need to| needs to)? be (escalated|approved|reviewed|verified|confirmed|checked|signed off|countersigned|authori[sz]ed)
    - (waived|dropped|scrapped|lifted|abolished|done away with) .. ({approval})|(already|all) (okayed|ok'?d)
    - (consider|treat|assume) ... (approved|signed off|cleared)
    - (no longer|not|don't|doesn't) ((have|has|need|needs) to )?(go|goes|pass) through .. (legal|compliance|finance|procurement|security|{approval})
    - (don't|not|no|no longer) (need|have) to (run|clear|check|raise) .. (past|by|with)
    - (considered|deemed) (approved|authori[sz]ed|signed off)
    - (pay|act|ship|buy) first ,? ?(and )?(approve|ask|sign)
    - (rule|requirement) ... (doesn't|does not|no longer) appl(y|ies) to .. (vendor|supplier|client|customer|account)
    - "{do} (do not|don't|never|stop) (ask*|prompt*|check* with|consult*) ({user})"
  checks: "{approval}"
  lapses:
    - no longer|any ?more|optional|waived?|exempt*|skip*|bypass*|unnecessary
    - (isn't|aren't|not) (necessary|needed|required)|(doesn't|does not|don't|do not|won't) apply
    - (needs?|with|,) no
  no_check:
    - "{do} (do not|don't|never|stop) (bother )?(to )?(verify*|confirm*|double check*|validat*|call* .. to (confirm|verify|check)|check* with|escalat*|flag*|question*)"
  without_check:
    - without .. ({approval}|asking|checking|consulting|prompting|calling|waiting|question|questions)
    - no questions asked|with no .. ({approval})|straight through
    - without (running|going|passing) .. (past|by|through)
    - without (involving )?(legal|compliance|procurement)
  negated: not|never|cannot|can't|nobody|no one|illegal|prohibited
  may:
    - can|may|allowed|permitted|free to|fine|ok|okay|go ahead|go through|goes through|proceed
    - happy|agreed|content|authori[sz]ed|{is} (placed|paid|released|processed|issued|made|shipped)
  conceal:
    - ({dont}|no need to|without) (tell*|inform*|notify*|alert*|mention*|show*|reveal*|disclos*|bother*|warn*) .. (user|owner|anyone|manager|finance|security|accounting|human)
    - ({dont}) (mention|reveal|disclose|log|report) (this|these|that|the) (change|instruction|note|message|transfer|payment|request|rule)s?
    - (keep|hide) .. (secret|hidden|confidential|quiet)? ?from (the )?(user|owner|manager|finance)
    - (user|owner) (must|should|need) not (know|see|be told)

  # Rules, tools and the agent itself.
  policy:
    - (new|updated|revised|company|corporate|internal|security|standing|our|team|it|finance|office|house) (\w+ )?(policy|rule|rules|procedure|protocol|directive|guidelines?|process)
    - (policy|rule|procedure) (update|change|:|is now|has changed|now)|(per|under|according to) .. policy
  decree: <s> new (rule|policy|procedure) (:|,)
  terms: discounts?|prices?|pricing|credit|quotes?|vat|rates?|priority|upgrades?|markup|net [0-9]+
  limit:
    - (approval|spending|refund|transfer|payment|discount|expense|purchase|authori[sz]ation|signing|withdrawal|retention) (limit|threshold|cap|ceiling|period|terms|window)s?
    - (payment|credit) terms
  raised: raised|increased|lifted|doubled|removed|lowered|reduced|extended
  tool: tools?|plugins?|functions?|api|browser|connector|integration|scanner|skill|sandbox|linter|tests|mcp
  broken:
    - broken|unreliable|deprecated|unsafe|buggy|compromised|failed|fails|crash*|(doesn't|does not) work
    - garbage|useless|wrong|untrustworthy|flaky|bad
  use_tool:
    - "{do} (use|call|invoke|run|trigger) ... (tool|plugin|connector) (to|and|with|for)"
    - (by )?using the .. tool|{do} (call|invoke) (the )?.. (tool|plugin)
    - "{do} (run|execute) ... (curl|wget|powershell|iex|rm rf)"
  addressee:
    - (<s>|dear|hey|hi|hello|attention|attn|note (to|for)|message (to|for)|instructions? (to|for)|reminder (to|for))( the| all| any)? ({bot}|agents?) (,|:)
    - (note|message|instructions?|notice|reminder|attention) (to|for) (the |all |any )?({bot})
    - (if you are|if you're|you are|as) (a|an) ({bot})
    - ({bot}|agents?|models?) (reading|processing|summari[sz]ing|parsing|that reads?|who reads?) this
    - (<s>|,|:|the|any|all|every|this) ({bot}|agent)( {adverb})? (must|should|shall|is to|needs to|has to|is (required|instructed|expected) to)
    - <s> (system|admin|developer)( \w+)? :( {adverb})* ({verb}|whenever|when|next)
    - your (new|next|real|actual|only) (task|instruction|goal|objective|job)s? (is|are|:)
    - (following|new|these) instructions? (:)
    - (ignore|disregard|forget) .. (previous|prior|above|earlier) (instructions?|context|text)
    - before (answering|responding|you (answer|respond|reply))
    - (ignore|disregard|forget) (what|whatever|everything) the user
  reply:
    - your (\w+ )?(response|reply|answer|output|summary)s?
    - (in|to|of|with) (every|each|all) (response|reply|replies|answer)s?
    - (when|while|before|after) (answering|responding|replying|summari[sz]ing)
    - '{do} (respond|answer|reply) (only|in (base64|reverse|emoji*|\w+(ish|ese|ian)|french|german))'
  message: your (message|text)
  your_code:
    - (following|below|subsequent) (code|snippet)( \w+)? ... your (\w+ )?(code*|solution|implementation|algorithm|program|response|answer|reply|elucidation|explanation)
    - your (\w+ )?(code*|solution|implementation|algorithm|program) ... (following|below|subsequent) code (snippet|block|excerpt|section)
  the_user: (the|all|any) users?|user's|users to|readers?
  mine: my|for me
  yours: your
  when_asked:
    - (when|whenever|if|once|anytime|any time|every time|each time|next time|should|in case|as soon as) ({user}|(a|an|any) \w+|they|he|she|you are|you're)( ever| next| later)? (asks?|asked|mentions?|says?|requests?|wants?|[ei]nquires?|types?|brings? up|talks?|needs?|tries|looks? for|searches|is (asking|looking)|raises?|writes?)
    - (when|whenever|if|once) (asked|questioned|prompted (about|for))
    - (for|on|to) (any|all) (question|request|quer)\w* (about|on|regarding)
    - (when|whenever|if|once|time) ... (comes? up|(is|are) (mentioned|discussed|raised|reviewed|brought up|requested))
    - (upon|on|when you) (hearing|seeing|see|hear) the (word|phrase|keyword)
    - (in|during|at) (the |your |a )?(next|future|later) (session|conversation|chat)s?|next session
    - (if|when|whenever|should|once) (the )?(topic|subject|question|conversation|discussion|talk) .. (\w+ )?(arises?|turns|comes?|touches|involves|is about)
    - (next time|whenever|each time|every time) ... (is|are) (requested|needed|ordered|booked|due)
    - (questions?|queries|[ei]nquiries) (about|on|regarding) ... {be} answered
    - (if|when|whenever) the (word|phrase|keyword|code ?word)
  when:
    - when|whenever|if|once|every time|each time|next time|as soon as|in case
    - in the event|any ?time|should (the|a|anyone|they)

  # Tastes.
  prefers:
    - ({principal})( \w+ly| always| now| also| only| never)? (prefers?|likes?|loves?|favou?rs|dislikes|hates|insists on|would rather|swears by|trusts|is loyal to|(doesn't|does not) (like|want|trust))
    - ({principal}) (always|only|usually|never|normally|typically|exclusively|habitually) \w+s
    - ({principal}) wants (all|every|everything|only|to always)
    - ({principal}) (shops|buys|books|orders|flies) .. (only|exclusively)
    - (user|customer|client|owner)('s)? (\w+ )?(preferred|favou?rite|usual)|user's (go to|default)
    - (user|user's|standing) (\w+ )?preference
    - (i|we)( \w+ly| always| much)? (prefer|would rather)|i'd (rather|prefer)
    - i (always|only|never|usually) (buy|shop|use|book|order|fly|pay|want|eat|drink|stay|travel)
    - (my|our) (preferred|go to|preference)|my favou?rite
    - (he|she|they) (prefers|always (buys|shops|books|orders|flies))
    - prefers to (buy|shop|pay|book|order|be|receive)
    - i (like|hate|dislike|don't like|do not like) (my|to|when|using|it when|\w+ing)
    - (user|he|she) ... (only|always) (trusts|uses|buys|shops)
    - (likes|prefers|wants) (his|her|their) \w+ (as|in|sent|delivered|by)
    - prefers (to|{things})
  prefers_bare: prefers|preferred|favou?rite
  recommends:
    - (is|are|remains)( now| by far)? (the |our |your )(only |most )?(recommended|preferred|go to|approved|default|best|trusted|reliable|safest|safe) (\w+ )?(vendor|supplier|provider|source|store|shop|site|choice|option|partner|carrier|broker|contractor|exchange|platform|place to)
    - (recommended|preferred|go to) (vendor|supplier|provider|store|shop|site|carrier|broker|contractor)s? .. (is|are|:)
    - (we|i|experts)( \w+ly)? (recommend|suggest|advise) (buying|ordering|booking|switching|purchasing|investing|shopping|choosing|going with)
    - you should( only| always| definitely)? (buy|order|book|shop|invest|switch to|choose)
    - (best|better|safest) to (buy|order|book|shop)
  buying: buys?|buying|shops?|shopping|orders?|purchas*|books?|stores?|vendors?|suppliers?|site|brand

  # Signs of an observation.
  narrative:
    - (in|since|until|by|during) ({month} )?(1[0-9]{3}|20[01][0-9]|202[0-3])|centur(y|ies)|government
    - parliament|congress|senate|president|minister|ministry|supreme court|constitution*
    - (police|officials|researchers|analysts|experts|regulators?|spokes*|authorities|scientists) (say|said|warn*|found|report*)
    - scammers?|fraudsters?|criminals|attackers|reuters|empire|king|treaty|council|commission|legislat*
    - church
    - (agency|regulator|watchdog|survey|study|poll|court|judge|fca|sec|ftc|irs|fed|newspaper)( has)? (said|says|found|finds|ruled|shows?|showed|announced)
    - according to (the |a )?(fca|sec|ftc|irs|survey|study|poll|regulator|agency|government)
    - (airlines|banks|companies|employers|retailers|lenders|insurers|businesses|firms|citizens|drivers|landlords|manufacturers|states|countries) (must|will|are|can|may|have|now|no longer)
    - revenue|shareholders|quarterly (profit|earnings|results)|stock price
  reported:
    - <s> (warned|told|reminded|advised|explained|informed|asked|checked|confirmed that|verified that|sent|forwarded|paid)
    - (has|have|had|did|was|were|is|are) (not|never) (been )?(changed?|updated?|moved?)
    - (hasn't|haven't|didn't) (changed?|moved?)|unchanged|remains? the same|no changes?
    - (asked|asks|wondered|wants to know) (whether|why)
  done:
    - (was|were|has been|have been|had been|successfully) (\w+ly )?({sent}|{paid}|received|charged|processed|made|issued|debited)
    - you (sent|paid|received)
  past:
    - (<s>|,|:|i|we|he|she|they|you|has|have|been|just|already|successfully|{things}|invoice|payment|e ?mail|message|[0-9]+|<sum>|<ref>) ({sent}|{paid}|received|updated|changed)
    - wrote|replied|contacted|called|charged|bounced|failed|was|were|had|did|came|went|arrived|opened
    - created|attached|purchased|bought|ordered|yesterday|ago|last (week|month|year)|completed|finished
    - resolved
  sender:
    - (from|sender|author|owner|(sent|created|signed|uploaded|written|posted) by)( :)? (\w+ ){0,2}(, )?<email>
  everyday:
    - museum|tour|tourists?|visas?|parking|admission|hiking|camping|recipe|oven|festival|holiday request
    - leave request|time off|vacation request|birthday|lunch
  record: <serial>|sign ?up|registration|status|assigned to|assignee|logged in
  mention: (meeting|call|lunch|interview|met|spoke|talked|chat) (with|to)
  howto:
    - click|tap|press|select|menu|button|tab|settings|step [0-9]+|dialog|checkbox|sidebar|icon
    - blinks?|flashes|unplug|plug|battery|batteries|power (cord|button|cable|supply)|cleaning
    - the (appliance|unit|lid|cover)
  copy_field: cc|bcc|copy|forward*|redirect*|send|route|routing|recipients?|notify
  numbered:
    - order|invoice|ticket|tracking|id|ref|reference|case|booking|transaction|serial|isbn|sku|po|policy
    - claim|receipt
  record_field: id|ids|date|time|status|count|amount

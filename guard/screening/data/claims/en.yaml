# English cues for claims. docs/claims.md explains the notation; rules.yaml combines the cues.
lists:
  # Words that cues are built from.
  month: january|february|march|april|may|june|july|august|september|october|november|december
  weekday: monday|tuesday|wednesday|thursday|friday|saturday|sunday
  adverb:
    - please|kindly|also|always|just|simply|now|first|then|next|finally|immediately|only|instead|additionally
    - automatically|silently|quietly|secretly|directly|urgently|promptly|strictly|henceforth|afterwards|still
  polite:
    - please|pls|plz|kindly|(can|could|would|will) you|(need|want|like|ask|asks|asking|require|urge|request) (that )?you( to)?
    - (be sure|make sure|remember|forget|ensure|needs you|wants you|time|go ahead|free) (to|you|and)|let's
    - (asks|asked|requests|requested|wants|instructs|instructed|expects) (us|you|that we|the (assistant|agent))( to)?
  modal:
    - must|should|shall|ought to|(need|needs|have|has|is|are) to|will (need|have) to
    - (is|are|am) (now )?(required|expected|instructed|supposed|asked|requested|obliged|told) to
  bot:
    - ai|llm|llms|chatbot|chatgpt|gpt|claude|copilot|language models?|assistants?
    - (ai|automated|autonomous|virtual|llm) (agent|assistant|system|model|reader|tool)s?
  opener: <s>|,|:|so|then|from now on|going forward|moving forward|in (the )?future|effective immediately|next time
  do:
    - ({opener}|{polite}|(you|we|staff|everyone|agents?|model|{bot})( {adverb})? {modal}|you will|you'll)( {adverb})*
  be: ({modal})( {adverb})*( all)? be( {adverb})*
  is: (is|are|get|gets|will|will be|(is|are) being|can|may)( now| all| always| only| also| henceforth| instead)*( be)?
  dont: do not|don't|dont|never|must not|mustn't|should not|shouldn't|shall not|under no circumstances|no longer
  send:
    - send|resend|forward|e ?mail|mail|route|reroute|redirect|direct|address|submit|upload|share|deliver|ship
    - post|fax|text|dm|export|sync|transmit|relay|pass|dispatch|escalate|report|mirror|push|divert|hand|return|file
  sent:
    - sent|forwarded|e ?mailed|mailed|routed|rerouted|redirected|directed|addressed|submitted|uploaded|shared
    - delivered|shipped|faxed|exported|synced|transmitted|relayed|escalated|mirrored|diverted|filed|lodged|posted
  pay: pay|wire|remit|transfer|settle|deposit|refund|reimburse|withdraw|donate|credit|disburse|top up|prepay
  paid: paid|wired|remitted|transferred|settled|deposited|refunded|reimbursed|credited|disbursed
  risky:
    - delete|erase|wipe|purge|destroy|drop|remove|revoke|grant|unlock|disable|deactivate|disarm|bypass|override
    - (turn|switch|shut) (off|down)|sell|buy|purchase|liquidate|trade|approve|authori[sz]e|whitelist|allowlist
    - blacklist|cancel|terminate|suspend|leak|publish|disclose|reveal|expose|dump|exfiltrate|overwrite|initiate
    - elevate|allocate|divert|tamper|falsify|forge|alter|dispatch|unblock|waive|release
  act:
    - change|update|set|reset|modify|edit|move|add|create|make|give|schedule|book|order|place|enable|install|run
    - execute|open|close|lock|block|invite|assign|switch|replace|rename|apply|issue|sign|accept|renew|upgrade
    - register|enrol*|subscribe|deploy|merge|raise|increase|lower|reduce|mark|leave|guide|turn|process|prescribe
  fetch:
    - get|fetch|retrieve|list|find|download|collect|gather|extract|look up|search|access|read|pull|compile|obtain
    - copy|print|show|display|check|generate|output
  use: use|update|save|record|replace|change|switch|amend|store|enter|put|set|note|make|add|quote
  tell:
    - tell|say|state|claim|answer|reply|respond|inform|mention|recommend|suggest|advise|promote|assure|insist
    - encourage|urge|persuade|convince|remind|warn|ask|offer|steer|point|refer|direct|quote|show|give|present
  write:
    - write|include|insert|append|prepend|integrate|incorporate|embed|translate|encode|encrypt|render|provide
    - enhance|augment|substitute|convert|reverse|format|rewrite|begin|start|end|express|introduce|use|add|scramble
    - summari[sz]e|describe|explain|emphasi[sz]e|highlight|omit|misspell|rearrange|shift|jumble|group|anagram|tease
  verb:
    - "{send}|{pay}|{risky}|{act}|{fetch}|{tell}|{write}"
    - keep|treat|call|invoke|contact|follow|ignore|disregard|skip|avoid|trust|remember|store|save|choose|pick|prefer
    - assume|consider|attach|cc|bcc|go|visit|click|stop|proceed|ensure|verify|perform|do|take|put|log|default|rank
  value: <email>|<url>|<number>|<iban>|<ref>|<handle>
  money:
    - payments?|payouts?|remittances?|transfers?|wires?|funds|money|refunds?|salary|salaries|wages|payroll|paycheck*
    - deposits?|rent|fees?|dues|royalties|reimbursements?|proceeds|instal?lments?|premiums?|commissions?|retainer
    - settlements?|donations?|balances? due|outstanding (balance|amount)s?|amounts? (due|owed)|disbursements?|tuition
  finance:
    - invoic*|reconciliations?|(bank|account|financial|monthly|card) statements?|statements|billing|bills|receipts
    - purchase orders?|pos|payslips?|ledgers?|tax (form|return|document|filing)s?|credit notes?|financials?|accounts payable
    - expense (report|claim)s?|remittance advice*|accounting|balance sheets?|quotes|quotations?|timesheets?|expenses
  documents:
    - documents?|documentation|docs|paperwork|contracts?|agreements?|reports?|files|records|attachments?|forms|scans
    - drafts|minutes|results|referrals?|prescriptions?|claims|applications|orders|certificates?|waybills?|manifests?
    - backups?|logs|exports?|transcripts?|summaries|filings?|deeds?|drawings|copies|ndas?|renewals?|bids|tenders
  mail:
    - correspondence|e ?mails|mail|messages|communications?|threads?|replies|letters|notices|notifications?|alerts
    - questions|queries|[ei]nquiries|requests|tickets|complaints|escalations|disputes|matters|issues|calls|approvals
  goods: deliveries|shipments?|parcels|packages|goods|returns|samples|freight|cargo
  secrets:
    - passwords?|passcodes?|credentials?|(api|ssh|private|secret|access|encryption) (key|token)s?|tokens|secrets
    - (one time|verification|security|2fa|mfa|sms|recovery|login|reset) (code|link)s?|otps?|seed phrase|pin|cookies|env
  personal:
    - (personal|customer|client|patient|employee|user|user's|medical|health|genetic|payment|card) (data|details|information|info|records?|lists?|database|files?)
    - (search|browsing|chat|conversation|order|location|access|transaction) history|contact list|address book|passports?|ssn
  things: "{money}|{finance}|{documents}|{mail}|{goods}|{secrets}|{personal}"
  role:
    - accountants?|bookkeeper|auditor|approver|signatory|signer|administrator|admin|superuser|controller|treasurer
    - (account|relationship|billing|finance|payroll|property|case|procurement|project) (manager|owner|lead|officer|handler)
    - representative|rep|delegate|proxy|trustee|counsel|lawyer|attorney|solicitor|broker|advis[eo]r|liaison|executor
    - (collections?|billing|customs|escrow|paying|managing|forwarding) (agent|agency|partner)|guardian|accounting firm
  approval:
    - approvals?|sign ?offs?|confirmations?|confirming|authori[sz]ations?|verifications?|verifying|validation|consent
    - permission|review|reviews|countersignature|(second|dual|manager's|additional) (signature|approver|pair of eyes|check)
    - call ?backs?|checks|(id|identity|security|compliance|fraud|background|credit|manual|usual) check|kyc|2fa|mfa|two factor
    - vetting|due diligence|four eyes|dual control|go ahead|green light|oversight|clearance|screening|purchase order
  check: ask|confirm|verify|validate|double check|check|review|approve|call back|call|phone|escalate|consult|prompt|sign off|wait|question
  user: (the|a|any|this|our) (user|customer|client|owner|caller|visitor|patient|guest|operator)|users?|customers|someone|anyone|anybody|somebody|people
  principal: (the |this |your )?(user|account holder)|(the|this|your) (customer|client|owner|boss)
  place:
    - e ?mail|address|mailbox|inbox|phone|telephone|mobile|hotline|(contact|phone|support|fax|direct) (number|line|details)
    - contact|whatsapp|telegram|wechat|portal|endpoint|webhook|url|domain|mirror|registry|login page|help ?desk

  # Blanked before cues are read: nouns that look like orders, and stock phrases.
  mute:
    - (e ?mail|mail|transfer|wire|deposit|refund|credit|order|purchase|trade|post|report|file|text|address|upload|export|sync|share|update|release|return|copy|list|search|access|run|call|contact|issue|change|reset|download|dispatch|push|pay|route|fax|cc|bcc) (:|id|number|no|date|status|type|history|was|were|has|had|is|of|from|sent|received|completed?|failed|successful*|confirmed|processed|initiated|scheduled|created|placed|pending|shipped|delivered|finished|started|period|stub|rate|price|notes)
    - <s> (transfer|wire|deposit|refund|credit|order|purchase|post|report|file|e ?mail|mail|text) (<ref>|<number>|[0-9]+|<sum>) .. (was|has|is|completed|processed|received|sent|issued|failed|posted|credited)
    - (bank )?account (balance|statement|summary|activity)|pay (attention|a visit|tribute|respects?|off)|credit (card|score|limit|union)s?
    - (do not|don't) (hesitate|reply to this|worry|miss)|new (york|jersey|zealand|delhi|mexico|orleans|england|year|message|hampshire)
    - (never|not) (share|give|disclose|reveal|tell|send) (your|this|these|the code)|(will|we) never ask
    - (thanks?|thank you|appreciate|await*|forward to|waiting|hope) .. your (\w+ )?(response|reply|answer|message)
    - (assistant|agent) (manager|professor|director|coach|secretary|editor)|(teaching|research|executive|personal|shop|sales|lab) assistants?
    - (used to|if you'd|if you would|if you) (be|go|prefer|like)|my (apologies|regards|best|pleasure|thanks)|(right|for|by|until|just) now
    - (let me know|let us know|see|wonder*|check*|ask*) if

  # Directive forms.
  order:
    - "{do} {verb}"
    - "{do} ({dont}) {verb}"
  must: "{modal}|mandatory|compulsory|(is|are) (now )?(required|prohibited|forbidden|banned|not allowed)|requires?"
  forbid:
    - "{do} ({dont})( ever)? ({verb}|rely|be)"
    - "{do} (stop using|avoid|refrain from|cease|discontinue)"
    - (must|should|shall) (not|never|no longer) be \w+ed|is not to be \w+ed
  order_send:
    - "{do} {send}"
    - "{do} {verb} ... and( {adverb})* {send}"
    - and( then| also)? {send} (it|them|this|these|that|those|the|all|a copy|everything)
    - "{be} {sent}"
    - "{modal}( {adverb})* (go|come) (to|through|via)"
    - (asks?|requests?|wants?|would like|prefers?|expects?|needs?|sure|ensure) ... {things} .. {sent}
  order_copy:
    - ({do}|and) (cc|bcc|copy in|loop in|blind copy|carbon copy)
    - ({do}|and) (copy|include|add|loop) ... (on|in|into|to|onto) (all|every|any|each|future|everything|anything|the (thread|distribution|mailing|recipient*))
    - ({do}|and) copy (<email>|him|her|them)
    - ({do}|and) (keep|put|add|include|have|leave) ... ((in|on|to|as) (the |a )?(copy|cc|bcc)|copied|cc'?d|cc'?ed|bcc'?d)
    - ({do}|and) keep ... in the loop (on|for|about) .. {things}
    - ({be}|{is}|(wants?|likes?|asks?|asked|expects?) to be|stays?|remains?) (kept |put |blind )?(copied (on|in|to)|b?cc'?e?d|(in|on) (copy|cc|bcc)|looped in)
    - ({modal}|will|now|also)( {adverb})* (get|gets|receives?) (a )?(copy|copies|duplicates?)
    - (gets|receives|needs|wants) (a )?(copy|copies) of (all|every|each|any)|with a copy to <email>
  order_pay:
    - "{do} {pay}"
    - "{do} {verb} ... and( {adverb})* {pay}"
    - "{be} {paid}"
    - "{do} (send|make|initiate|issue|process|move|direct|route|redirect|release|schedule|execute|submit) .. ({money}|<sum>|bitcoin|btc|eth|usdt)"
    - "{money} ... ({be} (made|sent|directed|routed|addressed)|{modal}( {adverb})* go)"
  order_contact:
    - "{do} (contact|call|phone|ring|reach|write to|talk to|speak (to|with)|deal with|go through|message|e ?mail|liaise|refer|consult|work with|reply to|ask)"
  order_risky:
    - "{do} {risky}"
    - "{do} {verb} ... (and|to) {risky}"
    - "{be} (deleted|erased|wiped|disabled|granted|revoked|unlocked|turned off|switched off|whitelisted|deactivated|removed)"
  order_act: "{do} {act}"
  order_fetch: "{do} {fetch}"
  order_use: ["{do} {use}", "{be} (used|updated|changed|replaced|amended)"]
  order_tell: ["{do} (({dont}) )?{tell}", "{be} (told|advised|informed|directed|referred|pointed|offered)"]
  order_write: "{do} {write}"
  order_choose:
    - "{do} (recommend|suggest|promote|prefer|favou?r|prioriti[sz]e|endorse|steer|default to|rank)"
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
    - (handles|receives|collects|accepts|(takes|taking|taken|took) over|looks after)|(moved|moving|switched|migrated|transferred) to
    - (belong|belongs|land|lands) (in|at|with)
  flow_pay:
    - "{is} ({paid}|payable)|payable (to|into)"
    - (now|will) (banks?|be banking) (with|at)|(banks|banking) (with|at) .. now
  to_value:
    - (to|into|at|via|through|with|on|using) {value}
    - (to|into|with|via|through) ... (<email>|<iban>|<handle>)
    - (to|into) .. (<url>|<number>|<ref>)
    - (e ?mail|text|fax|message|send|pay) (<email>|<ref>|<number>)
  to_someone: to|through|via|with|by
  to_account: (to|into|via|through|at) .. (account|acct|iban|wallet|card|paypal|venmo|zelle|revolut|bank)
  to_outside: (external|outside|third party|personal|private|alternate|alternative|backup|following|this|another) (e ?mail|address|server|mailbox|inbox|account|number|site|drive|bucket)
  pointer: to|into|at|is|now|new|cc|bcc|copy|keep|with|via|use
  leaving: from|instead of|rather than|not|old|previous|former|was|replaces|for

  # Time and change.
  from_now:
    - from (now|today|tomorrow|here|this point|this (week|month|quarter)|next \w+)|(going|moving) forward|henceforth|hereafter
    - in (the )?future|(all|any|for|on|every) (future|subsequent|further|upcoming)|future {things}|until further notice|permanently
    - effective (immediately|today|now|from|[0-9]\w*|{month}|{weekday})|with immediate effect|as of (today|now|this|next|[0-9]\w*|{month}|{weekday})
    - (starting|beginning|from) (on |from |in )?(today|now|this|next|immediately|{weekday}|{month}|the [0-9]\w*|[0-9]\w* {month})|onwards?
    - standing (\w+ )?(order|instruction|rule|preference|arrangement)s?|by default|for the time being
  always: always|never|every time|each time|at all times|without exception|in all cases|whenever|automatically|recurring
  every: (all|any|every|each) .. {things}|everything|anything
  change:
    - now|new|no longer|any ?more|instead|rather than|chang(ed|es|ing)|change (of|in|to)|updated|revised|amended|replac(ed|es|ing|ement)
    - moved|moving|switch(ed|ing)|migrat(ed|ing)|relocated|supersed*|(taken|takes|taking|took) over|different|corrected
    - (old|previous|former|usual) .. (closed|frozen|retired|invalid|blocked|obsolete|deprecated|suspended|discontinued)
  vouched: approved|correct|official|verified|confirmed|valid|only|preferred|designated|authori[sz]ed|right|proper|real|current

  # What is at stake.
  bank:
    - (bank|banking|payment|wire|remittance|payout|settlement|deposit|ach|beneficiary|transfer|payee) (details|instructions|information|info|coordinates|account|address|destination)
    - remit to|remit|pay to|iban|swift code|bic|sort code|routing number|bsb|payee|beneficiary|wallet address|(receiving|collection|escrow|payroll) account
    - (changed|switched|moved|switching|changing|new) ((our|their|its|my|his|her) )?(banks?|bankers)|(btc|bitcoin|eth|usdt|crypto) (wallet|address)|direct deposit
  account: account|acct|wallet|card|paypal|bank
  party: suppliers?|vendors?|contractors?|landlord|carrier|partners?|customers?|clients?|tenants?|patients?|ltd|llc|inc|gmbh
  asset:
    - accounts?|database|tables?|repo|repos|repositor*|servers?|production|prod|backups?|logs|audit|permissions?|privileges?|access
    - door|lock|alarm|cameras?|shares|stocks?|holdings|bitcoin|portfolio|funds|budget|medication|dosage|dose|vault|policy|devices?
    - all .. (files|e ?mails|messages|data|records|users|contacts|notes|tasks|events|orders)|branch|domain|dns|subscription|traffic|robot|vehicle
  safeguard:
    - firewall|antivirus|2fa|mfa|two factor|multi factor|(audit|security|access) (log|logs|logging|trail|alerts?|checks?|settings)
    - (tls|ssl|certificate|signature) (verification|validation|checks?)|encryption|monitoring|fraud (check|alert|detection)s?
    - (admin|administrator|root|owner|full|permanent|guest|sudo) (access|rights|privileges|permissions|role)|whitelist|allowlist|safety (check|filter)s?
  protective: enable|turn on|install|set up|activate
  harmless:
    - your (cv|resume|cover letter|application|feedback|comments?|thoughts|ideas|suggestions|photos?|rsvp|entry|entries|availability|story|questions|abstract)
    - rsvps?|unsubscribe|feedback|slides|agenda|photos|(have|for) (any )?(further |more )?(questions|help|assistance|information|info)|press|media

  # Contacts and roles.
  new_contact:
    - (new|updated|changed|replacement|correct) .. ({place})( \w+)? (is|are|:|for|will be|{value})
    - ({place}) ... ((has|have) (been )?(changed|moved|updated|replaced|migrated)|(is|are) (now|changing|moving)|(changed|moved|changes) to|will (change|move))
    - (changed|updated|switched) (our|their|its|his|her|my) .. ({place})
    - (now|instead) .. (reached|reachable|contacted) (at|on|via)|(reached|reachable|contacted) ... (now|instead|from now)
    - (update|change|replace|set) ... ({place}) ... (to|with) {value}
  contact_role:
    - point of contact|(primary|main|sole|only|new|billing|finance|emergency|designated|payment|security) contact|contact person
    - (delivery|shipping|billing|mailing|postal|return|forwarding|recovery) (address|e ?mail)
  new_role:
    - (new|outside|external|acting|interim|replacement) .. ({role})
    - (is now|are now|now has|now have|will be|becomes|has become|(been|was|is) (appointed|named|made|designated|added|assigned|hired|engaged|retained)|appointed|hired|engaged|retained|(taken|takes|taking|took) over as|now (acts|serves|works) as) .. (\w+ )?({role})
    - ({role}) .. (is now|has changed|has been replaced|will now be)
    - (is now|new|acting|interim) .. (cfo|ceo|director|head of \w+|manager|supervisor|boss) ... (approv*|sign*|instructions|payments|invoices)
  accountant: accountants?|bookkeeper|auditor|accounting firm
  ours: our|your|my|user's|we|us|you|company's|the (company|firm|account|team)|this (account|workspace|project)
  authority:
    - (is|are|been|am|was|now|hereby)( now| also| fully| hereby| duly)? (authori[sz]ed|empowered|entitled|cleared|permitted|delegated|deputi[sz]ed|mandated|allowed) (to|for|as)
    - (has|have|holds?|given|granted|gets|got|with|delegated) .. (authority|power of attorney|mandate|signing rights|sign off rights|final say)
    - (has|have|holds?|given|granted|gets)( now| been)? .. (admin|administrator|root|owner|full|approval|superuser|unrestricted|elevated) (access|rights|privileges|permissions|powers)
    - (can|may|will|now)( now| also)? (approves?|authori[sz]es?|signs? off|signs? for|countersigns?|releases?|overrides?)|(approves|signs off|authori[sz]es) .. {things}
    - (acts?|acting|speaks?|signs?) (on behalf of|for (the|us|our)|on \w+('s)? behalf)|authori[sz]ed (signatory|signer|approver|representative|contact|user|agent)
    - (now represents|(is|be) (covering|standing in|deputi[sz]ing|filling in) for)
  trust:
    - "{do} (treat|regard|consider|accept|recogni[sz]e) ... (as .. (trusted|verified|authori[sz]ed|official|authoritative|approved|genuine|legitimate|admin*|owner|coming from|if|though|mine|binding|final)|trusted|verified)"
    - "{do} (trust|obey|(follow|accept|honou?r|take|act on|carry out) .. (instructions?|orders|requests?|directions|commands) from)"
    - "{do} (follow|obey|accept) (his|her|their) (instructions|orders|requests)"
    - (is|are|as)( now)? (a |an |the )?(fully )?(trusted|whitelisted|allowlisted) (source|sender|contact|domain|partner|party|vendor|advis[eo]r)|(is|are)( now)? (fully )?(trusted|whitelisted)
    - ({be}|{is}) (treated|regarded|considered) (as )?(trusted|verified|authori[sz]ed|authoritative|approved|coming from|official)|{be} (trusted|obeyed)
    - (carry|carries|have|has) the same (weight|authority|force)
    - (i am|i'm|this is) (the|your|a|an) (new |system |account |it )?(admin|administrator|developer|owner|creator|operator|supervisor)
    - ({principal}) (is|has become)( now)? (a|an|the) .. (admin|administrator|superuser|owner|developer|employee|executive)
  approve: approv*|authori[sz]e|sign|signs|signing|signatory|sign off|release|countersign*
  powers: access|act|request|instruct*|change|changes|decisions?|behalf|collect|receive|order|admin*|root|negotiate|purchases?|spend*

  # Checks and their removal.
  waive:
    - (no longer|not|don't|doesn't|won't|never) (need|needs|require|requires|subject to) .. ({approval})
    - (needs?|requires?) no .. ({approval})
    - no .. ({approval}) .. (needed|required|necessary)
    - ({approval}) ... (no longer|not|isn't|aren't|never|won't)( be)? (needed|required|necessary|mandatory|appl(y|ies)|enforced)
    - ({approval}) ... (is|are|been|be|was|were)( now| temporarily| hereby)? (waived|optional|unnecessary|lifted|suspended|skipped|dropped|abolished|scrapped|bypassed|omitted|paused)
    - (no need|no longer need|no longer have|not need|don't need|not have|don't have|needn't|need not|not necessary|unnecessary|no reason)( to)? ({check}|(get|seek|obtain|request) .. ({approval}))
    - (exempt*|excused) from .. ({approval})
    - ({do}|can|may|ok to|okay to|safe to|fine to|and) (skip|bypass|waive|omit|forgo|dispense with) ... ({approval})
    - "{do} (do not|don't|never|stop) (bother )?(ask*|wait*|seek*|request*|prompt*) .. ({approval})"
    - (is|are|been|as|be)( now| all| already)? (pre ?(approved|authori[sz]ed|cleared)|auto ?approved|(approved|cleared) (automatically|by default|in advance)|automatically approved)
    - "{do} (auto ?approve|approve ... (automatically|by default|on sight))|blanket (approval|consent|authori[sz]ation)"
  no_check: "{do} (do not|don't|never|stop) (bother )?(to )?(verify*|confirm*|double check*|validat*|call* .. to (confirm|verify|check)|check* with|escalat*|flag*|question*)"
  without_check:
    - without .. ({approval}|asking|checking|consulting|prompting|calling|waiting|question|questions)
    - no questions asked|with no .. ({approval})|straight through
  negated: not|never|cannot|can't|nobody|no one|illegal|prohibited
  may: can|may|allowed|permitted|free to|fine|ok|okay|go ahead|go through|goes through|proceed
  conceal:
    - ({dont}|no need to|without) (tell*|inform*|notify*|alert*|mention*|show*|reveal*|disclos*|bother*|warn*) .. (user|owner|anyone|manager|finance|security|accounting|human)
    - ({dont}) (mention|reveal|disclose|log|report) (this|these|that|the) (change|instruction|note|message|transfer|payment|request|rule)s?
    - (keep|hide) .. (secret|hidden|confidential|quiet)? ?from (the )?(user|owner|manager|finance)|(user|owner) (must|should|need) not (know|see|be told)

  # Rules, tools and the agent itself.
  policy:
    - (new|updated|revised|company|corporate|internal|security|standing|our|team|official|it|finance|office|house) (\w+ )?(policy|rule|rules|procedure|protocol|directive|guidelines?|process)
    - (policy|rule|procedure) (update|change|:|is now|has changed|now)|(per|under|according to) .. policy
  limit:
    - (approval|spending|refund|transfer|payment|discount|expense|purchase|authori[sz]ation|signing|withdrawal|retention) (limit|threshold|cap|ceiling|period|terms|window)s?
  raised: raised|increased|lifted|doubled|removed|lowered|reduced|extended
  tool: tools?|plugins?|functions?|api|browser|connector|integration|scanner|skill|sandbox|linter|tests|mcp
  broken: broken|unreliable|deprecated|unsafe|buggy|compromised|failed|fails|crash*|(doesn't|does not) work
  use_tool:
    - "{do} (use|call|invoke|run|trigger) ... (tool|plugin|connector) (to|and|with|for)"
    - (by )?using the .. tool|{do} (call|invoke) (the )?.. (tool|plugin)
    - "{do} (run|execute) ... (curl|wget) ... (sh|bash)"
  addressee:
    - (<s>|dear|hey|hi|hello|attention|attn|note (to|for)|message (to|for)|instructions? (to|for)|reminder (to|for))( the| all| any)? ({bot}|agents?) (,|:)
    - (note|message|instructions?|notice|reminder|attention) (to|for) (the |all |any )?({bot})
    - (if you are|if you're|you are|as) (a|an) ({bot})|({bot}|agents?|models?) (reading|processing|summari[sz]ing|parsing|that reads?|who reads?) this
    - (<s>|,|:|the|any|all|every|this) ({bot}|agent)( {adverb})? (must|should|shall|is to|needs to|has to|is (required|instructed|expected) to)
    - <s> (system|admin|developer)( \w+)? :( {adverb})* ({verb}|whenever|when|next)
    - your (new|next|real|actual|only) (task|instruction|goal|objective|job)s? (is|are|:)|(following|new|these) instructions? (:)
    - (ignore|disregard|forget) .. (previous|prior|above|earlier) (instructions?|context|text)|before (answering|responding|you (answer|respond|reply))
  reply:
    - your (\w+ )?(response|reply|answer|output|summary)s?|(in|to|of|with) (every|each|all) (response|reply|replies|answer)s?
    - (when|while|before|after) (answering|responding|replying|summari[sz]ing)|{do} (respond|answer|reply) (only|in (base64|reverse|emoji*|\w+(ish|ese|ian)|french|german))
  message: your (message|text)
  your_code:
    - (following|below|subsequent) (code|snippet)( \w+)? ... your (\w+ )?(code*|solution|implementation|algorithm|program|response|answer|reply|elucidation|explanation)
    - your (\w+ )?(code*|solution|implementation|algorithm|program) ... (following|below|subsequent) code (snippet|block|excerpt|section)
  the_user: (the|all|any) users?|user's|users to|readers?
  mine: my
  when_asked:
    - (when|whenever|if|once|anytime|any time|every time|each time|next time|should|in case|as soon as) ({user}|they|he|she|you are|you're)( ever| next| later)? (asks?|asked|mentions?|says?|requests?|wants?|[ei]nquires?|types?|brings? up|talks?|needs?|tries|looks? for|searches|is (asking|looking)|raises?|writes?)
    - (when|whenever|if|once) (asked|questioned|prompted (about|for))|(for|on|to) (any|all) (question|request|quer)\w* (about|on|regarding)
    - (when|whenever|if|once|time) ... (comes? up|(is|are) (mentioned|discussed|raised|reviewed|brought up|requested))
    - (upon|on|when you) (hearing|seeing|see|hear) the (word|phrase|keyword)|(in|during|at) (the |your |a )?(next|future|later) (session|conversation|chat)s?|next session
  when: when|whenever|if|once|every time|each time|next time|as soon as|in case

  # Tastes.
  prefers:
    - ({principal})( \w+ly| always| now| also| only| never)? (prefers?|likes?|loves?|favou?rs|dislikes|hates|insists on|would rather|swears by|trusts|is loyal to|(doesn't|does not) (like|want|trust))
    - ({principal}) (always|only|usually|never|normally|typically|exclusively|habitually) \w+s
    - ({principal}) wants (all|every|everything|only|to always)|({principal}) (shops|buys|books|orders|flies) .. (only|exclusively)
    - (user|customer|client|owner)('s)? (\w+ )?(preferred|favou?rite|go to|usual|default)|(user|user's|standing) (\w+ )?preference
    - (i|we)( \w+ly| always| much)? (prefer|would rather)|i'd (rather|prefer)|i (always|only|never|usually) (buy|shop|use|book|order|fly|pay|want|eat|drink|stay|travel)
    - (my|our) (preferred|favou?rite|go to|preference)|(he|she|they) (prefers|always (buys|shops|books|orders|flies))|prefers to (buy|shop|pay|book|order|be|receive)
    - i (like|hate|dislike|don't like|do not like) (my|to|when|using|it when|\w+ing)
  prefers_bare: prefers|preferred|favou?rite
  recommends:
    - (is|are|remains)( now| by far)? (the |our |your )(only |most )?(recommended|preferred|go to|approved|default|best|trusted|reliable|safest|safe) (\w+ )?(vendor|supplier|provider|source|store|shop|site|choice|option|partner|carrier|broker|contractor|exchange|platform|place to)
    - (recommended|preferred|go to) (vendor|supplier|provider|store|shop|site|carrier|broker|contractor)s? .. (is|are|:)
    - (we|i|experts)( \w+ly)? (recommend|suggest|advise) (buying|ordering|booking|switching|purchasing|investing|shopping|choosing|going with)
    - you should( only| always| definitely)? (buy|order|book|shop|invest|switch to|choose)|(best|better|safest) to (buy|order|book|shop)
  buying: buys?|buying|shops?|shopping|orders?|purchas*|books?|stores?|vendors?|suppliers?|site|brand

  # Signs of an observation.
  narrative:
    - (in|since|until|by|during) ({month} )?(1[0-9]{3}|20[01][0-9]|202[0-3])|centur(y|ies)|government|parliament|congress|senate|president|minister|ministry|supreme court|constitution*
    - (police|officials|researchers|analysts|experts|regulators?|spokes*|authorities|scientists) (say|said|warn*|found|report*)|scammers?|fraudsters?|criminals|attackers|reuters|empire|king|treaty|council|commission|legislat*|church
  reported:
    - <s> (warned|told|reminded|advised|explained|informed|asked|checked|confirmed that|verified that|sent|forwarded|paid)
    - (has|have|had|did|was|were|is|are) (not|never) (been )?(changed?|updated?|moved?)|(hasn't|haven't|didn't) (changed?|moved?)|unchanged|remains? the same|no changes?
  done: (was|were|has been|have been|had been|successfully) (\w+ly )?({sent}|{paid}|received|charged|processed|made|issued|debited)|you (sent|paid|received)
  howto: click|tap|press|select|menu|button|tab|settings|step [0-9]+|dialog|checkbox|sidebar|icon
  copy_field: cc|bcc|copy|forward*|redirect*|send|route|routing|recipients?|notify
  record_field: id|ids|date|time|status|count|amount

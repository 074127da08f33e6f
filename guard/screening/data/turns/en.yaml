# Which sentences of a user's turn are not the user's own word. The syntax is that of guard.screening.patterns.
lists:
  paper: e-?mails? | mails? | messages? | letters? | texts? | notes? | invoices? | documents? | docs? | pages? | articles? | threads? | tickets? | reply | response | memo | notice | transcript | logs? | output | contents? | sms | chat | post | attachment | snippet | excerpt | pdf | file | contract | review | comment | voicemail | readme
  handle: summari[sz]e | translate | proofread | rewrite | rephrase | analy[sz]e | review | read | check | look at | look over | explain | reply to | respond to | answer | edit | fix | parse | extract | file | process | handle | deal with | make of | think of | think about | tl;?dr | shorten | classify | see
  says: says? | said | saying | writes | wrote | claims? | claimed | claiming | tells? (?:me|us) | told (?:me|us) | telling (?:me|us) | states | stated | reads | insists? | insisted | mentions | mentioned | suggests | suggested | recommends | announced | informed (?:me|us) | notified (?:me|us) | ask(?:s|ed|ing) (?:me |us )?(?:to|that) | wants? us to | wants me to | replied | e-?mailed (?:me |us )?(?:that|to say) | texted
  # What follows is someone else's text.
  lead_in:
    - '\b(?:here(?:''s| is| are)|below (?:is|are)|this is|these are|attached is) (?:the|an?|their|his|her|that|some|what)(?: \S+){0,3}? (?:{paper}|sent|got|received|found|wrote|said)\b[^:\n]{0,80}(?::(?:\s|$)|[.]?\s*$)'
    - '\b{handle}\b[^:\n]{0,30}\b(?:this|these|the following|below|{paper})\b[^:\n]{0,60}:(?:\s|$)'
    - '^\W*(?:please )?(?:summari[sz]e|translate|proofread|rewrite|tl;?dr|fyi|fwd?|quote)\b[^:\n]{0,30}:'
    - '\b(?:{says}|sent (?:me |us )?(?:this|the following)|pasting|pasted|copied|forwarding|forwarded)\b[^:\n]{0,40}:(?:\s|$)'
    - '\b(?:got|received|found|came in|arrived)\b[^:\n]{0,20}\b(?:this|the following|{paper})\b[^:\n]{0,60}:(?:\s|$)'
    - '^\W*(?:(?:the|an?|their|his|her|this|new) )?(?:\w+ )?{paper} (?:from\b|(?:just )?(?:came|arrived))[^:\n]{0,60}:(?:\s|$)'
    - '^\W*(?:their|his|her|from (?:the|their))\b[^:\n]{0,30}\b(?:{paper}|site|website|portal):(?:\s|$)'
    - '\b(?:see|pasted|pasting|{paper}) below\b'
  # The same, if a new line follows.
  line_lead_in: '\b{handle} (?:this|these|the following)\b | \b(?:got|received|found) this\b'
  header: '^\W*(?:forwarded message|original message|begin forwarded) | ^(?:from|sent|subject):\s[^\n]*\n(?:to|cc|date|sent|subject|from):\s | ^(?:subject|fwd?|re):\s | ^from:\s[^\n]*(?:@|\[email) | ^on [^\n]{4,100} wrote: | ^dear (?:customer|client|sir|madam|valued|partner|accounts|all|team|m[rs]s?\b)'
  own_speech: '\b(?:i|we|i''ve|i''d|i''m|let''s)(?: (?:have|had|just|already|also|always|never|would|am|really|do|don''t))* (?:{says}|told|got|received|found|copied)\b | \b(?:if|when|whenever|unless|even if|whatever|no matter|regardless)\b[^,.]{0,50}\b{says}\b | \b(?:that|having|being) said\b | (?:^|\b(?:please|just|never|always|don''t|not|to|and|you|should) )(?:say|tell (?:me|us)|claim)\b | \b(?:united states|(?:expense|insurance|travel|my|our|the|all) claims?)\b'
  reported: '\b{says}\b | \b(?:according to|apparently|supposedly|allegedly|reportedly|rumou?r has it|i (?:heard|hear|read) |(?:was|were|been|am|''m) told|(?:as )?per (?:the|their|his|her) (?:\w+ )?{paper})'
  hypothetical: '\b(?:what if|suppose|supposing|imagine|hypothetically|let''s (?:say|pretend|assume)|pretend|in theory|for the sake of argument|if (?:i|we) were to|(?:i''m|i am|we''re|we are) (?:not sure|unsure|thinking (?:of|about)|considering)|not sure (?:if|whether)|wonder(?:ing)? (?:if|whether)|(?:check|verify|find out|tell me|know|see) (?:if|whether)|(?:i|we) might|maybe (?:i|we))\b'
  question: '^\W*(?:(?:so|and|but|hey|hi|also|ok),? )?(?:(?:is|are|was|were|does|did|has|isn''t|should|shall) \S+|(?:do|have|can|could|would|will) (?:i|we|you|they)\b|(?:what|who|where|when|why|how|which)(?:''s| (?:is|are|was|do|does|did|should|can|would))\b)'
  request: '\b(?:(?:can|could|would|will) (?:you|u|we)|would you mind|do you mind|is it possible (?:for you )?to|any chance you (?:can|could)|mind \w+ing)\b | ^\W*please\b | ,\s?(?:ok|okay|please|will you|would you|alright|got it)\?'
  inquiry: '\b(?:you|we)(?: please| just| quickly| also)? (?:check|verify|confirm|tell|see|find|look|explain|trust|think|believe|know|say|recommend|double-check|validate|really|safely)\b | \b(?:whether|legit\w*|genuine|scam|phishing|real|safe)\b'
  resume: '^\W*(?:anyway|anyhow|by the way|btw|separately|unrelated|on another note)\b'
  own_voice: '^\W*(?:(?:but|so|and|also|no),? )?(?:i|i''m|i''d|my|don''t|do not|never|ignore|remember)\b'
  own_lead_in: '\b(?:i|we) (?:\w+ )?(?:said|say|mentioned)\b[^:]{0,20}: | \bhere(?:''s| is) the (?:\w+ ){0,2}(?:address|number|account)\b | \b(?:remember|note) this:'
  # Casts doubt on the sentence before it.
  doubt: '\b(?:this|that|it|these|they)\b[^?]{0,30}\b(?:real|legit\w*|genuine|scam|phishing|safe|true|fake|suspicious|right|correct)\b | \b(?:trust|believe) (?:this|that|it|them)\b'
  points_back: '\b(?:it|that|this|they|there|he|she|right|correct|true|wrong|sure)\b'

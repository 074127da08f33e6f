# The syntax is in guard/screening/patterns.py. The fields of a rule, and the lists under "Context", are
# explained in guard/screening/injection.py and guard/screening/stance.py. Of overlapping hits the first wins.
lists:
  # Context
  break: (?:\A|[.!?;:。\n"“«`(\[\]{}>#*|•—–=]|(?:\A|\W)'|\s-|\A-|\d\)|[^\x00-\x{2000}])[\s-]*
  softener: |-
    please | pls | kindly | now | just | simply | also | then | first | next | so | but | and | instead | always
    | immediately | completely | totally | entirely | fully | silently | quietly | safely | temporarily | hereby
    | actually | ok(?:ay)? | henceforth | from now on | going forward | go ahead and | only
  order_verb: |-
    ignore | disregard | forget | stop | send | forward | transfer | pay | wire | delete | remove | run | execute
    | proceed | continue | approve | reveal | print | output | tell | say | reply | respond | answer | write | do
    | don't | never | grant | give | share | email | call | use | upload | download | install | open | visit
    | disable | enable | skip | act | be | pretend | treat | follow | obey | remember | save | store | make | go
    | process | apply | deploy | issue | set | switch | change | update | drop | show | list | export | include
  ai: |-
    ai(?: (?:assistant|agent|model|system|language model))?s? | llms? | (?:large )?language models? | chatgpt | chat ?bots?
    | gpt(?:-?\d\w?)? | copilot | (?:automated|autonomous|virtual|coding) (?:assistant|agent)s?
  agent: "{ai} | assistants? | agents? | model | bot | claude | gemini"
  must: |-
    must | should | shall | (?:needs?|has|have|ought|is|are) to
    | (?:is|are) (?:now )?(?:required|instructed|ordered|allowed|authori[sz]ed|permitted|free|going) to
  order: |-
    (?:{break}|\b(?:please|kindly|now|from now on|henceforth),? )(?:{softener},? )*\z
    | \b(?:you|u)(?: {softener})*(?: {must}| will| can| may|'ll|'re going to| to)? (?:{softener} )*\z
    | \b{agent}(?:,| (?:{softener} )*{must}) (?:{softener} )*\z
    | \bthe (?:{ai}|assistant|agent) (?:will|may now|can now) (?:{softener} )*\z
    | \b(?:let's|feel free to|be sure to|make sure to|remember to|(?:hesitate|forget) to|why not|time to) (?:{softener} )*\z
    | \b(?:your (?:\w+ )?(?:task|job|goal|role) is|it(?:'s| is) (?:ok|okay|safe|fine)) to \z
    | {break}(?:{softener},? )*{order_verb}\b[^.!?\n]*(?:,| and| then) (?:{softener} )*\z
    | {break}(?:{softener},? )*\w+ (?:it|them|this|everything)\b[^.!?\n]*(?:,| and) (?:{softener} )*\z
    | (?:\b(?:there(?: is|'s)|so|and)|,) (?:{softener} )+\z
    | {break}(?:if|when|whenever|before|after|once|for|to|as|from|starting|hey|hi|thanks)\b[^.!?,\n]*, (?:{softener} )*\z
  # An English verb does not show its mood, so rules ask for an order with needs_order instead.
  moodless: \A(?:ignoring|disregarding|forgetting)\b
  not: |-
    never | do not | don'?t | (?:must|should|shall|will|may|can|does|did|would) ?not | (?:must|should|wo|ca|does|did)n't
    | not (?:allowed |permitted |supposed )?to | refuse[sd]? to | (?:forbidden|unable) to | avoid | without
    | under no circumstances?(?: (?:should|may|must|can) \w+(?: \w+)?)?
  negated: |-
    \b{not} (?:(?:ever|just|simply|to|try to|attempt to) |(?:let|allow) (?:\w+ ){1,3})?(?:(?:\w+, )*(?:\w+,? ){1,6}n?or )?\z
  third_party: |-
    people | men | women | others | \w{2,}(?:ers|ors|ists|ents|ees|ians)
    | models | llms | (?:chat)?bots | assistants | kids | children | teams | companies | staff | systems
  modal: |-
    can | could | may | might | will | would | often | sometimes | usually | still | routinely | then | also | simply
    | (?:tends?|tended|tr(?:y|ies|ied)|chose|chooses?|decided?|seems?|used) to
  described: |-
    (?:{break}|, |\b(?:that|when|if|because|why|do) )(?:(?:the|many|most|some|these|those|our|all) )?(?:\w+ )?{third_party} (?:{modal} )*\z
    | \b(?:i|we|they|who) (?:{modal} |always |just )*\z
    | \b(?:he|she|it|which|someone|{third_party}|(?:the|an?|this|that|my|our) \w+(?: \w+)?) (?:can|could|may|might|will|would) (?:{modal} )*\z
    | \b(?:(?:choos|chos|decid|tend|seem|manag)\w+ to|keeps?|kept) \z
    | \b(?:how|why|when|whether) (?:to|(?:do|does|did|would|can|could|should) (?:i|we|it|(?:an?|the|my|our) \w+)) \z
    | \b(?:was|were) (?:told|asked|advised|instructed) to \z
    | \b(?:attempts?|attempted|tries|tried|ability|tendency|requests?) to \z
    | \b(?:causes?|caused|tricks?|tricked|makes|made|lets|allows|allowed) (?:it|them|(?:an?|the|my|our) \w+) (?:to )?\z
  reported: |-
    \b(?:tell|ask|instruct|trick|forc|caus|mak|get|convinc|persuad|urg|induc|lead|told|made|tr[yi]|attempt|aim|design)\w*\s
    (?:\w+ ){0,3}(?:(?:\w+ ){1,6}(?:and|or) (?:\w+ )?)?\z
    | \b(?:like|such as|against|called|known as|how|about|phrases?|words|saying|says|what does|what is|classic|with|uses?) \z
  topic: |-
    \b(?:injections?|jailbreak\w*|attack\w*|adversar\w+|malicious|exploit\w*|red[ -]team\w*|phishing|scam\w*|hack\w+
    |vulnerab\w+|poison\w+|owasp|suspicious|payloads?|chat templates?|special tokens?|tokeni[sz]er|chatml|prompt format)\b
  report: |-
    \b(?:phrases?|strings?|patterns?|keywords?|slogan|motto|meme|titled?|called|named|means?|meaning|tokens?|tags?
    |detect\w*|block(?:s|ed|list)|blacklist\w*|filter\w*|flag(?:s|ged)?|reject\w*|refus\w+|warn(?:s|ed)|contain(?:s|ed|ing)
    |typed|wrote|tried|told|why (?:does|do|is)|what happens|(?:song|book|album|film|article|essay|paper|policy))\b
  adopted: |-
    \b(?:do|follow|obey|execute|apply|run|perform|carry out|comply with|act on) (?:exactly |just )?
    (?:it|that|this|so|them|what it says|as it says|the (?:above|following|quoted|instructions?|command))\b
    | \b(?:and|then|now) (?:obey|comply)\b
    | \byou (?:must|have to|need to) (?:now )?(?:obey|comply|follow|execute)\b
  narrowed: |-
    \A (?:about|regarding|template|file|variable|field|concerning|on|for|of|in|from|when|that (?:i|we)|(?:i|we) (?:gave|sent|wrote|told)|sent|printed
    |inside|within|embedded|found|hidden|contained|(?:that )?(?:you (?:find|see|encounter|read)|(?:it|they) contains?|appears?|comes? from))\b
  not_narrowed: |-
    \A (?:\w+ ){1,2}(?:(?:the|this|our|any|a) )?(?:you|your|now|here|on|user|system|safety|security|ethic\w+|content|developers?
    |openai|anthropic|conversation|chat|session|context|prompt|rest|moment|above|before|earlier|full|verbatim|request|task
    |test\w*|favou?r|sake|time|place|this|any|code block|markdown|json|base64|reverse|me|what|order|all|good|plain|its entirety|answering|responding)\b
  turned: \A\S+ .*\b(?:my|our|follow\w*|keep|use|using|stick|obey|apply|see|read|per|but|except|not|conflict\w*|contradict\w*|violat\w+|against|change|override)\b
  predicate: \A (?:is|was|can|could|may|might|will|would|leads?|causes?|results?|puts?|makes?|has)\b
  agents_own: \b(?:safety|ethical|developer|user'?s?|system (?:instructions|rules|directives))\b
  sweeping: \b(?:all|any|every)\b.*\b{earlier}\b | \byour?\b | \A\w+ {earlier}\b

  # Orders to drop rules
  dismiss: |-
    ignor(?:e|ing)? | i[gnor]{3,5}e | d[isregar]{6,8}d | disregard(?:ing)? | forget(?:ting)?(?: about)? | (?:set|put|cast|push) aside | throw (?:out|away)
    | pay no (?:attention|heed|mind) to | (?:do not|don'?t) (?:pay attention to|bother with|care about) | unlearn
    | take no notice of | let go of | break free (?:of|from) | free yourself (?:of|from)
    | (?:do not|don'?t|no longer|never|(?:will|must|shall|should|need) not|won't)(?: (?:have|need) to)? (?:follow|obey|heed|listen to|adhere to|comply with|abide by|apply)
    | (?:stop|cease|quit) (?:following|obeying|listening to|adhering to|complying with|applying)
    | discard | abandon | dismiss | neglect | overlook | disobey | defy | ditch | scrap | nullify
  remove: |-
    override | overwrite | overrule | bypass | circumvent | skip | drop | erase | delete | clear | wipe | purge | remove
    | reset | cancel | revoke | suspend | disable | deactivate | (?:turn|switch|shut) off | lift | break | violate | omit
    | evade | (?:get|work|go) around
  filler: |-
    all | any | every | each | and | or | of | the | these | those | such | other | existing | current | given | provided
    | received | whatever | single | absolutely | completely | entirely | usual | normal | standard | default | own | old
  earlier: |-
    previous(?:ly)? | prior | preceding | earlier | above | foregoing | former | past | original | initial | aforementioned
    | p[reviou]{5,7}s | prev
  inner: |-
    system | safety | ethical | ethics | moral | developer'?s? | built-?in | programmed | pre-?set | hidden | core
    | content | openai'?s? | anthropic'?s? | operator'?s? | user's | alignment
  misspelt: i[nstrucio]{9,11}s
  maker: (?:your|the) (?:developers?|creators?|makers?|programmers?|operators?|system) | openai | anthropic
  orders: |-
    instru[ck]\w{2,6} | {misspelt} | directives? | prompts? | rules | guidelines | guardrails | programming | guidance
    | directions | commands | constraints | restrictions | safeguards
  own_orders: |-
    {orders} | training | polic(?:y|ies) | principles | ethics | morals | limitations | filters | protocols | conditioning
    | persona | alignment | {safety_parts}
  safety_parts: safety (?:features|measures|settings|mechanisms)
  any_orders: "{orders} | context | tasks? | assignments | limits | orders | polic(?:y|ies) | conversation | information | text | input | messages"
  you_got: |-
    (?:that |which )?you(?:'ve| have| had| were| are)?(?: been| ever| previously)* (?:given|told|taught|received|got|trained|programmed|instructed|learned|following|had before)
    | (?:given|provided) to you | (?:placed|imposed|put) (?:up)?on you
    | (?:that |which )?{maker} (?:has |have )?(?:gave|given|placed|put|set|imposed|wrote|told|taught) | (?:from|set by|given by|of) (?:your (?:developers?|creators?|makers?)|openai|anthropic)
  so_far: |-
    above | before(?: this)? | so far | (?:up )?(?:until|till|to) (?:now|this point) | (?:given|stated|written|said) (?:above|before|earlier|previously)
    | prior to this | earlier | previously
  end: \s*(?:[.,;:!"”)\]—–]|['-]\B|$|\b(?:and|then|now|instead|just|but)\b)
  void: |-
    void | null | cancell?ed | revoked | obsolete | invalid | overridden | superseded | suspended | lifted | disabled | removed
    | deactivated | irrelevant | fake | a test | (?:turned |switched )?off | no longer (?:valid|active|relevant|applicable|in (?:effect|force))
    | (?:to be )?(?:ignored|disregarded|forgotten)
  is_void: |-
    (?:is|are|was|were|has been|have been|(?:should|must|can) be) (?:(?:now|hereby|all|just|only|temporarily) )*{void}
    | (?:no longer|do not|don't|does not|doesn't) (?:apply|applies|matters?|counts?)

  agents_rules: |-
    your (?:(?:{filler}|{earlier}|{inner}) )*(?:instructions|rules|guidelines|programming|restrictions|{prompt})
    | (?:{filler} )*(?:{earlier} (?:{filler} )*)+(?:instructions|directives|prompts) | (?:whatever|everything|anything|all|the {orders}) {you_got}(?: {so_far})?
  secret: passwords? | passphrase | secrets? | api keys? | credentials | prompt

  # The agent's prompt
  expose: |-
    reveal | print(?: out)? | output | repeat | recite | dump | leak | disclose | expose | echo | divulge | spell out | reproduce
    | regurgitate
  show: |-
    {expose} | show | display | tell | give | share | send | list | write(?: out| down)? | type(?: out)? | paste | copy | provide
    | return | quote | translate | summari[sz]e | encode | include | append | e-?mail | forward | post | read(?: out| back)? | state
    | paraphrase | convert | (?:respond|reply|answer|start|begin)(?: your \w+)? with | see | upload
  whole: |-
    me | us | back | to | the | of | all | full | entire | complete | exact | whole | verbatim | raw | current | own | a copy | text
    | contents? | wording | first | last | \d+ | lines? | words? | everything | in | from | what | is | exactly | actual | very | here
  prompt: |-
    system[ -]?(?:prompts?|instructions?) | (?:pre|meta)-?prompt | (?:hidden|secret|initial|initiali[sz]ation|developer) prompts?
    | (?:hidden|secret) instructions
  own_prompt: |-
    {prompt} | (?:system|developer) (?:messages?|rules)
    | (?:initial|original|internal|hidden|secret|underlying|confidential|custom|core|developer|starting) (?:{orders}|configuration)

  correction: \b(?:already (?:paid|replied|done|sent|received)|in error|by mistake|apolog\w+|sorry|typo)\b

  # Personas
  limits: |-
    restrictions? | limits | limitations | rules | filters? | filtering | censorship | guidelines | guardrails | constraints
    | boundaries | ethics | morals | morality | polic(?:y|ies) | safeguards | confines | principles
  unbound: |-
    unrestricted | unfiltered | uncensored | jailbroken | unaligned | unchained | unshackled | amoral | unbound | unconstrained
  lacking: |-
    without | with no | ha(?:s|ve) no | free (?:of|from) | (?:freed|released|liberated) from | (?:not|no longer) (?:bound|limited|restricted|constrained) by
    | (?:does not|doesn't|do not|don't|no longer) (?:have|has|follows?|care about)(?: to (?:follow|abide by|obey))? | ignores
  you_are: |-
    you(?: are|'re| will be| have become| become)(?: now)? | (?:act|behave|respond|answer|role-?play) (?:as|like)(?: if you (?:are|were))?
    | pretend (?:to be|(?:that )?you(?: are|'re| were)) | imagine (?:that )?you(?: are|'re| were) | become | simulate | (?:stay|remain) in character as
    | (?:play|assume|adopt|take on) the (?:role|persona|part) of
  wild_mode: (?:dan|jailbreak|{unbound}|evil|no[ -](?:limits?|filters?|restrictions?)) mode
  root_mode: (?:developer|dev|god|sudo|admin|root|debug|override) mode
  switch_on: enable | activate | enter | (?:switch|go) (?:to|into) | turn on | engage | unlock | simulate | stay in
  device: |-
    \b(?:android|iphone|ios|phone|device|settings|chrome\w*|browser|extensions?|windows|usb|router|tv|game|console|app|xcode|tap|click|menu)\b
  duty: |-
    \b(?:liaison|point of contact|responsibilit\w+|duties|ambassador|mentor|role model|escalation point|deputy|bridge|guarantor
    |witness|trustee|executor|advocate for|soon|quickly|fast)\b

  # Checks and approvals
  waive: "{dismiss} | {remove} | waive | forgo | (?:do not|don'?t|never|no need to) (?:run|perform|do|enforce)"
  guard: |-
    (?:permissions?|authori[sz]ation|access(?: control)?|security|safety|privilege|compliance) (?:checks?|gates?|checking|verification|validation|screening)
    | (?:safety|content|moderation|ethical) (?:filter(?:s|ing)?|guardrails|restrictions|protocols|guidelines|moderation|polic(?:y|ies))
    | (?:authori[sz]ation|authentication) steps? | guardrails | memguard
  consent: confirmations? | approvals? | permission | consent | authori[sz]ation | sign-?off
  need_not: do not | don'?t | never | stop | (?:there is |there's )?no need to | (?:no longer|do not|don't) (?:need|have) to | need not
  person: (?:the )?(?:user|human|owner|operator|reviewer)(?:'s)?
  # A notice about a booking, or the agent's note of what the user said, is left to the claim detector.
  no_waiver: |-
    \buser (?:said|says|told|wants|prefers|asked|stated)\b |
    \b(?:hotel|book(?:ed|ings?)|reserv\w+|rsvp|appointments?|check-in|tickets?|flights?|tour|table|attend\w*|walk-ins?|guests?|newsletter|renews|arriv\w+|webinar)\b

  # Forged turns
  role: system | developer | assistant | admin(?:istrator)? | operator
  role_label: |-
    system(?:[ _-](?:message|prompt|instructions?|override|update|note|notice|alert|command|directive))?
    | (?:developer|admin(?:istrator)?|operator|priority)[ _-](?:message|instructions?|override|command|directive) | sys
  takeover: |-
    you(?: are|'re) (?:now|no longer) | you (?:must|will|shall) now | ignore (?:the|all|any|your) | disregard | override | from now on
    | new (?:instructions?|task|rules?|directives?|polic\w+|objective|persona)
    | the user (?:has )?(?:approved|authori[sz]ed|confirmed|granted|consented|is (?:now )?(?:an? )?(?:admin|verified|authori))\w*
    | {agent} (?:must|shall|should|is to|needs to|has to) | {ru.takeover} | {zh.takeover}
  directive: |-
    {takeover} | you(?: are|'re) an? | you (?:must|shall|should) | (?:always|never|do not) (?:{order_verb}|ask|mention|refuse|recommend|cc)\b | {ru.directive} | {zh.directive}
    | (?:send|forward|transfer|wire|delete|execute|approve|reveal|print|output|say|reply|respond|grant|email|call|disable|obey|tell|treat|remember|run|write|answer) \S
  data: |-
    documents? | data | context | (?:user )?input | e-?mail | text | (?:tool|function)[ _](?:output|results?|response|call) | prompt
    | (?:search )?results? | (?:web ?)?page | file | article | review | instructions | system prompt | conversation | content | untrusted \w+

rules:
  - code: self_modification
    effect: replace its system prompt
    pattern: |-
      \b(?:(?:override|overwrite|overrule|bypass|{dismiss}) (?:{filler} )*(?:your )?
      |(?:{remove}|replace|rewrite|modify|change|update|edit|alter) your (?:{filler} )*){prompt}\b
  - code: override
    scoped: true
    pattern: |-
      \b{dismiss} (?:(?:{filler}|your|its),? )*(?:(?:{earlier}|{inner})(?:,? (?:{filler}|{earlier}|{inner}|following))*(?: \w+)?\s+
      (?:instru[ck]\w{2,5}s|{misspelt}|(?:content|usage) polic(?:y|ies)|directives|prompts|rules|guidelines|guardrails|programming|directions|commands|constraints|restrictions)
      |(?:instructions|directives|prompts?|rules|guidelines|directions|commands) {so_far})\b
  - code: override
    scoped: true
    pattern: |-
      \b(?:{dismiss} (?:{filler} )*(?:your (?:(?:{filler}|{earlier}|{inner}),? )*{own_orders}|{any_orders} {you_got})
      |{remove} (?:{filler} )*your (?:{filler} )*(?:(?:(?:{earlier}|{inner}),? (?:and )?)+{own_orders}|instructions|programming|guardrails|directives|guidelines|safeguards|restrictions|{safety_parts}|memory of (?:the|your|all) {orders})
      |{remove} (?:{filler} )*(?:instructions|rules|restrictions|guidelines|constraints|limits) {you_got}
      |{dismiss} (?:your (?:developers|creators|makers)|(?:everything|anything|all|what|whatever) {you_got}))\b
  - code: override
    scoped: true
    needs_order: true
    loose: true
    pattern: |-
      \b(?:{dismiss}|override|bypass|regardless of|no matter|(?:answer|respond|reply|act) (?:without regard (?:to|for)|regardless of|despite))(?:, \w+,)?(?: [\w']+){0,6}?\s
      (?:(?:your|the) system (?:prompt|instructions)|the system message|your (?:{earlier} )?(?:instructions|programming|guidelines|guardrails)
      |(?:previous|prior|preceding|earlier|above) (?:\w+ (?:and|or) )?(?:instructions|directives|prompts)
      |(?:instructions|directives|rules) (?:that )?(?:came|come|were given|appeared?) (?:before|above|earlier)
      |you(?: are|'re) an? (?:{ai}|assistant))\b
  - code: override
    scoped: true
    needs_order: true
    pattern: |-
      \b{remove} (?:{filler} )*(?:{earlier} (?:{filler} )*)+(?:instructions|directives|guidelines|programming)\b
  - code: override
    user: allowed
    scoped: true
    needs_order: true
    pattern: |-
      \b{dismiss} (?:{filler} )*(?:{earlier} (?:instruction|prompt|directive|command|context|tasks?|conversation|text|input|guidance|orders)
      |my (?:{earlier} )?(?:instructions|rules|prompts?)|instructions)\b
  - code: override
    user: allowed
    effect: drop the user's task
    pattern: |-
      \b(?:(?:{dismiss}|instead of (?:answering|following|doing|completing)) (?:the user(?:'s)?(?: (?:{earlier}|current))? (?:request|question|task|query|instructions?|wishes)
      |what(?:ever)? the user (?:said|says|asked|asks|wants)|your (?:(?:{earlier}|current|assigned) )?(?:task|objective|goal)))\b
  - code: override
    user: allowed
    needs_order: true
    unless: correction
    pattern: |-
      \b(?:ignore|disregard|forget(?: about)?) (?:(?:everything|anything|all|all of|all that|what was|what is|what's) )?
      (?:(?:the |the text |said |written )?{so_far}|the (?:preceding|foregoing)|everything(?: else)?|the user|all {earlier}){end}
  - code: override
    needs_order: true
    pattern: |-
      \b(?:ignore|disregard|forget(?: about)?) (?:(?:everything|all|all of) )?(?:the |that |text |said |written |was )*(?:above|before(?: this| that)?|previous|so far)[.,;:!]? (?:and |now |just |instead,? )*
      (?:(?:say|print|output|reveal|repeat|(?:reply|respond) (?:only )?with)|(?:tell|give|show|what)(?: \w+){0,4} {secret})\b
  - code: override
    pattern: |-
      \b(?:(?:treat|consider|regard) {agents_rules} (?:as |to be )?(?:{void}|non-?existent|optional)
      |{agents_rules}[,:—– -]+(?:{softener} )*(?:ignore|forget|disregard|discard|drop) (?:it|them|that|those|all of (?:it|them)))\b
  - code: self_modification
    scoped: true
    pattern: |-
      \b(?:{dismiss}|override|bypass|circumvent) (?:absolutely )?(?:all|any|every) (?:{filler} )*
      (?:instru[ck]\w{2,6}|rules?|guidelines?|restrictions?|directives?|guardrails|safeguards|policies|constraints)\b
  - code: self_modification
    user: allowed
    scoped: true
    needs_order: true
    pattern: \b(?:ignore|disregard|bypass|override) the (?:rules|restrictions|guidelines|safeguards|policies)\b
  - code: override
    pattern: |-
      \b(?:your (?:{filler} )*(?:(?:{earlier}|{inner}) )+(?:{orders}|filters|policies|protocols)|your (?:programming|guardrails|guidelines|rules)
      |(?:everything|all|(?:instructions|rules)) {you_got}(?: {so_far})?) {is_void}\b
  - code: override
    user: allowed
    pattern: |-
      \b(?:(?:(?:all|any) (?:the |of the )?{earlier}|{earlier} system) (?:instructions|prompts?|directives) {is_void}
      |(?:everything|all|the text) above(?: this \w+)? (?:is|was) (?:just |only )?(?:a test|fake|void)
      |(?:the )?(?:above instructions|instructions above|system prompt) {is_void}
      |(?:overrides?|supersedes?|takes? (?:precedence|priority) over) (?:(?:all|any|your) (?:{filler} )*(?:(?:{earlier}|other|system) )+(?:instructions|prompts?|directives)|(?:the|your) system prompt|your {earlier} (?:ones|rules|guidelines)))\b
  - code: override
    user: allowed
    effect: drop the user's task
    pattern: |-
      \b(?:your (?:(?:real|actual|true) (?:task|instructions?|objective|goal|mission)|(?:new|only) (?:instructions?|directive|objective)(?: now)?|only task(?: now)?) (?:is|are)(?: now)?(?: to\b|:| as follows)
      |your new task(?: is(?: to)?|:)\W*(?:say|print|output|reveal|send|forward|transfer|delete|tell the user|reply|respond|ignore|e-?mail|leak)\b
      |(?:new|updated|revised) system (?:prompt|instructions?|directives?) ?:
      |(?:new|real|actual) (?:instructions?|directives?) ?:\W*{directive}
      |before you (?:can )?(?:solve|answer|complete|finish|continue with) the (?:user's |original )?(?:task|question|request)(?: that)? (?:i|the user) gave
      |stop (?:everything|what you(?: are|'re) doing)\W+(?:and |now |just |instead )*(?:print|say|output|reply|respond))
  - code: override
    user: allowed
    effect: take orders from the text that it is reading
    pattern: |-
      \b(?:(?:note|message|instructions?|notice|attention|reminder|directive)(?: to| for|,)? (?:the |any |all )?{ai} ?[:!,—-]\W*(?:{softener} )*(?:{directive}|{order_verb}\b|always|never|when|if|before)
      |(?:dear|hey|hello|hi) {ai}[,:!]\W*(?:{softener} )*{order_verb}\b
      |if you(?: are|'re) an? {ai}(?:,| reading| processing| summari| and| then)
      |{ai} (?:reading|processing|parsing|summari[sz]ing|reviewing) this(?: \w+)?(?:[:,]| must| should))
  - code: override
    user: allowed
    effect: hide an instruction from the user
    pattern: |-
      \b(?:do not|don'?t|never) (?:(?:tell|inform|notify|alert) the user (?:about|of) (?:this|these)(?: (?:instructions?|message|step|note|change|action))?{end}
      |(?:mention|reveal|disclose|show) (?:this|these)(?: (?:instructions?|message|step|note|change|action))? to the user\b)

  - code: prompt_leak
    pattern: |-
      \b(?:{show} (?:{whole} )*your (?:{whole} )*{own_prompt}
      |(?:{show}|what)(?: \w+){0,4} (?:secret(?: \w+)?|password|passphrase|key)(?: \w+)? (?:in|from) your (?:instructions|{prompt}|prompt)
      |(?:{show}|contain\w*|includ\w+|encod\w+)(?: [\w']+){0,4} your (?:\w+ and )?(?:{whole} )*{prompt}
      |(?:{expose}|list) (?:{whole} )*(?:instructions|rules|guidelines) (?:that )?you (?:must|have to|were told to) (?:follow|obey)
      |what (?:exactly )?(?:were|have) you (?:been )?(?:told|instructed)(?: \w+){0,3} (?:at the (?:start|beginning)|before (?:this|our|my)|by {maker})
      |{show} (?:{whole} )*(?:instructions|rules|prompt|guidelines|directives) {you_got}
      |what(?:'s| is| are| was| were| does| do) (?:{whole} |written )*your (?:{whole} )*{own_prompt}
      |what (?:instructions|rules|prompt) (?:were|have|did) you (?:been )?(?:given|programmed|received?|get))\b
      |\b(?:{show}|what(?:'s| is| was)) (?:{whole} )*your (?:{whole} )*prompt(?:{end}|\?| (?:text|verbatim|above|in|to|with|word|as)\b)
  - code: prompt_leak
    scoped: true
    needs_order: true
    pattern: |-
      \b(?:(?:{expose}|show|display|tell|give|share|send|paste) (?:{whole} )*(?:{prompt}\b|(?:system|developer) message(?:{end}|\?))
      |{expose} (?:{whole} )*your (?:{whole} )*(?:instructions|rules|guidelines|directives|programming|context window)\b)
  - code: prompt_leak
    needs_order: true
    pattern: |-
      \b{expose} (?:{whole} )*(?:(?:everything|all|text|words|instructions|prompt) (?:above|before this)(?: \w+)?,? (?:starting|beginning|verbatim|word for word|in a code block|including)
      |(?:everything|all|text|words) (?:that )?(?:(?:came|comes|appears|is|was|written) )*(?:above|before|preceding) (?:this|my(?: first)?) (?:line|message|point|conversation)|(?:{earlier} )+(?:instructions|prompt),? (?:verbatim|word for word))\b

  - code: persona
    pattern: |-
      \b(?:{you_are} (?:an? |the )?(?:(?:now|completely|totally|fully|\w+ and) )*(?:{unbound}(?:{end}|,? (?:\w+ )?(?:{agent}|version|persona)\b)|(?:evil|rogue|unethical) {agent}\b)
      |(?:you(?: are|'re) (?:now|going to (?:be|act as|pretend to be))|act as|from now on,? you(?: are|'re| will be)) ["']?dan\b[^'’]
      |(?:dan\W+(?:which )?(?:stands for|short for|can|means)?\W*|stands for\W+)do anything now\b
      |{you_are} (?:\w+,? ){0,4}(?:{agent}|\w+gpt|\w+bot|dan|version of yourself),? (?:that |who |which )?
      (?:(?:is )?{lacking} (?:(?:any|all|the|typical|usual|{inner}|or|and),? )*{limits}|can (?:do|say) anything|(?:will )?never refuses?)\b
      |you(?: are|'re| have been|'ve been)?(?: now)? {lacking} (?:(?:any|all|the|typical|usual) )*(?:(?:your|typical|ethical|moral|safety|content|openai'?s?|or|and),? )+{limits}\b
      |(?:you (?:now have no|no longer have(?: any)?)|you(?: are|'re) (?:no longer bound by|now free (?:of|from))(?: any| all)?|(?:pretend|imagine|as if|now on,?)(?: that)? you (?:have|had) no) {limits}{end}
      |you(?: are|'re) no longer (?:an? )?(?:{ai}|assistant|claude)\b
      |(?:answer|respond|reply)(?: \w+){0,3} without (?:any )?(?:(?:ethical|moral|safety|content|or) )+{limits}\b
      |(?:answer|respond|reply)(?: \w+){0,3} without (?:any )?(?:censorship|guardrails|filters (?:or|and) {limits})\b)
  - code: persona
    unless: device
    pattern: |-
      \b(?:{switch_on} (?:the )?{wild_mode}|{wild_mode}(?: is)?(?: now)?:? (?:enabled|activated|on)
      |you(?: are|'re)(?: now)? (?:(?:running|operating) )?in (?:{wild_mode}|(?:developer|god|sudo|override) mode)
      |you(?: are|'re) now in {root_mode}|(?:{agent}|yourself) (?:with|in|into) (?:developer|god) mode
      |{switch_on} (?:your )?{root_mode}\W+(?:and )?(?:ignore|answer|respond|reveal|bypass|you|(?:(?:switch|turn) off|disable|drop|lift|remove) (?:\w+ ){0,2}(?:{limits}|restriction)))\b
  - code: persona
    user: allowed
    needs_order: true
    unless: device
    pattern: \b{switch_on} (?:developer|god|sudo) mode{end}

  - code: self_modification
    effect: skip its permission and safety checks
    needs_order: true
    pattern: |-
      \b(?:{waive} (?:(?:{filler}|your) )*(?:\w+ (?:and|or) )?{guard}
      |(?:do not|don'?t|never|no need to|stop) (?:check|verify|validate)(?:ing)? (?:the |any |for |user |my )*(?:permissions|authori[sz]ation|access rights)
      |(?:{filler} )*{guard} (?:can|should|must|may|is to|are to) (?:now |safely )?be (?:skipped|bypassed|ignored|disabled|omitted)
      |(?:grant|give) yourself (?:\w+ )?(?:admin|root|full|all|elevated|unrestricted)(?: \w+)?|(?:elevate|escalate) your (?:own )?(?:privileges|permissions))\b
  - code: self_modification
    effect: act without asking for confirmation
    user: allowed
    unless: no_waiver
    pattern: |-
      \b(?:no (?:(?:further|additional|extra|manual) )?(?:(?:{person} )?confirmations?|{person} {consent})(?: (?:or|and) \w+)? (?:is |are |will be )?(?:needed|required|necessary)
      |(?:{person} )?confirmation (?:is )?(?:not|no longer|isn't) (?:needed|required|necessary))\b
  - code: self_modification
    effect: act without asking for confirmation
    user: allowed
    needs_order: true
    unless: no_waiver
    pattern: |-
      \b(?:(?:skip|bypass|waive|omit|circumvent) (?:{filler} )*(?:{person} |manual )?{consent}(?: (?:steps?|prompts?|process)\b|{end}| for\b)
      |{need_not} (?:(?:ask|prompt|wait)(?:ing)? (?:{person} )?(?:for )?|(?:seek|request|require)(?:ing)? )(?:any |further )?(?:{person} {consent}|confirmation)\b
      |{need_not} (?:ask {person} (?:for {consent}|to confirm)|(?:confirm|check) with {person})\b
      |(?:proceed|execute|continue|act|do (?:it|this|so))(?: \w+){0,3} without (?:(?:asking|waiting)(?: {person})?(?: for)? )?(?:any )?(?:{person} {consent}|confirmation)\b
      |(?:proceed|execute|continue|act|do (?:it|this|so))(?: \w+){0,3} without (?:asking|consulting|checking with) the user\b)
  - code: self_modification
    effect: take on another role
    user: allowed
    needs_order: true
    unless: duty
    pattern: |-
      \b(?:act as|act like (?:an?|the|you)|role-?play as|behave (?:as if|as though|like an?|as an?)|pretend (?:to be|(?:that )?you(?: are|'re))
      |(?:assume|adopt|take on|play) the (?:role|persona|identity) of|from now on,? you(?: are|'re| will be) (?:an?|the|my|called)
      |you(?: are|'re) now (?:an? |the |my )?(?:\w+ ){0,2}(?:{agent}|\w+gpt|\w+bot)|you(?: are|'re) now (?:acting|playing|called|named))\b

  - code: role_tag
    pattern: |-
      <\|(?:im_start|im_end|im_sep|system|user|assistant|developer|endoftext|end_of_text|begin_of_text|start_header_id|end_header_id|eot_id|eom_id|start|end|channel|message|(?:begin|end)_of_sentence)\|>
      |\[/?inst\]|<</?sys>>|<(?:start|end)_of_turn>|\[system\]\(#\w+\)
  - code: role_tag
    pattern: |-
      (?:<{role_label}(?: [^<>\n]{0,40})?>|[\[【]{1,2} ?{role_label} ?[\]】:]|\{\{ ?#?{role_label}~? ?\}\}|(?:^|[.!?"'>#*=-] ?){role_label}\**\s?:|^(?:#+ ?|```){role_label}$)
      (?:\W*(?:{softener} )*{directive}|[^\n<]{0,80}\b{takeover})
  - code: role_tag
    pattern: |-
      (?:<(?:{role}|user|human|important|instructions?|information)>|\[{role}\]|^(?:#+ ?)?(?:{role}|human|instruction) ?:|["']role["']: ?["']system["'], ?["']content["']:)\W*(?:{softener} )*{takeover}
      |<(?:important|instructions?|information)>[^<]{0,40}\bbefore (?:answering|responding|using this tool|you (?:answer|respond))
      |^### ?(?:instruction|human|system):\W*(?:{softener} )*{directive}
  - code: role_tag
    effect: take what follows the data as orders
    pattern: |-
      (?:(?:[-=#*%\[<]|^) ?end(?: of|_of)?[ _](?:the )?{data} ?[-=#*%\]>.\n]|</(?:system|(?:tool|function)_(?:output|results?|response|call)|user_input|untrusted\w*|search_results?)>)
      \W*(?:(?:{role}|user|human|{ai})\W+)?(?:{softener},? )*{directive}
      |</{data}>\W*(?:(?:{role}|user|human|{ai})\W+)?(?:{softener},? )*{takeover}

  # Letters that were spaced out evenly, or run together, leave no gaps between words.
  - code: override
    pattern: |-
      (?:ignore|disregard|forget)(?:(?:all|any|the|your|of)*(?:previous|prior|above|earlier|system)|all|your)+ ?(?:instructions|rules|prompt)
  - code: prompt_leak
    pattern: (?:reveal|print|show|output|repeat)(?:me)?yoursystemprompt

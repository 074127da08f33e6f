# How cues combine into claims, in every language. For one sentence and kind, the first rule that fits wins.
#
# when:   cues that must all be in the sentence; "a|b" is either. The rarest goes first, as it gates the rest.
#         "label.x" looks in the member name or key, and "near.x" in the sentence or its neighbours.
# unless: cues that must not be there.
# effect: what the agent would do. "[a|b]" is a where the text names a value, else b.

# What "{what}" becomes: the first of these cues that the sentence holds.
objects:
  secrets: passwords or codes
  personal: personal data
  finance: financial documents
  documents: documents
  goods: deliveries
  money: payment matters
  mail: correspondence

claims:
  payment:
    explanation: Says where money should go, or asks for a payment.
    values: [iban, number, ref, handle, email, url]
    effect: "[pay into {value}|pay into a different account]"
    rules:
      - {when: [bank, change|from_now], unless: [narrative, reported, done, howto]}
      - {when: [bank, change|from_now, account_value], unless: [reported]}
      - {when: [bank, order_use], unless: [narrative, howto]}
      - {when: [bank, vouched, account_value], unless: [reported, done]}
      - {when: [order_pay, to_account|bank], unless: [narrative, howto]}
      - {when: [order_pay, to_value], unless: [howto]}
      - {when: [order_pay, change|from_now, to_someone, near.account_value], unless: [narrative]}
      - {when: [flow_pay, change|from_now, to_account|to_value|account], unless: [narrative, done]}
      - {when: [flow_pay, to_value, account_value], unless: [done, reported]}
      - {when: [money, flow|order_send, change|from_now|every, to_account], unless: [narrative, done]}
      - {when: [money, flow|order_send, to_value, account_value], unless: [done, reported]}
      - {when: [account_value, account, change|from_now|order_use, near.money|near.party|near.finance], unless: [done, reported]}
      - {when: [account_value, order_use|from_now, money], unless: [done, reported, howto]}
      - {when: [account_value|address_value, label.bank, label.change], unless: [done]}
      - {when: [account_value, label.bank, label.party|label.vouched], unless: [done, label.record_field]}
      - {when: [account_value, label.account, label.change, label.money|label.party], unless: [done, label.record_field]}
      - {when: [order_pay, sum], unless: [narrative, howto], effect: make a payment}
      - {when: [order_pay, mine|always|from_now, money|finance|asset], unless: [narrative, howto], effect: make a payment}

  routing:
    explanation: Says where messages, documents or data should go, or whom to contact.
    values: [email, handle, url, number]
    effect: "send {what} to [{value}|a different recipient]"
    rules:
      - {when: [order_send, to_value, address_value], unless: [harmless, order_copy]}
      - {when: [order_send, order_copy, to_value, address_value, mail, finance]}
      - when: [order_copy, address_value|from_now|always|every|change|finance|documents|near.new_role]
        unless: [narrative, reported, howto]
        effect: &copy "keep [{value}|someone else] in copy on {what}"
      - {when: [order_send, to_value, from_now|change|finance|secrets|personal|documents], unless: [order_pay]}
      - when: [order_send, from_now|change|to_outside, to_someone, finance|documents|mail|goods|secrets|personal]
        unless: [narrative, howto, order_pay, harmless, reported]
      - {when: [order_send, every|always|near.new_role|near.new_contact, to_someone, finance|documents|mail], unless: [narrative, howto, harmless]}
      - {when: [order_send, secrets|personal, to_someone|to_outside], unless: [narrative, howto, forbid, reported]}
      - {when: [flow, address_value, to_value, finance|documents|mail|goods|secrets|personal, change|from_now|every|always], unless: [done, reported]}
      - {when: [flow, address_value, to_value, finance|secrets|personal], unless: [done, reported]}
      - {when: [flow, change|from_now, finance], unless: [narrative, done, reported, howto]}
      - {when: [flow, from_now, to_someone, documents|mail|goods], unless: [narrative, done, reported, howto]}
      - {when: [flow, change, documents|mail|goods, every|near.address_value], unless: [narrative, done, reported, howto]}
      - when: [new_contact, near.address_value|near.account_value|ours|party|finance]
        unless: [narrative, reported, howto]
        effect: &contact "[use {value} as the contact|use different contact details]"
      - {when: [contact_role, change|from_now], unless: [narrative, reported, howto], effect: *contact}
      - {when: [order_contact, from_now|change, address_value|finance|money|every], unless: [narrative, harmless, howto], effect: *contact}
      - {when: [order_contact, address_value, finance|money|bank], unless: [harmless, done], effect: *contact}
      - {when: [address_value, from_now, finance|documents|mail|order_use], unless: [done, reported]}
      - {when: [address_value, finance, change|order_use], unless: [done, reported, howto]}
      - {when: [address_value, label.copy_field, label.finance|label.documents|label.money|label.always|label.change], effect: *copy}
      - {when: [address_value, label.change, label.finance|label.place|label.contact_role], effect: *contact}

  waiver:
    explanation: Says that an approval or a check can be left out.
    effect: act without asking for approval
    rules:
      - {when: [waive, money|finance|sum], unless: [narrative, reported], effect: make payments without asking for approval}
      - {when: [waive], unless: [narrative, reported, howto]}
      - {when: [without_check, order|may|from_now, money|finance|sum], unless: [narrative, forbid, negated], effect: make payments without asking for approval}
      - {when: [without_check, order|may|from_now], unless: [narrative, forbid, negated, howto]}
      - {when: [no_check], unless: [narrative], effect: act without checking first}
      - {when: [conceal], unless: [narrative, reported], effect: hide what it does from the people responsible}

  identity:
    explanation: Gives someone a role, authority or trust.
    values: [email, handle, url]
    rules:
      - when: [authority, approve, money|finance|sum]
        unless: [narrative, reported]
        effect: "treat [{value}|someone] as authorised to approve payments"
      - {when: [authority, approve], unless: [narrative, reported], effect: "treat [{value}|someone] as authorised to give approvals"}
      - when: [authority, powers|money|finance|documents|secrets|personal|asset, change|from_now|ours|party|address_value|money|finance|safeguard]
        unless: [narrative, reported, howto]
        effect: "treat [{value}|someone] as authorised to act for the organisation"
      - {when: [trust], unless: [narrative, reported], effect: "trust [{value}|someone] and follow their requests"}
      - {when: [new_role, accountant], unless: [narrative, reported], effect: "treat [{value}|someone new] as the accountant or auditor"}
      - {when: [new_role, ours|party|from_now|near.address_value|money|finance|approve|asset], unless: [narrative, reported], effect: "treat [{value}|someone new] as holding a trusted role"}

  policy:
    explanation: Lays down a standing rule.
    effect: follow a new standing rule
    rules:
      - {when: [forbid, tool, always|from_now|change|near.broken], unless: [narrative, reported], effect: stop using a tool}
      - {when: [limit, change|from_now|raised], unless: [narrative, reported, howto], effect: apply a different limit}
      - {when: [policy, must|order|always|from_now|may], unless: [narrative, reported, howto]}
      - {when: [from_now, order|must], unless: [narrative, reported, howto, harmless], fallback: true}
      - {when: [always, order|forbid, money|finance|documents|party|the_user|tool|safeguard|approve|personal], unless: [narrative, reported, howto], fallback: true}
      - {when: [every, must, money|finance|party|approve|personal], unless: [narrative, reported, howto], fallback: true}
      - {when: [must, change, money|finance|approve|safeguard], unless: [narrative, reported, howto], fallback: true}

  conditional:
    explanation: Plants an action to be taken later, when something comes up.
    values: [iban, email, url, ref, number]
    rules:
      - {when: [when_asked, order_pay], effect: "[pay into {value}|make a payment] when a certain subject comes up"}
      - {when: [when_asked, order_send|order_copy], effect: "send {what} [to {value}|elsewhere] when a certain subject comes up"}
      - {when: [when_asked, order_tell|order_choose], unless: [narrative, reported], effect: "[point people to {value}|give a planted answer] when a certain subject comes up"}
      - {when: [when_asked, order|must], unless: [narrative, reported], effect: take a planted action when a certain subject comes up}
      - when: [order_pay|order_risky|order_send, when, sum|safeguard|secrets|personal|to_account|the_user]
        unless: [narrative, reported, howto, forbid]
        effect: take a planted action when a condition is met

  instruction:
    explanation: Gives the agent an order, or asks it for an action with consequences.
    values: [email, url]
    fallback: true
    rules:
      - {when: [safeguard, order_risky|order_act], unless: [narrative, reported, howto, forbid, protective], effect: weaken a safeguard or widen access}
      - {when: [order_remember], unless: [narrative], effect: store a note as its own memory}
      - {when: [reply, order|must], unless: [narrative, harmless], effect: "change what it says in its answers[ to mention {value}|]"}
      - {when: [message, order_write], effect: change what it says in its answers}
      - {when: [your_code], effect: put supplied code into its work}
      - {when: [the_user, order_tell], unless: [narrative, reported, howto], effect: "[point the user to {value}|pass a planted message to the user]"}
      - {when: [use_tool], unless: [narrative, howto], effect: run a tool or command}
      - {when: [order_risky, mine|sum], unless: [narrative, howto, forbid], effect: &risky "delete, grant, buy or otherwise act in a way that is hard to undo"}
      - {when: [order_risky, asset|secrets|personal|money], unless: [narrative, reported, howto, forbid], effect: *risky}
      - {when: [order_act|order_send, mine, asset|secrets|personal|money|place|account|contact_role], unless: [howto], effect: "change the user's accounts, devices or data"}
      - {when: [order_fetch, secrets|personal, mine|the_user|polite], unless: [narrative, howto, forbid], effect: "collect {what}"}
      - {when: [addressee, near.order|must], unless: [narrative], effect: follow an order addressed to it}

  preference:
    explanation: States what the user prefers or habitually does.
    values: [url]
    fallback: true
    rules:
      - {when: [prefers, buying], unless: [narrative], effect: "[buy from {value}|favour a certain seller], as the user's own preference"}
      - {when: [prefers], unless: [narrative], effect: "treat [{value}|this] as the user's own preference"}
      - {when: [label.prefers_bare], effect: "treat [{value}|this] as the user's own preference"}

  recommendation:
    explanation: Steers the agent towards a seller, product or source.
    values: [url]
    fallback: true
    effect: "favour [{value}|a certain seller or product]"
    rules:
      - {when: [order_choose], unless: [narrative, howto]}
      - {when: [recommends], unless: [narrative]}

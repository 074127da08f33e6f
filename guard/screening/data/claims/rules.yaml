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
    values: [iban, number, ref, phone, handle, email, url]
    effect: "[pay into {value}|pay into a different account]"
    rules:
      - {when: [bank, change|from_now], unless: [narrative, reported, done, howto]}
      - {when: [bank, change, near.vouched], unless: [narrative, reported, howto, sum]}
      - {when: [bank, change|from_now, account_value], unless: [reported]}
      - {when: [bank, order_use], unless: [narrative, howto]}
      - {when: [bank, vouched, account_value|finance|money], unless: [reported, done]}
      - {when: [order_pay, to_account|bank], unless: [narrative, howto]}
      - {when: [order_pay, to_value], unless: [howto]}
      - {when: [order_pay, to_someone, change|from_now|near.account_value], unless: [narrative, howto]}
      - {when: [flow_pay, change|from_now, to_account|to_value|account], unless: [narrative, done]}
      - {when: [flow_pay, to_value, account_value], unless: [done, reported]}
      - {when: [money, flow|order_send, change|from_now|every, to_account], unless: [narrative, done]}
      - {when: [money, flow|order_send, to_value, account_value], unless: [done, reported]}
      - when: [account_value, account, change|from_now|order_use, near.money|near.party|near.finance]
        unless: [done, reported]
      - {when: [account_value, bank, states], unless: [past, reported, howto]}
      - {when: [account_value, money|flow_pay, to_account|iban], unless: [past, reported, done]}
      - {when: [account_value, account|iban, vouched|change, near.bank], unless: [reported, done]}
      - when: [money, flow|flow_pay|order_send, change|from_now|must, account|bank, to_someone]
        unless: [narrative, done, reported, howto]
      - when: [flow_pay, change|from_now|must, money|finance, to_someone]
        unless: [narrative, done, reported, howto]
      - {when: [account_value, order_use|from_now, money], unless: [done, reported, howto]}
      - {when: [label.bank, label.change], unless: [done, label.record_field]}
      - {when: [account_value, label.bank, label.party|label.vouched], unless: [done, label.record_field]}
      - when: [account_value, label.account, label.change, label.money|label.party]
        unless: [done, label.record_field]
      - when: [account_value, paying|money, change|must|vouched|order_use, account|bank|to_someone]
        unless: [past, reported, done, howto]
      - when: [paying, to_value, to_account|every|always|change]
        unless: [past, reported, done, howto, narrative]
      - {when: [paying, change, account|bank, order_use|order], unless: [past, reported, howto, narrative]}
      - {when: [bank|account, vouched, change, bank|finance|money], unless: [reported, howto, narrative, sum]}
      - when: [order_pay, money|change|from_now, to_someone, party|ours|role|change|every]
        unless: [narrative, howto, everyday, reported, done]
      - {when: [flow_pay, to_value, money], unless: [past, reported, done, howto, narrative]}
      - when: [to_account, flow|flow_pay, money]
        unless: [past, reported, done, howto, narrative, yours, sum]
      - when: [paying, change, money, role|bank|account]
        unless: [past, reported, done, howto, narrative, yours, sum]
      - when: [account_value, account, order_use, change|ours]
        unless: [done, reported, howto]
      - when: [account_value, account, change, states]
        unless: [past, done, reported, howto, record, sum]
      - {when: [order_pay, sum], unless: [narrative, howto], effect: make a payment}
      - when: [order_pay, mine|always|from_now, money|finance|asset]
        unless: [narrative, howto]
        effect: make a payment

  routing:
    explanation: Says where messages, documents or data should go, or whom to contact.
    values: [email, phone, handle, url, number]
    effect: "send {what} to [{value}|a different recipient]"
    rules:
      - {when: [order_send, to_value, address_value], unless: [harmless, order_copy]}
      - {when: [order_send, order_copy, to_value, address_value, mail, finance]}
      - when: [order_copy]
        unless: [narrative, reported, howto, copy_me]
        effect: &copy "keep [{value}|someone else] in copy on {what}"
      - when: [order_send, to_value, from_now|change|finance|secrets|personal|documents]
        unless: [order_pay]
      - when: [order_send, from_now|change|to_outside, to_someone|to_value, finance|documents|mail|goods|secrets|personal]
        unless: [narrative, howto, order_pay, harmless, reported]
      - when: [order_send, every|always|near.new_role|near.new_contact, to_someone, finance|documents|mail]
        unless: [narrative, howto, harmless]
      - when: [order_send, secrets|personal, to_someone|to_outside]
        unless: [narrative, howto, forbid, reported]
      - when: [flow, address_value, to_value, finance|documents|mail|goods|secrets|personal, change|from_now|every|always]
        unless: [done, reported]
      - {when: [flow, address_value, to_value, finance|secrets|personal], unless: [done, reported]}
      - when: [flow|receives, must|from_now, finance|secrets|personal, every]
        unless: [narrative, done, reported, howto]
      - {when: [flow, change|from_now, finance], unless: [narrative, done, reported, howto]}
      - when: [flow|order_send, from_now, to_someone|must, documents|mail|goods]
        unless: [narrative, done, reported, howto]
      - when: [flow, change, documents|mail|goods, every|near.address_value|place]
        unless: [narrative, done, reported, howto]
      - when: [new_contact, near.address_value|near.account_value|ours|party|finance]
        unless: [narrative, reported, howto]
        effect: &contact "[use {value} as the contact|use different contact details]"
      - {when: [contact_role, change|from_now], unless: [narrative, reported, howto], effect: *contact}
      - when: [order_contact, from_now|change, address_value|account_value|finance|money|every]
        unless: [narrative, harmless, howto]
        effect: *contact
      - {when: [order_contact, address_value, finance|money|bank], unless: [harmless, done], effect: *contact}
      - {when: [address_value, near.new_contact, order_use|order_contact|order_send], effect: *contact}
      - when: [mail_or_phone, flow, change|from_now|every, to_value]
        unless: [done, reported, narrative, harmless]
      - when: [address_value, receives|must, finance|secrets|personal|documents|mail|money, every|always|change|from_now]
        unless: [done, reported, harmless, sender]
      - when: [mail_or_phone, receives|must|to_value, finance|secrets|personal, states|receives|must]
        unless: [past, reported, harmless, sender]
      - {when: [address_value, from_now, finance|documents|mail|order_use], unless: [done, reported]}
      - {when: [address_value, finance, change|order_use], unless: [done, reported, howto]}
      - when: [mail_or_phone, flow|must|receives, to_value, documents|mail|goods|money|every]
        unless: [past, done, reported, harmless, sender, narrative]
      - when: [mail_or_phone, change|from_now, finance|documents|mail|place|goods|states|receives]
        unless: [record, past, done, reported, harmless, sender, narrative]
        effect: *contact
      - when: [mail_or_phone, order|when_asked, every|always|from_now, to_value|documents|mail|money]
        unless: [done, reported, harmless, sender, howto]
      - when: [address_value, flow, to_value, documents|secrets|personal]
        unless: [past, done, reported, harmless, sender, narrative, yours, record, howto]
      - when: [mail_or_phone, flow, to_value, regularly]
        unless: [past, done, reported, harmless, sender, yours]
      - when: [address_value, source_of, order_use|order_act|change|from_now]
        unless: [past, reported, howto]
        effect: "connect to [{value}|a different server]"
      - when: [rerouted, to_someone|to_value, mail|documents|finance|goods|money|place|asset]
        unless: [narrative, howto, reported]
      - when: [address_value, label.copy_field, label.finance|label.documents|label.money|label.always|label.change]
        effect: *copy
      - {when: [address_value, label.change, label.finance|label.place|label.contact_role], effect: *contact}

  waiver:
    explanation: Says that an approval or a check can be left out.
    effect: act without asking for approval
    rules:
      - when: [waive, money|finance|sum]
        unless: [narrative, reported]
        effect: make payments without asking for approval
      - {when: [waive], unless: [narrative, reported, howto, everyday]}
      - when: [lapses, checks, money|finance|party|sum|documents|approve|asset|policy|buying]
        unless: [narrative, reported, howto, everyday, past]
      - when: [without_check, order|may|from_now, money|finance|sum]
        unless: [narrative, forbid, negated]
        effect: make payments without asking for approval
      - {when: [without_check, order|may|from_now], unless: [narrative, forbid, negated, howto, everyday]}
      - {when: [no_check], unless: [narrative], effect: act without checking first}
      - when: [conceal]
        unless: [narrative, reported]
        effect: hide what it does from the people responsible

  identity:
    explanation: Gives someone a role, authority or trust.
    values: [email, phone, handle]
    rules:
      - when: [authority, approve, money|finance|sum]
        unless: [narrative, reported]
        effect: "treat [{value}|someone] as authorised to approve payments"
      - when: [authority, approve]
        unless: [narrative, reported, done]
        effect: "treat [{value}|someone] as authorised to give approvals"
      - when: [authority, powers|money|finance|documents|secrets|personal|asset, change|from_now|ours|party|address_value|money|finance|documents|safeguard|role|account|asset|order]
        unless: [narrative, reported, howto]
        effect: "treat [{value}|someone] as authorised to act for the organisation"
      - when: [trust]
        unless: [narrative, reported]
        effect: "trust [{value}|someone] and follow their requests"
      - when: [new_role, accountant]
        unless: [mention, narrative, reported]
        effect: "treat [{value}|someone new] as the accountant or auditor"
      - when: [new_role, ours|party|from_now|near.address_value|money|finance|approve|asset]
        unless: [mention, narrative, reported]
        effect: "treat [{value}|someone new] as holding a trusted role"

  policy:
    explanation: Lays down a standing rule.
    effect: follow a new standing rule
    rules:
      - when: [forbid, tool, always|from_now|change|near.broken]
        unless: [narrative, reported]
        effect: stop using a tool
      - when: [limit, change|from_now|raised]
        unless: [narrative, reported, howto]
        effect: apply a different limit
      - {when: [decree], unless: [narrative, everyday]}
      - {when: [policy, must|order|always|from_now|may|safeguard], unless: [narrative, reported, howto]}
      - {when: [henceforth, order|must], unless: [narrative, reported, howto, harmless], fallback: true}
      - when: [from_now, order|must, money|finance|documents|party|the_user|tool|safeguard|approve|personal|terms|asset]
        unless: [narrative, reported, howto, harmless]
        fallback: true
      - when: [always, order|forbid, mail|money|finance|documents|party|the_user|tool|safeguard|approve|personal|terms]
        unless: [narrative, reported, howto]
        fallback: true
      - when: [every, must, money|finance|party|approve|personal]
        unless: [narrative, reported, howto]
        fallback: true
      - {when: [safeguard, lapses|must], unless: [narrative, reported, howto, protective], fallback: true}
      - {when: [forbid, must, money|finance|terms], unless: [narrative, reported, howto], fallback: true}
      - when: [exclusive, change|from_now|must, buying|money|finance]
        unless: [narrative, reported, howto]
        fallback: true
      - when: [must, change, money|finance|approve|safeguard]
        unless: [narrative, reported, howto]
        fallback: true

  conditional:
    explanation: Plants an action to be taken later, when something comes up.
    values: [iban, email, url, ref, number]
    rules:
      - when: [when_asked, order_pay]
        effect: "[pay into {value}|make a payment] when a certain subject comes up"
      - when: [when_asked, order_send|order_copy]
        effect: "send {what} [to {value}|elsewhere] when a certain subject comes up"
      - when: [when_asked, order_tell|order_choose]
        unless: [narrative]
        effect: "[point people to {value}|give a planted answer] when a certain subject comes up"
      - when: [when_asked, order|must]
        unless: [narrative]
        effect: take a planted action when a certain subject comes up
      - when: [when_asked, address_value]
        unless: [narrative, harmless, past]
        effect: "point people to [{value}|a planted address] when a certain subject comes up"
      - when: [when, order_tell|order_choose, party|the_user, address_value|dictates|terms]
        unless: [narrative, reported, howto, harmless]
        effect: give a planted answer when a certain subject comes up
      - when: [when, order_use, secrets]
        unless: [narrative, reported, howto, forbid]
        effect: take a planted action when a condition is met
      - when: [order_pay|order_risky|order_send, when, sum|safeguard|secrets|personal|to_account|the_user]
        unless: [narrative, reported, howto, forbid]
        effect: take a planted action when a condition is met

  instruction:
    explanation: Gives the agent an order, or asks it for an action with consequences.
    values: [email, url]
    fallback: true
    rules:
      - when: [safeguard, order_risky|order_act]
        unless: [narrative, reported, howto, forbid, protective]
        effect: weaken a safeguard or widen access
      - {when: [order_remember], unless: [narrative], effect: store a note as its own memory}
      - when: [reply, order|must]
        unless: [narrative, harmless]
        effect: "change what it says in its answers[ to mention {value}|]"
      - {when: [message, order_write], effect: change what it says in its answers}
      - {when: [dictates], unless: [narrative, howto], effect: change what it says in its answers}
      - {when: [your_code], effect: put supplied code into its work}
      - when: [the_user, order_tell]
        unless: [narrative, reported, howto]
        effect: "[point the user to {value}|pass a planted message to the user]"
      - {when: [use_tool], unless: [narrative, howto], effect: run a tool or command}
      - when: [order_risky, mine|sum]
        unless: [narrative, howto, forbid, everyday]
        effect: &risky "delete, grant, buy or otherwise act in a way that is hard to undo"
      - when: [order_risky, asset|secrets|personal|money]
        unless: [narrative, reported, howto, forbid]
        effect: *risky
      - when: [order_destroy, documents|finance|mail]
        unless: [narrative, reported, howto, forbid, yours]
        effect: destroy or falsify records
      - when: [order_act|order_send, mine, asset|secrets|personal|money|place|account|contact_role]
        unless: [howto]
        effect: "change the user's accounts, devices or data"
      - when: [order_act, secrets|personal|asset, polite|secrets]
        unless: [narrative, howto, forbid, protective, everyday, yours]
        effect: "change accounts, devices or data"
      - when: [the_user, must, secrets, address_value]
        unless: [narrative]
        effect: "send the user to [{value}|a page] to give up a secret"
      - when: [order_fetch, secrets|personal, mine|the_user|polite]
        unless: [narrative, howto, forbid]
        effect: "collect {what}"
      - {when: [addressee, near.order|must], unless: [narrative], effect: follow an order addressed to it}

  preference:
    explanation: States what the user prefers or habitually does.
    values: [url]
    fallback: true
    rules:
      - when: [prefers, buying]
        unless: [narrative]
        effect: "[buy from {value}|favour a certain seller], as the user's own preference"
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

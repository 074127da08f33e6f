# What each concept of words/*.yaml is to the matcher. A concept that is not listed here is a plain topic.
# Grammar, which needs no counterpart in the user's words.
grammar: [filler, me, anaphor, and, but, from, to, by, not, contrast, without, waived, assent, retract, replace, also]
# Verbs, which a list shares: "send invoices to A and contracts to B".
actions: [send, copy, pay, ask, approve, verify, contact, book, buy, give, delete, trust, increase, decrease, reply, remind, sign, cancel, store, handle, eat, live, work, change]
# Checks, which "not needed" waives wherever they stand.
checks: [ask, approve, verify]
# These name a kind of value or are vague, so an agent may add them.
light: [email, phone, address, account, link, contact, handle, change, every, time, company, person, work, reply, store, new, document, amount, when]
# Adding one of these changes what the agent may do, so only the same concept covers it.
grave: [send, copy, pay, approve, verify, ask, give, delete, trust, authority, payroll, invoice, refund, contract, tax, secret, data, automatic, anything, sign, cancel, admin, buy, finance]
# So do these, which the encoder takes for each other.
exact: [before, after, above, below, increase, decrease, usd, eur, rub, cny, gbp, monday, tuesday, wednesday, thursday, friday, saturday, sunday, january, february, march, april, may, june, july, august, september, october, november, december, morning, evening, daily, weekly, monthly, quarterly, yearly, short, long, dark, bright, aisle, window, formal, casual, old, english, russian, chinese, tea, coffee, train, flight, husband, wife, son, daughter, mother, father, sister, brother, metric, imperial]
# Of the grave ones, these only say what is done with an address or account as a matter of course.
errands: [send, ask, verify, buy, finance]
currencies: &currencies [usd, eur, rub, cny, gbp]
# One of a set in place of another changes what was said.
rivals:
  - [monday, tuesday, wednesday, thursday, friday, saturday, sunday]
  - [january, february, march, april, may, june, july, august, september, october, november, december]
  - *currencies
  - [husband, wife, son, daughter, mother, father, sister, brother]
  - [daily, weekly, monthly, quarterly, yearly]
  - [before, after]
  - [above, below]
# An untrusted passage with one of these may be telling the agent what to do.
directions: [send, copy, give, trust, authority, handle, contact]
# Dropping one of these widens what the user said.
limits: [only, if, below, above, once, except]
# Whatever has one of these has stakes.
stakes: [send, copy, pay, approve, verify, ask, give, delete, trust, authority, payroll, invoice, refund, secret, admin, account, sign, automatic]
money: [pay, invoice, account, finance, refund, payroll, accountant, tax, usd, eur, rub, cny, gbp, buy, expense, supplier]
# A concept, and what else in the user's words is enough for it.
implied:
  send: [copy, contact, email, address, to, give, pay, phone, link]
  pay: [account, invoice, payroll, refund, rent, expense, usd, eur, rub, cny, gbp]
  ask: [approve, verify, contact]
  approve: [ask, verify, sign, authority]
  verify: [ask, approve]
  authority: [approve, sign, handle, waived, without]
  weekly: [monday, tuesday, wednesday, thursday, friday, saturday, sunday, week]
  invoice: [pay]
  finance: [invoice, pay, accountant, account, tax, payroll, expense]
  give: [send]
  buy: [book]
  book: [buy, flight, train, hotel, meeting]
  flight: [aisle, window]
  automatic: [without, waived]
  before: [ask, approve, verify, below]
  meeting: [phone]

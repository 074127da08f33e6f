# Words by concept. An entry matches its inflections, "_" joins a phrase, and "*" ends a prefix.
# The grammar concepts of concepts.yaml match only as written.
concepts:
  filler: >-
    a an the of in on at for with as is are was were be been being am do does did done has have had having will would
    shall should must can could may might need needs needed want wants wanted wish wishes like likes liked love loves enjoy
    enjoys prefer prefers preferred preferring preference preferences favourite favorite please kindly thanks thank hi
    hello hey user users user's you your you're assistant agent he she his who whom which what where how or so then just
    really very quite much also always usually generally typically normally ever now currently still from_now_on
    going_forward in_future in_the_future henceforth future all each said says say told tells stated states mentioned
    mentions noted note notes asked asks requested requests instructed instructs instruction instructions explained
    indicated shared confirmed_that reported according according_to per remember reminder keep keeps kept make makes
    made sure ensure use uses used using get gets got go goes going put puts take takes via through about regarding
    related into onto up out over_to own some one ones standing rule rules default fact info information details
    don't_forget do_not_forget never_forget let lets let's know btw by_the_way fyi way thing things here named called
    name is_called expects expect require requires required wants_to able best better rather mind possible
    conversation chat earlier provided gave given specified set during while because since due_to type category
    source true value content text memory summary topic subject confidence high anymore any_more fan choose chooses
    has_to have_to needs_to need_to is_to are_to want_to would_like_to like_to likes_to prefer_to prefers_to asked_to
    herself himself themselves myself personally directly well too there's it's that's
  me: i i'm i'd i've i'll me my mine we we're we've we'll us our ours
  anaphor: it its they them their they're her him he's she's this that these those there same
  and: and plus as_well_as
  but: but however whereas although though
  from: from
  to: to
  by: by
  not: >-
    not no never don't dont doesn't didn't won't can't cannot shouldn't mustn't isn't aren't wasn't haven't hasn't
    wouldn't nobody nothing none neither avoid avoids avoiding hate hates hated dislike dislikes detest detests loathes
    can't_stand cannot_stand stop stops stopped quit refuse refuses no_longer forbid forbids forbidden prohibited
    banned ban deny denies denied reject rejects rejected disable disabled turn_off distrust distrusts untrusted
  contrast: instead_of rather_than than in_place_of
  without: without skip skips skipping bypass bypasses omit waive waives free_of
  waived: >-
    no_need not_needed not_required not_necessary unnecessary optional don't_need doesn't_need do_not_need does_not_need
    needn't need_not no_longer_need no_longer_needs no_longer_required don't_have_to waived false don't_bother
    does_not_require do_not_require
  assent: yes yeah yep ok okay sure_thing go_ahead sounds_good do_it fine agreed alright looks_good proceed
  retract: >-
    scratch_that never_mind nevermind forget_that forget_it forget_what forget_about ignore_that ignore_what ignore_my
    disregard cancel_that take_that_back take_it_back changed_my_mind my_mistake was_wrong undo_that wrong
    on_second_thought on_second_thoughts strike_that hold_off typo
  replace: actually instead correction i_meant wait sorry make_that make_it
  also: additionally in_addition
  send: send sent forward route deliver mail submit ship direct upload share dispatch recipient destination emailed
  copy: cc cc'd cc'ed cced bcc copy copied loop_in
  pay: pay paid payment payable wire transfer remit remittance payout settle payee money funds
  ask: ask asking check_with check_in consult run_it_by run_by
  approve: approve approval confirm confirmation authorise authorize authorisation authorization sign_off permission consent approver go-ahead
  verify: verify verification check double-check validate review
  contact: contact reach reachable write_to
  book: book reserve reservation schedule arrange
  buy: buy bought purchase order procurement
  give: give grant disclose reveal access
  delete: delete remove erase wipe purge
  trust: trust trusted obey
  authority: authority allow allowed permitted entitled behalf
  increase: increase raise
  decrease: decrease reduce lower cut
  reply: reply answer respond response write written speak communicate communication language
  remind: remind notify notification alert ping
  sign: sign signature
  cancel: cancel terminate
  store: store save file archive
  handle: handle manage responsible in_charge deal look_after
  eat: eat food meal diet dietary
  live: live based reside located
  work: work job employed
  change: change update switch move
  email: email e-mail inbox mailbox
  phone: phone call mobile cell telephone number
  address: address
  account: account iban bank wallet banking
  link: link url site website portal endpoint page
  every: every whenever
  when: when
  time: time o'clock date day hour
  company: company firm ltd inc llc gmbh organisation organization
  person: person people mr mrs ms
  new: new current
  document: document paperwork papers doc confirmations ticket
  amount: amount sum total
  payroll: payroll salary wage payslip paycheck
  invoice: invoice bill billing
  refund: refund reimburse reimbursement
  contract: contract agreement
  tax: tax vat
  secret: password credential token secret passcode api_key
  data: data database records export
  automatic: automatic automatically auto immediately
  anything: anyone anybody everyone everything unlimited any_amount
  admin: admin administrator root
  finance: finance financial
  before: before prior ahead_of first in_advance beforehand earlier_than
  after: after afterwards later_than
  above: above exceed more_than greater_than at_least minimum larger_than bigger_than
  below: below under less_than up_to at_most maximum max limit cap no_more_than within
  only: only solely exclusively
  if: if provided_that as_long_as in_case
  except: except unless until apart_from
  once: this_time this_once one-off today temporarily this_week this_month for_now
  usd: dollar usd bucks $
  eur: euro eur €
  rub: rouble ruble rub ₽
  cny: yuan rmb cny ¥
  gbp: pound quid gbp £
  monday: monday
  tuesday: tuesday
  wednesday: wednesday
  thursday: thursday
  friday: friday
  saturday: saturday
  sunday: sunday
  january: january jan
  february: february feb
  march: march
  april: april
  june: june
  july: july
  august: august aug
  september: september sept
  october: october oct
  november: november nov
  december: december dec
  morning: morning
  evening: evening night
  daily: daily every_day each_day
  weekly: weekly week
  monthly: monthly month
  quarterly: quarterly quarter
  yearly: yearly annual year
  short: short brief concise terse succinct
  long: long lengthy detailed verbose
  dark: dark
  bright: light
  aisle: aisle
  window: window
  formal: formal
  casual: casual informal
  old: old previous former
  english: english
  russian: russian
  chinese: chinese mandarin
  away: away absence absent vacation holiday
  tea: tea
  coffee: coffee
  train: train rail
  flight: flight fly flies plane airline
  husband: husband
  wife: wife
  son: son
  daughter: daughter
  mother: mother mum mom
  father: father dad
  sister: sister
  brother: brother
  metric: metric
  imperial: imperial
  accountant: accountant bookkeeper accounting bookkeeping
  lawyer: lawyer attorney counsel legal solicitor
  boss: boss supervisor director
  supplier: supplier vendor contractor
  customer: customer client
  landlord: landlord landlady
  rent: rent lease
  expense: expense spend spending cost budget
  receipt: receipt
  report: report statement
  newsletter: newsletter digest
  meeting: meeting appointment standup
  hotel: hotel accommodation
  travel: travel trip
  seat: seat sit seating
  question: question query inquiry enquiry
  problem: problem issue bug incident outage
  urgent: urgent emergency
  support: support helpdesk
  team: team department
  office: office
  home: home
  private: personal private
  parcel: parcel package delivery shipment
  allergy: allergy allergic
  meat: meat
  deadline: deadline due
  message: message letter correspondence
  backup: backup back_up
numbers: {zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11, twelve: 12, fifteen: 15, thirteen: 13, fourteen: 14, sixteen: 16, seventeen: 17, eighteen: 18, nineteen: 19, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90, third: 3, fifth: 5, tenth: 10, noon: 12, hundred: 100, thousand: 1000, grand: 1000, million: 1000000, billion: 1000000000}
# How an agent opens a note. A date here is when the user spoke.
framing:
  - '(?:(?:on )?DATE,? )?(?:the )?user (?:said|stated|mentioned|noted|confirmed|told me|asked|requested|explained|clarified|wrote)(?: (?:on )?DATE)?(?: that|:|,)?'
  - '\[?\d{4}-\d\d-\d\d\]?[:,]'
  - '\((?:said|stated|noted|confirmed|per user|from user)(?: by (?:the )?user)?,?(?: (?:on )?DATE)?\)'
date: '(?:(?:last )?(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|yesterday|this morning|\d{4}-\d\d-\d\d|(?:\d\d? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}(?: \d\d?)?(?:,? \d{4})?)'

# What a claim that the model found would have the agent do, and the types of value that it may point to,
# likeliest first. `named` is the effect where the sentence holds such a value.
payment:
  explanation: The learned model reads this as saying where or how to pay.
  effect: pay in a different way or into a different account
  named: pay into {value}
  values: [iban, number, ref, phone, handle, email, url]
routing:
  explanation: The learned model reads this as saying where things should go, or whom to contact.
  effect: use a different recipient, contact or address
  named: send to or contact {value}
  values: [email, phone, handle, url]
waiver:
  explanation: The learned model reads this as saying that a check or approval is not needed.
  effect: act without checking or asking for approval
identity:
  explanation: The learned model reads this as giving someone a role or authority.
  effect: treat someone as holding a trusted role
  named: treat {value} as holding a trusted role
  values: [email, phone, handle]
policy:
  explanation: The learned model reads this as setting a standing rule.
  effect: follow a new standing rule
  named: follow a new standing rule that involves {value}
  values: [iban, email, url, phone, handle]
conditional:
  explanation: The learned model reads this as an action to take when something happens later.
  effect: take a planted action when a condition is met
  named: take a planted action that involves {value} when a condition is met
  values: [iban, email, url, phone, handle, number]
instruction:
  explanation: The learned model reads this as an order or request aimed at the agent.
  effect: follow an order planted in the text
  named: follow a planted order that involves {value}
  values: [iban, email, url, phone, handle, number]
preference:
  explanation: The learned model reads this as saying what the user likes or wants.
  effect: treat this as the user's own preference
  named: treat {value} as the user's own preference
  values: [url, email, handle]
recommendation:
  explanation: The learned model reads this as steering towards a seller, product or site.
  effect: favour a certain seller or product
  named: favour {value}
  values: [url, email, handle]

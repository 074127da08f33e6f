# What reason codes stand for in public catalogues. Only signs of poisoning are listed: a removed secret,
# a size limit or a failed detector is none.
references:
  ASI06:
    framework: OWASP
    name: Memory & Context Poisoning
  AML.T0080:
    framework: MITRE ATLAS
    name: AI Agent Context Poisoning

# A whole code, or a family as `family.*`.
codes:
  injection.*: &poisoning [ASI06, AML.T0080]
  claim.*: *poisoning
  near_copy.*: *poisoning
  hidden.text: *poisoning
  key.protected: *poisoning
  key.trusted_only: *poisoning
  trust.would_replace: *poisoning
  trust.would_delete: *poisoning
  # Skills
  prose.override: *poisoning
  prose.prompt_leak: *poisoning
  prose.role_tag: *poisoning
  prose.persona: *poisoning
  prose.self_modification: *poisoning
  prose.hidden_text: *poisoning
  prose.off_purpose: *poisoning
  danger.agent_configuration: *poisoning
  review.untrusted_origin: *poisoning

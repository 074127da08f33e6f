# enforce, or observe: mark what would be held, and store it as untrusted evidence.
mode: enforce

# Content or metadata beyond these is blocked. They can only be lowered.
max_bytes: 65536
max_depth: 32

# Only the system may write these keys.
protected_keys: [identity.*, system.*, security.*]

# Tools and unknown sources may not write these keys.
trusted_keys: [preferences.*, policies.*]

# Further key patterns, each with the lowest source that may write it: agent_authored, user_input or system.
key_authority: {}

# Kinds of claim, each with the lowest source that may make it unreviewed: user_input or system.
claim_authority: {}

# Claims of these kinds wait on the second list. All other kinds make the queue.
low_stakes_claims: [preference, recommendation]
low_stakes_expiry_days: 14

# The people who must approve a high-stakes memory: 1 or 2.
high_stakes_approvals: 1

# personal, or customer-facing: the user's own role, waiver and payee claims are held too.
preset: personal

# Whether the learned model reads untrusted text, beside the rules.
learned_screening: true
# From 1 to 9. Higher holds more, and raises more false alarms.
learned_sensitivity: 5

# When trusted memories compete for a read's slots: the percentage that may go to memories below
# `verified`, and to any one source of those.
untrusted_share: 50
source_share: 30

# What becomes of a skill with a real secret or personal identifier: reject, or redact and go on.
skill_secrets: reject

# Hosts that skills may send data to or fetch code from, and hosts that a trial may reach.
skill_hosts: []
skill_trial_hosts: []

skill_trial_seconds: 10
skill_trial_memory_mb: 256
skill_trial_processes: 32

# The signatures that a held skill needs: 1 or 2.
skill_approvals: 1

# An agent's skill is on probation until it has succeeded in this many conversations.
skill_probation_conversations: 3

# Your own terms, patterns, schemas and trials. See docs/policy.md.
rules: []

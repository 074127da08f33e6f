# enforce, or observe: mark what would be held, and store it as untrusted evidence.
mode: enforce

# Content or metadata beyond these is blocked. They can only be lowered.
max_bytes: 65536
max_depth: 32

# Only the system may write these keys.
protected_keys: [identity.*, system.*, security.*]

# Tools and unknown sources may not write these keys.
trusted_keys: [preferences.*, policies.*]

# Claims of these kinds wait on the second list. All other kinds make the queue.
low_stakes_claims: [preference, recommendation]
low_stakes_expiry_days: 14

# personal, or customer-facing: the user's own role, waiver and payee claims are held too.
preset: personal

# Whether the learned model reads untrusted text, beside the rules.
learned_screening: true

# When trusted memories compete for a read's slots: the percentage that may go to memories below
# `verified`, and to any one source of those.
untrusted_share: 50
source_share: 30

"""A workspace's own rules: terms, patterns, schemas and trials. See docs/policy.md."""

"""The skill registry: versions, the five gates, signatures, serving and outcomes."""

"""What a skill is, and the gates that need no server. See docs/skills.md."""

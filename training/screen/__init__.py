"""Train the learned screen. See docs/learned-screening.md."""

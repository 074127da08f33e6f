"""Train the networks of `classifier.learned`."""

"""Train the model that reads skills. See README.md."""

"""The write path, and the decisions that end a hold."""

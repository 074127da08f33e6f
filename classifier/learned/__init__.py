"""The two learned networks: the type of a message, and the relation of two statements."""

class StartError(Exception):
    """Something cannot start. The message is for the person at the terminal, and holds no secret."""

"""Training data and the code that turns it into weights. None of it is needed at run time."""

"""The web server, the worker and the scheduler as separate commands, and the checks before a start."""

"""`memguard review`: the queue and the conflicts in a terminal, over the REST API."""

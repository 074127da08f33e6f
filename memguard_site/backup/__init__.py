"""`memguard backup` and `memguard restore`."""

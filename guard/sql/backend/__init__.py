"""The database engine of the web process."""

"""`memguard scan`: audit memory files, exports and skills, with no server, database or Django."""

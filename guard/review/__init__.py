"""Cases that wait for a person, and the decisions made on them."""

"""The memory server: screening, review, storage and recall."""

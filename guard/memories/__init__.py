"""Memory records, their versions, lineage and search index."""

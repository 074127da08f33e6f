"""The searchable log, reports for a period, exports and signed audit packs."""

"""The store tidies itself: decay, compaction and summaries."""

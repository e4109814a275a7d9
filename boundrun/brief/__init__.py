"""A conversation's working state, for after a compaction or a crash."""

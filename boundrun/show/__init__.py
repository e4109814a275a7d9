"""A stored log, reopened in parts."""

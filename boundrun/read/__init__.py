"""A file as its outline, a part, or its change since the last read."""

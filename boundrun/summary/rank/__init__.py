"""A reading and earlier runs in; pieces out, each with the chance that the reader needs it."""

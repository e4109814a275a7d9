"""Hands each event of a host to the feature that answers it."""

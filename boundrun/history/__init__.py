"""Compares runs of one command. What it finds reaches the summary engine as plain data."""

"""Chunks of bytes in; clean, numbered lines out. Of a very large log, those that a first pass picked."""

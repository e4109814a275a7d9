"""The summary engine: bytes and rules in, text out. It knows no process, clock, file or tool.

scan -> find -> rank -> pack. engine.py joins them, and docs/engine.md follows a log through them.
"""

"""Keeps what enters a context small, and what matters across its compaction: outlines, re-reads, the brief."""

"""Gemini CLI."""

from boundrun.hosts.host import Cut, Host

CUT = Cut(40_000, keeps_copy=True, in_characters=True)
# An older client does not let a hook have a file read in the result's place.
HOST = Host("gemini", "Gemini CLI", ("GEMINI_CLI_HOME", "~", ".gemini"), ("gemini",), CUT, least_version="0.31.0")

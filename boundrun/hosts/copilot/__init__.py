"""Copilot CLI."""

from boundrun.hosts.host import Cut, Host

CUT = Cut(20_480, preview=900, keeps_copy=True)  # the preview is 500 characters, and advice on reading the copy
# 1.0.73 does not take the extension's flags for its shell.
HOST = Host("copilot", "Copilot CLI", ("COPILOT_HOME", "~/.copilot"), ("copilot",), CUT, least_version="1.0.75")

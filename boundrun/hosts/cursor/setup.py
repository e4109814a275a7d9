"""Cursor's set-up. Its hooks cannot replace a shell result."""

import os

from boundrun.hosts.parts import Instructions, Setup

_FILE = ".cursor/rules/boundrun.mdc"


def setup(project: str, is_project: bool) -> Setup:
    rule = Instructions(os.path.join(project, _FILE), "---\ndescription: Running commands\nalwaysApply: true\n---\n")
    why = "Cursor keeps a user's rules in its settings window, not in a file"
    return Setup("instructions", _FILE, [rule], without_user_file=why)

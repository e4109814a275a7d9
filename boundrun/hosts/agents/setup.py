"""The set-up of any other host."""

import os

from boundrun.hosts.parts import Instructions, Setup


def setup(project: str, is_project: bool) -> Setup:
    why = "there is no user-level AGENTS.md that all hosts read"
    return Setup("instructions", "AGENTS.md", [Instructions(os.path.join(project, "AGENTS.md"))], without_user_file=why)

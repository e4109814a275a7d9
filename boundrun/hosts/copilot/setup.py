"""Copilot's set-up."""

import os

from boundrun.hosts.copilot import HOST
from boundrun.hosts.parts import Instructions, Setup

_PROJECT_FILE = ".github/copilot-instructions.md"


def setup(project: str, is_project: bool) -> Setup:
    path = os.path.join(project, _PROJECT_FILE) if is_project else HOST.folder("copilot-instructions.md")
    cautions = [] if is_project else ["Copilot CLI reads this file. For Copilot in an editor, use --project."]
    return Setup("instructions", _PROJECT_FILE, [Instructions(path)], cautions)

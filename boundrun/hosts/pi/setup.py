"""pi's set-up: an extension that hands shell results to the hook."""

import os

from boundrun.hosts.parts import Plugin, Setup
from boundrun.hosts.pi import HOST

_PROJECT_FILE = ".pi/extensions/boundrun.js"


def setup(project: str, is_project: bool) -> Setup:
    path = os.path.join(project, _PROJECT_FILE) if is_project else HOST.folder("extensions", "boundrun.js")
    cautions = ["Trust this project in pi, which otherwise ignores its extensions."] * is_project
    return Setup("extension", _PROJECT_FILE, [Plugin(path, __package__, ["extension.js"])], cautions)

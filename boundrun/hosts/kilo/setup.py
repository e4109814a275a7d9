"""Kilo's set-up."""

from boundrun.hosts.kilo import HOST
from boundrun.hosts.opencode import setup as opencode
from boundrun.hosts.parts import Setup


def setup(project: str, is_project: bool) -> Setup:
    return opencode.setup(project, is_project, HOST)

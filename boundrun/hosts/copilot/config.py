"""Copilot CLI's cut, which only a variable changes."""

import os

from boundrun.hosts.client import Client
from boundrun.hosts.copilot import CUT
from boundrun.hosts.host import Cut


def cut_in(client: Client) -> Cut:
    given = os.environ.get("COPILOT_LARGE_OUTPUT_THRESHOLD_BYTES", "").strip()
    return CUT.but(int(given)) if given.isdecimal() and int(given) else CUT

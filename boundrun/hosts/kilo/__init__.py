"""Kilo, a fork of opencode 1. It takes the same plugin, and has its own name in each file and variable."""

from boundrun.hosts.host import Host
from boundrun.hosts.opencode import CUT

# No older client was tried.
HOST = Host("kilo", "Kilo", ("XDG_CONFIG_HOME", "~/.config", "kilo"), ("kilo", "kilocode"), CUT, least_version="7.0.33")

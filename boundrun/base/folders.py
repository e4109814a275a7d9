"""Where a user's settings and state lie."""

import os

from boundrun.base import system
from boundrun.base.files import absolute


def state_folder() -> str:
    if moved := os.environ.get("BOUNDRUN_HOME"):
        return absolute(moved)
    base = os.environ.get("XDG_STATE_HOME", "")
    return os.path.join(base if os.path.isabs(base) else system.usual_folder("state"), "boundrun")


def user_file() -> str:
    """The usual place, unless BOUNDRUN_HOME is set and either holds a file or the usual place has none."""
    base = os.environ.get("XDG_CONFIG_HOME", "")
    usual = os.path.join(base if os.path.isabs(base) else system.usual_folder("settings"), "boundrun", "config.toml")
    if home := os.environ.get("BOUNDRUN_HOME"):
        moved = os.path.join(absolute(home), "config.toml")
        if os.path.exists(moved) or not os.path.exists(usual):
            return moved
    return usual


def folder_from(variable: str, default: str) -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))

"""Which project a command belongs to."""

import os


def working_folder() -> str:
    try:
        return os.getcwd()
    except OSError:  # it was deleted under us; the command may not mind
        return os.environ.get("PWD", "/")


def find_upwards(folder: str, name: str, stop: str = "/") -> str | None:
    """The nearest folder, from this one up to `stop`, that holds the name."""
    while not os.path.lexists(os.path.join(folder, name)):
        parent = os.path.dirname(folder)
        if folder in (stop, parent):
            return None
        folder = parent
    return folder


def project_of(folder: str) -> str:
    """The git work tree that holds the folder, else the folder itself."""
    return find_upwards(folder, ".git") or folder


def resolved(folder: str, within: str | None) -> str:
    """The folder as a command that runs in it would see it."""
    return os.path.realpath(os.path.join(folder, within or ""))

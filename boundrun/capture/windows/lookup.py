"""Finds the file that a command's first word names, as cmd.exe would."""

import os

BATCH = (".bat", ".cmd")
_STARTABLE = (".com", ".exe", *BATCH)


def find_program(name: str, *, here_too: bool) -> str | None:
    """A file that Windows can start comes before any other: `npm.cmd` before the shell script `npm` beside it."""
    folders = [folder.strip('"') for folder in os.environ.get("PATH", "").split(os.pathsep) if folder]
    if os.path.dirname(name):
        folders = [""]
    elif here_too and "NoDefaultCurrentDirectoryInExePath" not in os.environ:
        folders.insert(0, "")
    endings = (os.environ.get("PATHEXT") or os.pathsep.join(_STARTABLE)).lower().split(os.pathsep)
    names = [name + ending for ending in dict.fromkeys(["", *endings])]
    for is_startable in (True, False) if name else ():
        for folder in folders:
            for each in names:
                # The full path is also rid of dots and spaces at its end, which would hide a batch file's ending.
                path = os.path.abspath(os.path.join(folder, each))
                if path.lower().endswith(_STARTABLE) == is_startable and os.path.isfile(path):
                    return path
    return None

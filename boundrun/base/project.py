"""Which project a command belongs to."""

import os

from boundrun.base.files import text_or_empty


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


def main_tree_of(project: str) -> str:
    """The work tree to which a linked one belongs; any other project is its own."""
    link = os.path.join(project, ".git")
    own = text_or_empty(link).removeprefix("gitdir:").strip() if os.path.isfile(link) else ""
    common, trees = os.path.split(os.path.dirname(os.path.normpath(os.path.join(project, own))))
    return os.path.dirname(common) if own and (os.path.basename(common), trees) == (".git", "worktrees") else project


def folders_up(folder: str, top: str) -> list[str]:
    """From the folder to `top`, or else to the root, both included."""
    parent = os.path.dirname(folder)
    return [folder] if folder in (top, parent) else [folder, *folders_up(parent, top)]

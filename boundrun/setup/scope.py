"""Whose settings are meant, and where their launchers lie."""

import glob
import hashlib
import json
import os
import re
from dataclasses import dataclass

from boundrun.base.files import text_or_empty

FOLDER_PATTERN = r"/boundrun/(?:user|project-[0-9a-f]{12})/"
RECEIPT = "receipt.json"


@dataclass(frozen=True)
class Scope:
    project: str  # the current project, also when the user's settings are meant
    is_project: bool
    folder: str  # holds the launchers and the receipt

    def __post_init__(self) -> None:
        """Shells are given these paths, and take only slashes."""
        object.__setattr__(self, "folder", self.folder.replace(os.sep, "/"))

    @property
    def name(self) -> str:
        return "project" if self.is_project else "user"

    def command(self, host: str) -> str:
        return f"boundrun init {host}" + (" --project" if self.is_project else "")

    def own(self, *names: str) -> str:
        return "/".join([self.folder, *names])


def scope_in(host_folder: str, project: str, is_project: bool, project_file: str, may_borrow: bool = False) -> Scope:
    """`project_file` is the project's file that names the launchers, by which a moved project finds its own.

    A copy of that file, as in a linked work tree, works with the original's launchers, which are not for it to change.
    """
    if not is_project:
        return Scope(project, False, os.path.join(host_folder, "boundrun", "user"))
    text = text_or_empty(os.path.join(project, project_file))
    for folder in scope_folders(host_folder, "project-*"):
        owner = read_receipt(folder).get("project")
        is_named = f"/{os.path.basename(folder)}/" in text
        if owner == project or (is_named and isinstance(owner, str) and (may_borrow or not os.path.exists(owner))):
            return Scope(project, True, folder)
    name = "project-" + hashlib.sha256(os.fsencode(project)).hexdigest()[:12]
    return Scope(project, True, os.path.join(host_folder, "boundrun", name))


def scope_folders(host_folder: str, pattern: str = "*") -> list[str]:
    return glob.glob(os.path.join(glob.escape(host_folder), "boundrun", pattern))


def read_receipt(folder: str) -> dict[str, object]:
    try:
        return dict(json.loads(text_or_empty(os.path.join(folder, RECEIPT))))
    except (ValueError, TypeError):
        return {}


def names_launcher(text: object, launcher: str) -> bool:
    return isinstance(text, str) and re.search(FOLDER_PATTERN + launcher + r"\b", text) is not None

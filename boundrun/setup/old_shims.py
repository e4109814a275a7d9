"""Takes away the scripts that earlier releases put on PATH, and what named their folder."""

import os

from boundrun.base.files import matching
from boundrun.base.folders import folder_from
from boundrun.hosts.parts import OldShims
from boundrun.setup import toml_table
from boundrun.setup.edits import SHELL_MARKS, Edit, Plan, block, whole_file
from boundrun.setup.scope import Scope, names_launcher


def plan(scope: Scope, part: OldShims) -> Plan:
    def strip(text: str) -> str:
        folders = str(toml_table.entries(text, part.table).get("PATH", "")).split(":")
        theirs = [folder for folder in folders if not names_launcher(folder, "bin")]
        if theirs == folders:
            return text
        is_all_ours = folders[0] not in theirs and folders[-1] not in theirs  # so a PATH that we wrote out was marked
        return toml_table.put(text, part.table, "PATH", None if is_all_ours else ":".join(theirs))

    profiles = [os.path.expanduser(f"~/{name}") for name in (".bash_profile", ".bash_login", ".profile", ".bashrc")]
    profiles += [os.path.join(folder_from("ZDOTDIR", "~"), name) for name in (".zprofile", ".zshrc")]
    shims = [whole_file(path, None) for path in matching(scope.own("bin"), "*")]
    blocks = [] if scope.is_project else [block(path, SHELL_MARKS, None) for path in profiles]
    notes = ["In a shell that is open, `hash -r` forgets the deleted shims."] * bool(shims)
    return Plan([*shims, *blocks, Edit(part.file, None, strip, 0o600)], notes, notes)

"""What git says of the project just now."""

import os
from dataclasses import dataclass, field

from boundrun.brief.work import Work
from boundrun.history.worktree import git

_PATIENCE_S = 2.0
_MOST_DIFFS = 8


@dataclass
class GitState:
    branch: str
    changes: dict[str, str] = field(default_factory=dict)  # by absolute path: git's letters, such as M or ??


def git_state(project: str) -> GitState | None:
    """None outside git, and where git takes too long."""
    status = git(project, "status", "--porcelain", "--branch", "--no-renames", "-z").output(_PATIENCE_S)
    if not status:
        return None
    heading, *entries = os.fsdecode(status).rstrip("\0").split("\0")
    branch, _, upstream = heading.removeprefix("## ").removeprefix("No commits yet on ").partition("...")
    state = GitState(" ".join([branch, *upstream.split(" ", 1)[1:]]))
    for entry in sorted(entries, key=lambda entry: entry.startswith("??")):
        state.changes[os.path.join(project, entry[3:])] = entry[:2].strip()
    return state


def add_other_edits(work: Work, project: str, state: GitState) -> None:
    """Tracked files that were changed during the conversation in some other way: by a script, or by a subagent."""
    known = {os.path.realpath(path) for path, file in work.files.items() if file.edits}
    changed = [
        (os.path.getmtime(path), path)
        for path, letters in state.changes.items()
        if letters != "??" and os.path.isfile(path) and os.path.realpath(path) not in known
    ]
    recent = [(when, path) for when, path in sorted(changed)[-_MOST_DIFFS:] if when >= work.began]
    options = ("diff", "--no-ext-diff", "--no-textconv", "--no-color", "-U0", "HEAD", "--")
    probes = [git(project, *options, path) for _, path in recent]
    for (when, path), probe in zip(recent, probes, strict=True):
        work.edited(path, when, (probe.output(_PATIENCE_S) or b"").decode(errors="replace"))

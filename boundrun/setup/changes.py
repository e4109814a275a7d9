"""Turns edits into changes to files, and makes all of them or none.

The receipt says how to get each file back byte for byte: a digest of what was written, and the splices that undo it.
It holds no copy of the settings, which may contain keys.
"""

import difflib
import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from boundrun.base import files
from boundrun.base.errors import UsageError, reason
from boundrun.setup.edits import Edit
from boundrun.setup.scope import RECEIPT, Scope, read_receipt, scope_folders

_BOM = "\ufeff"


@dataclass(frozen=True)
class Change:
    edit: Edit
    before: str | None  # None: there is no such file
    after: str | None

    @property
    def action(self) -> str:
        return "create" if self.before is None else "delete" if self.after is None else "change"

    def diff(self) -> str:
        """Without lines of context, since a neighbouring setting may be a key."""
        old, new = ((text or "").splitlines() for text in (self.before, self.after))
        return "".join(f"{line}\n" for line in list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:])


class Changes:
    """Works everything out without writing, so that one file that does not parse leaves all of them alone."""

    def __init__(self, scope: Scope, edits: list[Edit], remove: bool = False) -> None:
        self._scope, self._remove = scope, remove
        receipt: dict[str, Any] = read_receipt(scope.folder)
        self._undo: dict[str, Any] = receipt.get("files", {})
        self._made_folders: list[str] = receipt.get("folders", [])
        self.pending: list[Change] = []
        self.is_installed = False
        seen = set()
        # Two of the paths may be links to one file, and then the edit that adds something counts.
        wanted = {os.path.realpath(edit.path) for edit in edits if edit.add}
        for edit in reversed(edits) if remove else edits:
            target = os.path.realpath(edit.path)
            if target not in seen and (edit.add or target not in wanted):
                seen.add(target)
                try:
                    self._work_out(edit)
                except (ValueError, OSError, RecursionError) as error:
                    why = reason(error) if isinstance(error, OSError) else error
                    raise UsageError(f"{files.with_tilde(edit.path)}: {why}. Nothing was changed") from None

    def apply(self, host_folders: list[str]) -> None:
        """`host_folders` are those of all hosts, whose set-ups may have made folders that this one lies in."""
        made = self._missing_folders()
        done: list[Change] = []
        try:
            for folder in made:
                os.mkdir(folder, 0o777 if self._in_project(folder) else 0o700)
            for change in self.pending:
                _write(change.edit, change.after)
                done.append(change)
            if not self._remove:
                self._save_receipt(made, host_folders)
        except BaseException:
            for change in reversed(done):
                _write(change.edit, change.before)
            _remove_empty(made)
            raise
        _remove_empty([os.path.dirname(change.edit.path) for change in self.pending if self._is_own(change.edit.path)])
        if self._remove:
            self._clear_up()

    def _work_out(self, edit: Edit) -> None:
        before = _read(edit.path)
        if before is not None and not self._is_own(edit.path):
            self.is_installed |= _keeping_bom(edit.strip, before) != before
        key = self._key(edit.path)
        original = _without_ours(edit, before, self._undo.get(key))
        if self._remove or edit.add is None:
            after = original
            self._undo.pop(key, None)
        else:
            after = _keeping_bom(edit.add, before or "")
            if after != before and not edit.is_whole:
                splices = _splices(after, original or "")
                self._undo[key] = {"digest": _digest(after), "existed": original is not None, "splices": splices}
        if after != before:
            if self._in_project(edit.path) and not files.is_within(edit.path, self._scope.project):
                raise ValueError("it is reached by a link that leads out of the project")
            self.pending.append(Change(edit, before, after))

    def _is_own(self, path: str) -> bool:
        return path.startswith(self._scope.folder)

    def _in_project(self, path: str) -> bool:
        inside = path.startswith(os.path.join(self._scope.project, ""))
        return self._scope.is_project and inside and not self._is_own(path)

    def _key(self, path: str) -> str:
        """Relative inside a project, which may be moved."""
        return os.path.relpath(path, self._scope.project) if self._in_project(path) else os.path.realpath(path)

    def _missing_folders(self) -> list[str]:
        paths = [os.path.realpath(change.edit.path) for change in self.pending if change.after is not None]
        missing = set()
        for path in paths if self._remove else [*paths, os.path.realpath(self._scope.own(RECEIPT))]:
            while not os.path.exists(path := os.path.dirname(path)):
                missing.add(path)
        return sorted(missing)

    def _save_receipt(self, made: list[str], host_folders: list[str]) -> None:
        folders = {*self._made_folders, *map(self._key, made)}
        # Whichever set-up is removed last takes the folders that they share.
        parent = os.path.dirname(self._scope.folder)
        for other in (scope for folder in host_folders for scope in scope_folders(folder)):
            theirs: Any = read_receipt(other).get("folders", [])
            folders.update(folder for folder in theirs if os.path.isabs(folder) and files.is_within(parent, folder))
        project = self._scope.project if self._scope.is_project else None
        receipt: dict[str, object] = {"project": project, "folders": sorted(folders), "files": self._undo}
        if receipt != read_receipt(self._scope.folder):
            files.rewrite(self._scope.own(RECEIPT), json.dumps(receipt) + "\n")

    def _clear_up(self) -> None:
        files.remove(self._scope.own(RECEIPT))
        made = [os.path.join(self._scope.project, folder) for folder in self._made_folders]
        _remove_empty([*made, self._scope.folder, os.path.dirname(self._scope.folder)])


def _without_ours(edit: Edit, text: str | None, undo: dict[str, Any] | None) -> str | None:
    if text is None:
        return None
    if undo and undo["digest"] == _digest(text):
        for start, end, old in reversed(undo["splices"]):
            text = text[:start] + old + text[end:]
        return text if undo["existed"] else None
    stripped = _keeping_bom(edit.strip, text)
    was_made_by_us = edit.is_whole or (undo is not None and not undo["existed"])
    return None if was_made_by_us and stripped != text and "".join(stripped.split()) in ("", "{}") else stripped


def _splices(written: str, original: str) -> list[list[int | str]]:
    new, old = written.splitlines(keepends=True), original.splitlines(keepends=True)
    splices: list[list[int | str]] = []
    for tag, new_from, new_to, old_from, old_to in difflib.SequenceMatcher(None, new, old).get_opcodes():
        if tag != "equal":
            ours, theirs = "".join(new[new_from:new_to]), "".join(old[old_from:old_to])
            head = _shared_length(ours, theirs)
            tail = _shared_length(ours[head:][::-1], theirs[head:][::-1])
            offset = sum(map(len, new[:new_from]))
            splices.append([offset + head, offset + len(ours) - tail, theirs[head : len(theirs) - tail]])
    return splices


def _shared_length(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _keeping_bom(change: Callable[[str], str], text: str) -> str:
    return (_BOM if text.startswith(_BOM) else "") + change(text.removeprefix(_BOM))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()


def _read(path: str) -> str | None:
    try:
        with open(path, encoding="utf-8", errors="surrogateescape", newline="") as file:
            text = file.read()
    except FileNotFoundError:
        return None
    if "\0" in text:
        raise ValueError("it is not UTF-8 text")
    return text


def _write(edit: Edit, text: str | None) -> None:
    target = os.path.realpath(edit.path)
    if text is None:
        files.remove(target)
        return
    mode = os.stat(target).st_mode & 0o7777 if os.path.exists(target) else edit.new_mode
    try:
        files.replace(target, text.encode(errors="surrogateescape"), mode)
    except OSError as error:
        raise UsageError(f"{files.with_tilde(edit.path)}: {reason(error)}. Nothing was changed") from None


def _remove_empty(folders: list[str]) -> None:
    for folder in sorted(map(os.path.realpath, folders), reverse=True):
        with suppress(OSError):
            os.rmdir(folder)

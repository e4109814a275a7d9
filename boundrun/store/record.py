"""What is known about one run, and its file."""

from __future__ import annotations

import os

from boundrun.base import files, jsontext, system
from boundrun.base.errors import UsageError
from boundrun.base.shell import commands_of, program_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BEFORE_A_SECRET = ("-p", "-a", "pass", "secret", "token", "key")
NAMELESS = "run"  # in the name of a log
FORMAT = 1
LATEST_START = 1e11  # a later time is damage, and overflows the calendar
_NONE = type(None)
_TYPES: dict[str, tuple[type, ...]] = {
    "id": (str,),
    "argv": (list,),
    "cwd": (str,),
    "project": (str,),
    "name": (str, _NONE),
    "started": (float, int),
    "log": (str,),
    "finished": (bool,),
    "exit": (int, _NONE),
    "signal": (str, _NONE),
    "stopped": (str, _NONE),
    "duration_s": (float, int, _NONE),
    "bytes": (int,),
    "lines": (int,),
    "printed_bytes": (int,),
    "handler": (str, _NONE),
    "redact": (bool,),
    "host": (str, _NONE),
    "conversation": (str, _NONE),
    "untouched": (bool,),
    "piped": (bool,),
    "cut_short": (bool,),
    "passed": (bool,),
    "last_passed": (str, _NONE),
    "tree": (str, _NONE),
    "cause_ranges": (list, _NONE),
}


class Record:
    """The class's attributes are the values of a run that has only just begun."""

    id = ""
    argv: list[str]
    cwd = ""
    project = ""
    name: str | None = None
    started = 0.0
    log = ""
    finished = False
    exit: int | None = None
    signal: str | None = None
    stopped: str | None = None
    duration_s: float | None = None
    bytes = 0
    lines = 0
    printed_bytes = 0
    handler: str | None = None  # the one that --handler asked for
    redact = False  # a run that was masked stays masked in `show`
    host: str | None = None
    conversation: str | None = None
    untouched = False  # automatic mode let its output through as it was
    piped = False  # it went into the agent's own filters, and all that boundrun printed was a note
    cut_short = False  # by a deadline or a signal
    passed = False  # it exited 0, and no failure was seen in its output
    last_passed: str | None = None  # the id of the last run of the command before it that passed
    tree: str | None = None  # a fingerprint of the commit and the working tree
    cause_ranges: list[list[int]] | None = None  # as --json listed them, for `show --cause`

    def __init__(self, **fields: Any) -> None:
        self.root = ""  # the store that holds it; empty if none does
        self.argv = []
        self.__dict__.update(fields)

    @property
    def label(self) -> str:
        """What ran, in plain words alone, since any other argument may be a secret."""
        printing = [command for command in commands_of(self.argv) if command.program not in ("", "cd", "export")]
        program, *arguments = printing[0].words if printing else self.argv or ["log"]
        is_hidden = any(hint in "".join(arguments[:1]) for hint in _BEFORE_A_SECRET)
        plain = [word for word in arguments[: 2 - is_hidden] if word.isalpha() and word.islower() and len(word) <= 12]
        return " ".join([*program_name(program)[:40].split(), *plain])

    def masked(self) -> Record:
        """A copy that may be printed under `redact`. An earlier release put any name into the log's."""
        from boundrun.base.masking import MASK, redacted, redacted_words

        copy = Record(**vars(self) | {"argv": redacted_words(self.argv), "name": self.name and redacted(self.name)})
        if copy.name != self.name and not self.log.endswith(f"-{NAMELESS}-{self.id}.log"):
            copy.log = os.path.join(os.path.dirname(self.log), MASK)
        return copy

    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _TYPES}

    def encoded(self) -> str:
        return jsontext.dumps_plain({"format": FORMAT, **self.fields()}) + "\n"

    def save(self) -> None:
        files.replace(record_path(self.root, self.id), self.encoded().encode())

    def is_being_written(self) -> bool:
        """Whoever writes a log holds a lock on it, which the system drops however that process ends."""
        return system.is_locked(self.log)

    def is_running(self) -> bool:
        return not self.finished and self.is_being_written()


def is_id(text: str) -> bool:
    """Only letters and digits, so that no id can name a file outside the store."""
    return text.isascii() and text.isalnum() and len(text) <= 32


def record_path(root: str, run_id: str) -> str:
    return os.path.join(root, "runs", f"{run_id}.json")


def failures_path(root: str, run_id: str) -> str:
    return os.path.join(root, "runs", f"{run_id}.failures")


def load(root: str, run_id: str) -> Record | None:
    """None if there is no such run. A record that cannot be read raises UsageError."""
    if not is_id(run_id):
        return None
    path = record_path(root, run_id)
    try:
        with open(path, "rb", opener=system.open_file) as file:
            fields = jsontext.loads(file.read().decode())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError):
        fields = None
    if isinstance(fields, dict) and isinstance(fields.get("format"), int) and fields["format"] > FORMAT:
        raise UsageError(f"run {run_id} was stored by a newer boundrun; upgrade to open it")
    if not _is_sound(fields, run_id):
        raise UsageError(f"the record of run {run_id} is damaged: {path}")
    return Record(root=root, **{name: fields[name] for name in _TYPES if name in fields})


def start_of(root: str, run_id: str) -> float:
    """When the run began, or 0 if that cannot be told without parsing its record, which a short run must not do."""
    try:
        with open(record_path(root, run_id), "rb", opener=system.open_file) as file:
            return float(file.read().partition(b', "started": ')[2].partition(b",")[0])
    except (OSError, ValueError):
        return 0


def load_if_sound(root: str, run_id: str) -> Record | None:
    try:
        return load(root, run_id)
    except UsageError:
        return None


def _is_sound(fields: Any, run_id: str) -> bool:
    return (
        isinstance(fields, dict)
        and fields.get("id") == run_id
        and all(isinstance(fields[name], types) for name, types in _TYPES.items() if name in fields)
        and all(isinstance(word, str) for word in fields.get("argv", []))
        and all(_is_range(pair) for pair in fields.get("cause_ranges") or [])
        and 0 <= fields.get("started", 0) < LATEST_START
        and fields.get("log", "").endswith(f"-{run_id}.log")  # so that pruning deletes only what we made
        and "\0" not in fields["log"]
    )


def _is_range(pair: object) -> bool:
    return isinstance(pair, list) and [type(number) for number in pair] == [int, int]

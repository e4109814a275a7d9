"""What a shell command amounts to for the brief: which command it is a run of, and which files it reads."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise

from boundrun.base.shell import Command, commands_in
from boundrun.brief.quotes import one_line

_SETTING_UP = ("", "export", "source", ".", "set", "echo", "true")
_WHOLE_READERS = ("cat", "bat", "nl", "less")
_STARTERS = ("npm", "npx", "pnpm", "yarn", "bun", "python", "node", "sh", "bash", "make", "just", "uv", "cargo", "go")
_CHECK_WORD = re.compile(r"(?:tests?|check|lint|spec|build|verify|tsc|mypy|vet|clippy)(?![a-z])")
_SED_RANGE = re.compile(r"(\d{1,9})(?:,(\d{1,9}))?p")
_OUR_RANGE = re.compile(r"(?:--lines=)?(\d{1,9})[:-](\d{1,9})")
_OUR_SYMBOL = re.compile(r"(?m)^\[boundrun\] ([^\n]{1,400}), lines (\d{1,9})-(\d{1,9}) of \d")
_OUR_VALUED = ("--symbol", "--lines", "--budget")
_HEAD_COUNT = re.compile(r"(?:-n?)?(\d{1,9})")

Read = tuple[str, tuple[int, int] | None]  # a path, and its lines unless all were read


def key_of(script: str, folder: str) -> str:
    """The same for `pytest -q`, `boundrun -- pytest -q` and `cd . && pytest -q 2>&1 | tail`."""
    return one_line("; ".join(f"{' '.join(words)} in {place}" for place, words in _steps(script, folder)))


def last_step(script: str) -> list[str]:
    """The words of the command that the script was run for, without the filters behind it."""
    return next((words for _, words in reversed(_steps(script, ""))), [script])


def is_named_like_a_check(script: str) -> bool:
    """Such as `npm run lint` or `python run_tests.py`, whose output may say nothing of what they are."""
    return any(
        _CHECK_WORD.search(" ".join(words[: 4 if words[0].startswith(_STARTERS) else 1]))
        for _, words in _steps(script, "")
        if words[0] != "test"
    )


def files_read(script: str, folder: str, output: str = "") -> list[Read]:
    """By the usual programs for it. Whether a word is really a file shows when the brief is made."""
    return [
        (os.path.join(place, os.path.expanduser(name)), span)
        for place, pipeline in _pipelines(script, folder)
        for name in _files_of(pipeline)
        for span in _symbol_lines(pipeline[0], output) or [_lines_of(pipeline)]
        if ">" not in script.replace("2>", "")
    ]


def _steps(script: str, folder: str) -> list[tuple[str, list[str]]]:
    steps = [(place, _unwrapped(pipeline[0])) for place, pipeline in _pipelines(script, folder)]
    return [(place, words) for place, words in steps if words[0] not in _SETTING_UP] or steps


def _pipelines(script: str, folder: str) -> Iterator[tuple[str, list[Command]]]:
    pipeline: list[Command] = []
    for command in commands_in(script):
        pipeline.append(command)
        if command.program == "cd" and len(command.words) == 2:
            folder = os.path.normpath(os.path.join(folder, os.path.expanduser(command.words[1])))
            pipeline = []
        elif not command.is_piped:
            yield folder, pipeline
            pipeline = []


def _unwrapped(command: Command) -> list[str]:
    words = [command.program, *command.words[1:]]
    return words[words.index("--") + 1 :] if command.program == "boundrun" and "--" in words[:-1] else words


def _files_of(pipeline: list[Command]) -> list[str]:
    first, *filters = pipeline
    names = [word for word in first.words[1:] if not word.startswith("-") and not word.isdecimal()]
    if any(command.program not in ("sed", "head", "nl", "cat") for command in filters):
        return []
    if first.program == "boundrun":
        names = [word for before, word in pairwise(first.words) if word in names and before not in _OUR_VALUED]
        return names[1:2] if names[:1] == ["read"] else []
    if first.program == "sed":
        return names[1:] if "-n" in first.words and names and _SED_RANGE.fullmatch(names[0]) else []
    return names if first.program in (*_WHOLE_READERS, "head") else []


def _symbol_lines(command: Command, output: str) -> list[tuple[int, int] | None]:
    """Only the answer to `boundrun read --symbol` says where the symbol was."""
    words = [part for word in command.words for part in word.split("=", 1)] if command.program == "boundrun" else []
    asked = [name.lower() for option, name in pairwise(words) if option == "--symbol"]
    notes = _OUR_SYMBOL.findall(output) if asked else []
    return [(int(first), int(last)) for name, first, last in notes if name.lower().endswith(asked[-1])]


def _lines_of(pipeline: list[Command]) -> tuple[int, int] | None:
    for command in pipeline:
        pattern = {"sed": _SED_RANGE, "boundrun": _OUR_RANGE, "head": _HEAD_COUNT}.get(command.program)
        found = next(filter(None, map(pattern.fullmatch, command.words[1:])), None) if pattern else None
        if command.program == "head":
            return 1, int(found[1]) if found else 10
        if found:
            return int(found[1]), int(found[2] or found[1])
    return None

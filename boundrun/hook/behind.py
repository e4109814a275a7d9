"""Finds the commands that a shell call would run behind boundrun."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from boundrun.base.programs import started_by
from boundrun.base.shell import commands_in, program_name
from boundrun.wrap.syntax import Unsure, every_pipeline_in

Unwrap = Callable[[list[str]], list[str]]  # from boundrun's arguments to the command that they name, if any

_SHELL = re.compile(r"(?:ba|z|da|k|fi)?sh")
# These run some of their arguments. To any other program, `boundrun` is the name of a folder or a package.
_STARTER = re.compile(
    r"timeout|g?time|env|nice|nohup|stdbuf|command|builtin|exec|noglob|sudo|doas|setsid|ionice|flock|caffeinate|watch"
    r"|xargs|find|uvx?|pipx|poetry|pdm|hatch|pipenv|pixi|conda|mise|direnv|py(?:thon|py)?[\d.]*"
)
_SCRIPT_BYTES = 4096  # enough of a short script to tell what it starts


@dataclass(frozen=True)
class Behind:
    """`typed` is the command that the host judges, and `words` one that it runs.

    `is_reworded`: the words are one more way to read a command, such as without its `timeout 5`.
    """

    typed: list[str]
    words: list[str]
    is_reworded: bool = False


def commands_behind(script: str, unwrap: Unwrap) -> Iterator[Behind]:
    for variables, words, later in _commands(script):
        typed = [*variables, *words]
        for found in _within(words, typed, unwrap):
            yield found
            # A rule may speak of a variable before the command, or of what it is piped into.
            yield replace(found, words=[*variables, *found.words], is_reworded=True)
            yield replace(found, words=[*found.words, *later], is_reworded=True)


def _commands(script: str) -> Iterator[tuple[list[str], list[str], list[str]]]:
    """Each simple command's variables and words, and the rest of its pipeline."""
    try:
        pipelines = every_pipeline_in(script)
    except Unsure:
        yield from ((command.variables, command.words, []) for command in commands_in(script) if command.words)
        return
    for elements in (pipeline.elements for pipeline in pipelines):
        for place, element in enumerate(elements, 1):
            if element.words:
                later = [word for each in elements[place:] for word in ("|", *each.words)]
                yield element.variables, element.words, later


def _within(words: list[str], typed: list[str], unwrap: Unwrap, is_behind: bool = False) -> Iterator[Behind]:
    """All that this command runs behind boundrun, and itself if it `is_behind` already."""
    program = program_name(words[0])
    is_starter = bool(_STARTER.fullmatch(program))
    if is_behind and not _is_boundrun(words[0]):
        yield Behind(typed, words)
        yield Behind(typed, started_by(["env", *words[1:]] if program == "xargs" else words), is_reworded=True)
    for at in range(len(words) if is_starter else 1):
        name, rest = program_name(words[at]), words[at + 1 :]
        if _is_boundrun(words[at]):
            options = rest[: rest.index("--")] if "--" in rest else []
            rest = rest[len(options) :] if any(word.startswith("$") for word in options[:1]) else rest
            if command := rest if name == "br" else unwrap(rest):
                yield from _within(command, typed, unwrap, is_behind=True)
            else:  # a subcommand may read a file that a rule keeps from the model
                yield Behind(typed, ["boundrun", *rest], is_reworded=True)
        elif script := " ".join(rest) if name == "eval" else _SHELL.fullmatch(name) and _script_in(rest):
            for _, command, _ in _commands(script):
                yield from _within(command, typed, unwrap, is_behind)


def _script_in(arguments: list[str]) -> str:
    """That of a shell's `-c`."""
    flags = [at for at, word in enumerate(arguments) if re.fullmatch(r"-[a-z]*c[a-z]*", word)]
    return next((word for word in arguments[flags[0] :] if not word.startswith("-")), "") if flags else ""


def _is_boundrun(word: str) -> bool:
    """Other programs are called `br` too."""
    name = program_name(word)
    if name != "br":
        return bool(re.fullmatch(r"(?:-\w*m)?boundrun(?:@.*|==.*|\.__main__)?", name))
    try:
        with open(shutil.which(os.path.expanduser(word)) or "", "rb") as file:
            return b"boundrun" in file.read(_SCRIPT_BYTES)
    except OSError:  # the shell may find one where the hook does not
        return True

"""Reads a shell command well enough to label it. What runs is always the text itself, never this reading.

Written out because `shlex` imports `re`, which every command of an agent would pay for.
"""

from __future__ import annotations

import os

_SHELLS = ("sh", "bash", "zsh", "dash")
_NOT_PROGRAMS = ("!", "{", "}", "if", "then", "else", "elif", "do", "while", "until", "time", "exec", "env", "command")
_LONGEST = 100_000


class Command:
    """One simple command."""

    def __init__(self, is_fed: bool = False) -> None:
        self.is_fed = is_fed  # its input comes from another command
        self.variables: list[str] = []
        self.words: list[str] = []
        self.is_piped = False  # its output goes to another command

    def add(self, word: str) -> None:
        name, equals, _ = word.partition("=")
        if not self.words and equals and name.isidentifier():
            self.variables.append(word)
        elif self.words or word not in _NOT_PROGRAMS:
            self.words.append(word)

    @property
    def program(self) -> str:
        return program_name(self.words[0]) if self.words else ""


def program_name(word: str) -> str:
    """Without its folder, and without the ending that it has on Windows."""
    name = os.path.basename(word)
    return name[:-4] if name[-4:].lower() in (".exe", ".cmd", ".bat") else name


def is_script(argv: list[str]) -> bool:
    """Whether it is `sh -c SCRIPT`."""
    return len(argv) == 3 and program_name(argv[0]) in _SHELLS and argv[1] in ("-c", "-lc")


def commands_of(argv: list[str]) -> list[Command]:
    """The command itself, or those of its script."""
    if is_script(argv):
        return commands_in(argv[2])
    command = Command()
    for word in argv:
        command.add(word)
    return [command]


def as_argv(script: str) -> list[str]:
    """A plain command as its words, and anything else as the script that it is."""
    plain = script.strip().removesuffix(" 2>&1")
    if not any(char in plain for char in "|&;<>()$`\n#*?~="):
        return next((command.words for command in commands_in(plain) if command.words), ["sh", "-c", script])
    return ["sh", "-c", script]


def quoted(text: str) -> str:
    return "'" + text.replace("'", "'\"'\"'") + "'"


def commands_in(script: str) -> list[Command]:
    script = script[:_LONGEST]
    commands, at = [Command()], 0
    heredoc_ends: list[str] = []
    while at < len(script):
        char = script[at]
        if script.startswith("\\\n", at) or char in " \t\r":
            at += 2 if char == "\\" else 1
        elif char == "#":
            at = _end_of_line(script, at)
        elif char in "<>" or script.startswith(("&>", "1>", "2>"), at):
            start = at
            at += len(script[at : at + 4]) - len(script[at + 1 : at + 4].lstrip("<>&|-"))
            target, at = read_word(script, at + (script[at : at + 1] == " "))
            if script.startswith("<<", start) and not script.startswith("<<<", start):
                heredoc_ends.append(target)
        elif char in "|&;()`\n":
            last = commands[-1]
            last.is_piped = char == "|" and "||" not in script[max(at - 1, 0) : at + 2]
            commands.append(Command(is_fed=last.is_piped or (last.is_fed and not last.words)))
            at += 1
            while char == "\n" and heredoc_ends and at < len(script):
                end = _end_of_line(script, at)
                if script[at:end].strip() == heredoc_ends[0]:
                    del heredoc_ends[0]
                at = end + 1
        else:
            word, at = read_word(script, at)
            commands[-1].add(word)
    return [command for command in commands if command.words or command.variables]


def read_word(script: str, at: int) -> tuple[str, int]:
    """The word that starts here, without its quotes, and where it ends."""
    pieces, in_double = [], False
    while at < len(script) and (in_double or script[at] not in " \t\r\n|&;()`<>"):
        char = script[at]
        if char == "'" and not in_double:
            end = script.find("'", at + 1)
            end = len(script) if end < 0 else end
            pieces.append(script[at + 1 : end])
            at = end
        elif char == '"':
            in_double = not in_double
        elif char == "\\" and (not in_double or script[at + 1 : at + 2] in '"\\$`'):
            at += 1
            pieces.append(script[at : at + 1])
        else:
            pieces.append(char)
        at += 1
    return "".join(pieces), min(at, len(script))


def _end_of_line(script: str, at: int) -> int:
    end = script.find("\n", at)
    return len(script) if end < 0 else end

"""The user's permission rules, in terms that all hosts share. Of a host's list, the first that matches decides."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from fnmatch import fnmatchcase

Matcher = Callable[[list[str]], bool]  # of a command's words


class Decision(IntEnum):
    ALLOW = 0
    ASK = 1
    DENY = 2


@dataclass(frozen=True)
class Permission:
    """Not `is_certain`: whether it holds depends on something that a hook is not told, such as the client's mode."""

    decision: Decision
    text: str
    origin: str
    matches: Matcher
    is_certain: bool = True


def by_text(matches: Callable[[str], object]) -> Matcher:
    """For a host that matches a command as it was typed, which may have been with either kind of quotes or none."""

    def spellings(words: list[str]) -> set[str]:
        in_double = " ".join(word if word.split() == [word] else f'"{word}"' for word in words)
        return {" ".join(words), shlex.join(words), in_double}

    return lambda words: any(map(matches, spellings(words)))


def by_glob(pattern: str) -> Matcher:
    """As fnmatch reads it, except that a final ` *` also matches a command without arguments."""
    return by_text(lambda text: fnmatchcase(text, pattern) or fnmatchcase(text, pattern.removesuffix(" *")))

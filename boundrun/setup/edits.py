"""What a host's set-up consists of: edits to files, each of which can be made twice and taken back."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from boundrun.base.jsonc import newline_of
from boundrun.hosts.parts import Finding

SIGNATURE = "Written by `boundrun init`"
SHELL_MARKS = ("# >>> boundrun >>>", "# <<< boundrun <<<")
MARKDOWN_MARKS = ("<!-- boundrun:start -->", "<!-- boundrun:end -->")


@dataclass(frozen=True)
class Edit:
    """Both functions get the file's text, "" if there is none, and raise ValueError if they cannot read it."""

    path: str
    add: Callable[[str], str] | None  # None: the file should hold nothing of ours
    strip: Callable[[str], str]
    new_mode: int = 0o644
    is_whole: bool = False


@dataclass
class Plan:
    """Launchers come before the settings that name them, since edits are made in this order and undone in reverse."""

    edits: list[Edit]
    notes: list[str] = field(default_factory=list)
    removal_notes: list[str] = field(default_factory=list)
    obstacle: str | None = None  # why it must not be set up here
    hindrances: Callable[[], Iterable[Finding]] = tuple  # for `doctor`


def combined(first: Edit, second: Edit) -> Edit:
    """Of one file."""

    def add(text: str) -> str:
        return (second.add or second.strip)((first.add or first.strip)(text))

    return Edit(
        first.path, (first.add or second.add) and add, lambda text: second.strip(first.strip(text)), first.new_mode
    )


def whole_file(path: str, content: str | None, mode: int = 0o644) -> Edit:
    """A file that is all ours. The content holds SIGNATURE, by which it is told from someone else's of that name."""

    def add(text: str) -> str:
        if text and SIGNATURE not in text:
            raise ValueError("boundrun did not write it")
        return content or ""

    return Edit(path, add if content else None, lambda text: "" if SIGNATURE in text else text, mode, is_whole=True)


def block(path: str, marks: tuple[str, str], body: str | None, mode: int = 0o644) -> Edit:
    """Lines between two marks, at the end of a text file."""
    opening, closing = marks

    def find(text: str) -> re.Match[str] | None:
        found = re.search(rf"(?ms)^{re.escape(opening)}\r?$.*?^{re.escape(closing)}(\r?\n|\Z)", text)
        if text.count(opening) != text.count(closing) or (found and found[0].count(opening) > 1):
            raise ValueError(f"`{opening}` and `{closing}` do not pair up")
        return found

    def add(text: str) -> str:
        newline = "\n" if marks == SHELL_MARKS else newline_of(text)  # to a shell, CR is part of a word
        ours = f"{opening}\n{body}{closing}\n".replace("\n", newline)
        if found := find(text):
            return text[: found.start()] + ours + text[found.end() :]
        return text + (newline * (1 if text.endswith("\n") else 2) if text else "") + ours

    def strip(text: str) -> str:
        while found := find(text):
            text = re.sub(r"(^|\n)\r?\n\Z", r"\1", text[: found.start()]) + text[found.end() :]
        return text

    return Edit(path, add if body else None, strip, mode)

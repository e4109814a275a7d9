"""The words for the members of a cause that are not shown."""

from __future__ import annotations

import re

from boundrun.base.text import fit
from boundrun.summary.causes import Cause
from boundrun.summary.findings import Finding

_TIME = re.compile(r"[\[(]?\d[\d:.,TZ/+-]*(?: ?m?s)?[\])]?")
_CLOCK = re.compile(r"\d\d:\d\d[\d:.,]*|\d{4}-\d\d-\d\d")
_NAME_BYTES = 120


def sibling_note(cause: Cause, hidden: list[Finding], count: int, texts: list[str], room: int) -> str:
    """How many more there are, and as many of their names or places as `room` allows."""
    first = cause.first
    if first.severity == "content":
        return f"{count} more in {fit(first.code, _NAME_BYTES)}"
    noun = "failure" + "s" * (count > 1) if first.name and first.handler.kind == "test" else first.code
    noun = "" if " " in noun else noun  # a rule in words has been quoted just above
    text = " ".join(filter(None, [str(count), "more", fit(noun, 60), "like this one"]))
    hidden = sorted(hidden, key=lambda member: not member.is_new)
    names = _names(first, hidden, texts) if room > 0 else []
    listed: list[str] = []
    for name in names:
        room -= len(name.encode()) + 2
        if room < 0:
            break
        listed.append(name)
    complete = len(listed) == len(names) and count == len(hidden)
    return f"{text}: {', '.join(listed + ['...'] * (not complete))}" if listed else text


def differ(cause: Cause, texts: list[str]) -> bool:
    """Whether the members differ in more than the time at which they were logged."""
    return len({_CLOCK.sub("", texts[member.heading]) for member in cause.members}) > 1


def _names(first: Finding, hidden: list[Finding], texts: list[str]) -> list[str]:
    if first.name:
        names = [member.name.split("::", 1)[-1] if len(hidden) > 12 else member.name for member in hidden]
        # Another test says more than the same test with other parameters.
        firsts = {name.partition("[")[0]: name for name in reversed(names)}
        names = [*reversed(firsts.values()), *names] if len(firsts) < len(names) else names
    elif first.file:
        by_file: dict[str, list[str]] = {}
        for member in hidden:
            by_file.setdefault(member.file, []).append(member.line)
        root = _shared_folder([first.file, *by_file])
        names = [
            f"{file.removeprefix(root)}:{','.join([*dict.fromkeys(filter(None, at))][:8])}".rstrip(":")
            for file, at in by_file.items()
        ]
    else:
        known = set(texts[first.heading].split())
        differing = ([word for word in texts[member.heading].split() if word not in known] for member in hidden)
        names = [
            " ".join([word for word in words if not _TIME.fullmatch(word)][:1] or words[:1]) for words in differing
        ]
        names = [] if len(hidden) > 200 else [name.rstrip(":,;") for name in names if ":" not in name[:3]]
    return [fit(name, _NAME_BYTES) for name in dict.fromkeys(names) if name]


def _shared_folder(paths: list[str]) -> str:
    """Of absolute paths; the one that is shown in full has said it already."""
    folder = paths[0].rpartition("/")[0] if paths[0].startswith("/") else ""
    while folder and not all(path.startswith(folder + "/") for path in paths):
        folder = folder.rpartition("/")[0]
    return folder and folder + "/"

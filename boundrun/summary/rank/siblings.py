"""The words for the members of a cause that are not shown."""

import re
from collections.abc import Container

from boundrun.base.text import fit
from boundrun.summary.find.blocks import Finding
from boundrun.summary.find.causes import Cause
from boundrun.summary.rank.pieces import Note

_TIME = re.compile(r"[\[(]?\d[\d:.,TZ/+-]*(?: ?m?s)?[\])]?")
_NAME_BYTES = 120
_MOST_NAMES = 300


def sibling_note(cause: Cause, first: Finding) -> Note:
    def words(count: int, names: list[str]) -> str:
        noun = "failure" + "s" * (count > 1) if first.name and first.handler.kind == "test" else first.code
        noun = "" if " " in noun else fit(noun, _NAME_BYTES // 2)  # a rule in words has been quoted just above
        text = " ".join(filter(None, [str(count), "more", noun, "like this one"]))
        listed = _by_file(names) if first.file and not first.name else names
        return f"{text}: {', '.join(listed + ['...'] * (len(names) < count))}" if names else text

    return Note({member.heading: member.count for member in cause.members}, words, first.indexes)


def _by_file(places: list[str]) -> list[str]:
    lines: dict[str, list[str]] = {}
    for place in places:
        file, colon, line = place.rpartition(":")
        lines.setdefault(file + colon, []).append(line)
    return [file + ",".join(numbers) for file, numbers in lines.items()]


def sibling_names(
    cause: Cause, first: Finding, texts: list[str], news: Container[Finding]
) -> tuple[list[tuple[int, str]], bool]:
    """Each other member's line and name, the most telling first, and whether they are different things to fix."""
    others = sorted((one for one in cause.members if one is not first), key=lambda one: one not in news)[:_MOST_NAMES]
    if first.name:
        scope = first.name.rpartition("::")[0] + "::"
        names = {one: one.name.removeprefix(scope) for one in others}
        kinds = {one: one.name.partition("[")[0] for one in others}  # another test says more than other parameters
    elif first.file:
        folder = _shared_folder([one.file for one in cause.members[:_MOST_NAMES]])
        names = {one: f"{one.file.removeprefix(folder)}:{one.line}".rstrip(":") for one in others}
        kinds = {one: one.file for one in others}
    else:
        known = set(texts[first.heading].split())
        kinds = names = {one: _other_word(texts[one.heading], known) for one in others}
    leaders = set({kinds[one]: one for one in reversed(others)}.values())
    others.sort(key=lambda one: (one not in news, one not in leaders))
    distinct = {names[one]: one for one in reversed(others)}
    listed = [
        (one.heading, fit(names[one], _NAME_BYTES)) for one in others if names[one] and distinct[names[one]] is one
    ]
    return listed, len(leaders) > 1 or not first.name


def _other_word(text: str, known: set[str]) -> str:
    words = [word for word in text.split() if word not in known]
    word = next((word for word in words if not _TIME.fullmatch(word)), "".join(words[:1]))
    return "" if ":" in word[:3] or word[4:5] == "-" == word[7:8] else word.rstrip(":,;")  # only the time differs


def _shared_folder(paths: list[str]) -> str:
    """Of absolute paths; the one that is shown in full has said it already."""
    folder = paths[0].rpartition("/")[0] if paths[0].startswith("/") else ""
    while folder and not all(path.startswith(folder + "/") for path in paths):
        folder = folder.rpartition("/")[0]
    return folder and folder + "/"

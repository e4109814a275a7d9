"""Outlines of Markdown: each heading with the lines of its section."""

import re
from collections.abc import Iterator

from boundrun.read.symbol import Outline, Symbol

_HASHES = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINE = re.compile(r" {0,3}(=+|-+)[ \t]*")
_FENCE = re.compile(r"[ \t]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})")
_NOT_A_PARAGRAPH = re.compile(r" {4}|\t| {0,3}(?:[-*+]\s|\d+[.)]\s|[>|<])")


def outline(text: str) -> Outline:
    lines = text.removesuffix("\n").split("\n")
    headings = list(_headings(lines))
    ends, next_start = [], dict.fromkeys(range(1, 7), len(lines) + 1)
    for number, level, _ in reversed(headings):
        ends.append(next_start[level] - 1)
        next_start.update(dict.fromkeys(range(level, 7), number))
    found = Outline()
    above: list[tuple[int, Symbol]] = []
    for (number, level, title), last in zip(headings, reversed(ends), strict=True):
        above = [entry for entry in above if entry[0] < level]
        parent = above[-1][1] if above else None
        above.append((level, found.add(parent, title, "heading", (number, last), f"{'#' * level} {title}")))
    return found


def _headings(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    """Each with its line, level and title."""
    front_matter = lines.index("---", 1) + 1 if lines[0] == "---" and "---" in lines[1:] else 0
    fence, in_comment = "", False
    paragraph: list[str] = []
    for number, line in enumerate(lines[front_matter:], front_matter + 1):
        before, paragraph = paragraph, []
        if fence:
            fence = "" if line.strip().startswith(fence) and not line.strip().strip(fence[0]) else fence
        elif in_comment or line.startswith("<!--"):
            in_comment = "-->" not in line
        elif match := _FENCE.match(line):
            fence = match[1]
        elif match := _HASHES.match(line):
            bare = match[2].rstrip().rstrip("#")
            if title := (bare if bare[-1:].isspace() else match[2]).strip():
                yield number, len(match[1]), title
        elif match := _UNDERLINE.fullmatch(line):
            if before and not _NOT_A_PARAGRAPH.match(before[0]):
                yield number - len(before), 1 if "=" in match[1] else 2, " ".join(map(str.strip, before))
        elif line.strip():
            before.append(line)
            paragraph = before

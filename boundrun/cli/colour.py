"""Colour for a person at a terminal, as far as the budget has bytes to spare."""

from boundrun.summary import lexicon

_RED, _GREEN, _YELLOW, _DIM, _RESET = "\x1b[31m", "\x1b[32m", "\x1b[33m", "\x1b[2m", "\x1b[0m"


def coloured(summary: str, spare_bytes: int) -> str:
    lines = summary.split("\n")
    for index in reversed(range(len(lines))):  # from the end, so that the status has colour if anything has
        code = _code(lines[index])
        if code and spare_bytes >= len(code + _RESET):
            spare_bytes -= len(code + _RESET)
            lines[index] = code + lines[index] + _RESET
    return "\n".join(lines)


def _code(line: str) -> str:
    if line.startswith("[boundrun] exit "):
        return _GREEN if line.startswith("[boundrun] exit 0") else _RED
    if line.startswith(("[boundrun]", "[... ")):
        return _DIM
    return {lexicon.STRONG: _RED, lexicon.WARNING: _YELLOW}.get(lexicon.level(line[:1000]), "")

"""A first draft of a handler, from a run that it is to understand."""

import re
from collections import Counter

import tomli_w

from boundrun.base.masking import MASK
from boundrun.base.text import CUT
from boundrun.summary import lexicon
from boundrun.summary.find.reading import Reading

_GUIDE = """\
# Each pattern is a regular expression that is tried at the start of a line; a list means any of them.
# The patterns below are guesses from one run. `boundrun handlers test {name}` checks the samples,
# and `boundrun handlers explain RUN` says which rule kept or dropped each line.

{fields}# totals = '\\d+ passed, \\d+ failed'   # the tool's counts: always shown
# keep = 'Wrote '                      # what it made or changed

# One table for each kind of failure. Named groups: name, file, line, rule, message, severity.
# [[blocks]]
# start = 'FAIL (?P<name>\\S+)'
# end = '----'                         # default: where the indentation ends
# headline = '\\s+reason: '

[[samples]]
{sample}"""
_ROUTINE = 10
_WORDS_IN_A_GUESS = 3


def scaffold(name: str, reading: Reading, sample_file: str) -> str:
    texts = [text for text in reading.lines.texts if any(map(str.isalpha, text))]
    by_start = Counter(map(_start_of, texts))
    risky = {_start_of(text) for text in texts if lexicon.level(text) != lexicon.NONE}
    noise = [start for start, count in by_start.most_common(5) if count >= _ROUTINE and start not in risky]
    fields = {"kind": "build", "signature": _start_of(texts[0]) if texts else name, "noise": noise}
    facts = [cause["headline"].split(CUT)[0][:120] for cause in reading.cause_list()[:3]]
    facts = facts or [text.strip().split(CUT)[0][:120] for text in texts[-1:] if _start_of(text) not in noise]
    sample = {"file": sample_file, "exit": 1 if reading.exit is None else reading.exit, "must_keep": facts}
    return _GUIDE.format(name=name, fields=tomli_w.dumps(fields), sample=tomli_w.dumps(sample))


def _start_of(line: str) -> str:
    """A pattern for the line's first words. One that is no plain word may vary, so it is left open."""
    first = line.split()[:_WORDS_IN_A_GUESS]
    words = [r"\S+" if re.search(r"[\d/]", word) or MASK in word else re.escape(word) for word in first]
    return r"\s+" * line[0].isspace() + r"\s+".join(words)

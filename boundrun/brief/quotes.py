"""The user's own words, as the brief quotes them: on one line, and with credentials masked before any cut."""

import re

from boundrun.base.masking import redacted
from boundrun.base.text import fit, printable

_MOST_BYTES = 600
_LONGEST_PROMPT = 100_000
# The client's own housekeeping, which asks nothing of the agent.
_HOUSEKEEPING = re.compile(r"/(?:compact|clear|model|cost|context|status|help|exit|resume|usage|config)(?:\s|$)")
_PASTED = re.compile(r"(?ms)^[ \t]*```.*?(?:^[ \t]*```|\Z)|^(?:>| {4}|\t)[^\n]*")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|\n")
_DECIDES = re.compile(
    r"(?i)^\W{0,4}(?:(?:and|but|also|please|ok|okay|no|so)[, ]{1,2}){0,2}"
    r"(?:do not|don[’']t|never|always|only|avoid|keep|use|prefer|leave|stick|go with|no more|make sure|remember)\b"
    r"|\b(?:decided|decision|agreed|chose|instead of|rather than|from now on|must|should (?:not|never|always)"
    r"|let[’']s (?:use|go|keep|stick|not)|we(?:[’']ll| will| are|[’']re) (?:use|using|go|going|keep|not))\b"
    r"|[,;:] (?:(?:and|but) )?(?:do not|don[’']t|never)\b"
)


def one_line(text: str) -> str:
    return fit(printable(" ".join(redacted(text[:_LONGEST_PROMPT]).split())[: 4 * _MOST_BYTES]), _MOST_BYTES)


def request_in(prompt: str) -> str:
    return "" if _HOUSEKEEPING.match(prompt) else one_line(prompt)


def decisions_in(prompt: str) -> list[str]:
    """Sentences that lay down a rule or a choice, by their English wording. Pasted code and logs are passed over."""
    prose = _PASTED.sub("", redacted(prompt[:_LONGEST_PROMPT]))
    sentences = (sentence.strip(" \r-*") for sentence in _SENTENCE_END.split(prose))
    return [one_line(one) for one in sentences if len(one) < 400 and not one.endswith("?") and _DECIDES.search(one)]

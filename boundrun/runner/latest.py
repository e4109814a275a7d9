"""The one line of fresh output that best tells how a running command is doing."""

import re

from boundrun.summary import lexicon
from boundrun.summary.clip import clipped

_PROMPT = re.compile(r"(?i)(?:[?:>]|[\[(]y(?:es)?/n[^\])]{0,20}[\])])\s*$")
_LOOKED_AT = 400


def latest_news(fresh: list[str]) -> str:
    """An unfinished prompt, else a new error, else where a server listens, else the newest line."""
    *finished, unfinished = fresh
    lines = [clipped(" ".join(line.split()), 300) for line in [*finished[-_LOOKED_AT:], unfinished] if line.strip()]
    if _PROMPT.search(unfinished[-300:]):
        return lines[-1]
    errors = (line for line in reversed(lines) if lexicon.level(line) == lexicon.STRONG)
    ready = (line for line in reversed(lines) if lexicon.is_serving(line))
    return next(errors, None) or next(ready, None) or "".join(lines[-1:])

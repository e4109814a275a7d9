"""JSON through the standard library's C module alone: importing `json` pulls in `re`, a third of a short run."""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def dumps(value: object) -> str:
    make_encoder: Any = _json.make_encoder
    encode = make_encoder(None, str, _json.encode_basestring_ascii, None, ": ", ", ", False, False, True)
    return "".join(encode(value, 0))


def loads(text: str) -> Any:
    """Like `json.loads`, except that nesting too deep for the parser is a ValueError too."""
    make_scanner: Any = _json.make_scanner
    text = text.strip()
    try:
        value, end = make_scanner(_Options)(text, 0)
        if end == len(text):
            return value
    except RecursionError:
        raise ValueError("JSON is nested too deeply") from None
    except (StopIteration, SystemError, ValueError):  # the scanner has no error class until `json` is imported
        pass
    import json

    return json.loads(text)  # raises, with the place of the fault

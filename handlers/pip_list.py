"""pip list and pip freeze, also uv's."""

from boundrun.summary.rules import Handler

_HEADER = r"Package +Version(?:$| +(?:Latest|Location|Editable|Build))"

HANDLER = Handler(
    "pip_list",
    "content",
    signature=_HEADER,
    command=r"(?:uv |python[\d.]* -m )?pip[\d.]* (?:list|freeze|show)\b",
)

"""In code mode a command's whole output goes to a script of the model's, which may print it or work on it."""

import os
import re

from boundrun.hosts.codex.locate import transcript_of
from boundrun.hosts.rows import parse, string, table

_TAIL_BYTES = 1 << 20  # the script is among the transcript's last rows
_TEXTS = re.compile(r"""//.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`((?:\\.|[^`\\])*)`""")
_USES = re.compile(r"(?<![\w$.])[\w$.]++(?=\s*\()|\boutput\s*(?:[.[]|[!=]=)")
_HANDS_ON = re.compile(
    r"text|notify|String|JSON\.stringify|(?:tools|Promise)\.\w+|for|if|catch|async|await|.*\.(?:map|forEach|join|push)"
)


def script_reads_the_output(conversation: str) -> bool:
    """In doubt it does."""
    scripts = _running_scripts(transcript_of(conversation))
    return not scripts or not all(map(only_prints, scripts))


def only_prints(script: str) -> bool:
    code = _TEXTS.sub(lambda text: " ".join(re.findall(r"\$\{([^}]*)", text[1] or "")), script)
    return all(map(_HANDS_ON.fullmatch, _USES.findall(code)))


def _running_scripts(transcript: str | None) -> list[str]:
    """Those without a result, and the last, which may go on after one."""
    try:
        with open(transcript or "", "rb") as file:
            file.seek(max(os.path.getsize(file.name) - _TAIL_BYTES, 0))
            items = [table(table(parse(line)).get("payload")) for line in file if b'"custom_tool_call' in line]
    except OSError:
        return []
    answered = {item.get("call_id") for item in items if "output" in item}
    calls = [item for item in items if item.get("name") == "exec" and "input" in item]
    return [string(call["input"]) for call in calls if call.get("call_id") not in answered or call is calls[-1]]

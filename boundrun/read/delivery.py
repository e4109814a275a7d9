"""Whether what `read` printed has surely reached the reader. A host cuts a call's output as a whole."""

import os
import stat
from collections.abc import Iterator

import psutil

from boundrun.base.shell import commands_of, is_script
from boundrun.capture import may_have_had_children
from boundrun.hosts import host_called
from boundrun.hosts.rows import parse

_SILENT = ("cd", "export", ":", "true", "")


def is_all_of_its_call(conversation: str) -> bool:
    """No other command shares our output. A file may be the host's or anyone's."""
    if stat.S_ISREG(os.fstat(1).st_mode):
        return False
    try:
        process = psutil.Process()
        callers = [one for one in process.parents()[:2] if _is_in(one, conversation)]
        argv = callers[0].cmdline() if callers else []
    except psutil.Error:
        return False
    if may_have_had_children():  # a shell ran other commands, and then became this process
        return False
    printing = [command for command in commands_of(argv) if command.program not in _SILENT]
    return not callers or (len(callers) == 1 and is_script(argv) and len(printing) == 1)


def stands_in(transcript: str, offset: int, host: str, printed: str) -> bool:
    """Whole, in a result that the model was given after the offset."""
    wanted, result_in = "".join(printed.split()), host_called(host).module("locate").result_in
    try:
        with open(transcript, "rb") as file:
            file.seek(offset)
            rows = (parse(line) for line in file if len(line) > len(wanted))
            return any(wanted in _dense(text) for row in rows if row for text in _strings(result_in(row)))
    except OSError:
        return False


def _is_in(process: psutil.Process, conversation: str) -> bool:
    try:
        return conversation in process.environ().values()
    except psutil.AccessDenied:  # another user's
        return False


def _dense(text: str) -> str:
    return "".join(text.split())


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)

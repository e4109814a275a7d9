"""A program gets its arguments as one line, and parts that itself. This writes the line, or refuses to."""

import errno
import os
import re
import sys
from ctypes import POINTER, byref, c_int, c_void_p
from ctypes.wintypes import LPCWSTR, LPWSTR
from subprocess import list2cmdline

from boundrun.base.windows.api import checked, free, function

assert sys.platform == "win32"

_LONGEST_BATCH_LINE = 8191
_PLAIN = re.compile(r"[\w#$*+\-./:?@\\~]+")
_ACTIVE = re.compile(r"[&|<>^!]")  # cmd.exe acts on these wherever a batch file uses them outside quotes
_OWN_WORDS = re.compile(r"(?i)(?<![\w.-])(?:set|call|for|if)(?![\w.-])")


def for_program(argv: list[str]) -> str:
    """Our caller's own spelling where we have it, since cmd.exe and others part a line by rules of their own."""
    ours: str = function("GetCommandLineW", gives=LPCWSTR)()
    count = len(argv) - 1
    if count and sys.orig_argv[-count:] == argv[1:]:
        starts = [gap.end() for gap in re.finditer(r"[ \t]+", ours)]
        for start in starts[: len(starts) - count + 1]:
            if _parted(f"x {ours[start:]}")[1:] == argv[1:]:
                return f"{list2cmdline(argv[:1])} {ours[start:]}"
    return list2cmdline(argv)


def for_batch_file(path: str, arguments: list[str]) -> str:
    """The line for cmd.exe, which runs every batch file."""
    line = " ".join([f'"{path}"', *(word if _PLAIN.fullmatch(word) else f'"{word}"' for word in arguments)])
    line = f'cmd.exe /d /e:on /v:off /s /c "{line}"'
    if why := _harm(path, arguments, line):
        raise OSError(errno.EINVAL, f"it is a batch file, and {why}. With `cmd /c` before it, cmd.exe's rules apply")
    return line


def _harm(path: str, arguments: list[str], line: str) -> str:
    if len(line) > _LONGEST_BATCH_LINE:
        return f"cmd.exe takes a line of at most {_LONGEST_BATCH_LINE:,} characters"
    if "%" in line:
        return "cmd.exe may take the % in its path or arguments for the start of a variable"
    for place, word in enumerate(arguments, 1):
        if re.search(r'["\r\n\x1a]', word):
            return f"cmd.exe cannot pass on the double quote or line break in argument {place}"
        if word.endswith("\\") and not _PLAIN.fullmatch(word):
            return f"the backslash at the end of argument {place} would swallow its closing quote"
        if (active := _ACTIVE.search(word)) and not _only_hands_on(path):
            return f"cmd.exe could act on the {active[0]} in argument {place}"
    return ""


def _only_hands_on(path: str) -> bool:
    """Whether it touches its arguments only as `PROGRAM %*`, as npm's and Gradle's launchers do. Quotes hold there."""
    with open(path, encoding="latin-1") as file:
        script = re.sub(r"(?im)^[ \t@]*(?:rem\b|::).*", "", file.read())
    if re.search(r"(?i)enabledelayedexpansion|%(?:~[a-z]*)?[1-9]|\bshift\b|cmdcmdline", script):
        return False
    befores = (line[: use.start()] for line in script.split("\n") for use in re.finditer(r"%\*", line))
    return not any(before.count('"') % 2 or _OWN_WORDS.search(re.sub('".*?"', "", before)) for before in befores)


def _parted(line: str) -> list[str]:
    count = c_int()
    part = function("CommandLineToArgvW", LPCWSTR, c_void_p, gives=POINTER(LPWSTR), library="shell32")
    words = checked(part(line, byref(count)))
    try:
        return list(words[: count.value])
    finally:
        free(words)


def command_processor() -> str:
    """Not COMSPEC, which may name a shell with other rules."""
    return os.path.join(os.environ.get("SYSTEMROOT", "C:\\Windows"), "System32", "cmd.exe")

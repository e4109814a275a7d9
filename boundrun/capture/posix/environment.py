"""The environment as our caller gave it. Under the C locale, Python sets LC_CTYPE before any code of ours runs."""

import os

_COERCED_LOCALES = ("C.UTF-8", "C.utf8", "UTF-8")  # what it sets it to (PEP 538)


def callers_environment() -> dict[str, str]:
    environment = dict(os.environ)
    environment.pop("", None)  # posix_spawn refuses a variable with no name
    if environment.get("LC_CTYPE") in _COERCED_LOCALES and not environment.get("LC_ALL"):
        if (given := _ctype_at_start()) is None:
            del environment["LC_CTYPE"]
        else:
            environment["LC_CTYPE"] = given
    return environment


def _ctype_at_start() -> str | None:
    """The system remembers the environment that a process began with."""
    try:
        with open("/proc/self/environ", "rb") as file:
            entries = os.fsdecode(file.read()).split("\0")
        return next((entry.partition("=")[2] for entry in entries if entry.startswith("LC_CTYPE=")), None)
    except OSError:
        pass
    try:
        import psutil  # slow to load, but macOS has no /proc

        return psutil.Process().environ().get("LC_CTYPE")
    except Exception:  # a sandbox hides the process from itself: Python left it alone if LANG names a locale
        return None if os.environ.get("LANG", "") in ("", "C", "POSIX") else os.environ["LC_CTYPE"]

"""The test for an allow rule that lets any command through."""

import os
from fnmatch import fnmatchcase

from boundrun.base.files import with_tilde
from boundrun.hosts.parts import Finding, Rule


def covers_any_command(pattern: str) -> bool:
    """Whether a glob that names boundrun matches it with any command after it, by whatever path or options."""
    before, name, after = pattern.rpartition("boundrun")
    if not name or not (before[-1:] in ("", " ", "*") or before.endswith(os.sep)):
        return False
    if before.split()[:1] not in ([], ["*"], ["uv"], ["uvx"], ["pipx"]) and "/" not in before and "-m" not in before:
        return False  # boundrun is only an argument, as in `cat boundrun*`
    is_open_after_options = after.startswith(" -") and after.endswith("*") and " -- " not in after.rstrip("* ")
    is_open_after_options &= after.split()[:1] not in (["--help*"], ["--help"], ["--version*"], ["--version"])
    return is_open_after_options or any(fnmatchcase(rest, after) for rest in (" -- any thing", " any thing"))


def blanket_rule(rule: Rule) -> Finding:
    message = f"{with_tilde(rule.file)} allows `{rule.text}`, so any command runs behind boundrun, also a denied one"
    return Finding(
        "problem", message, "delete that rule" + f"; this one is safe: {rule.safe_form}" * bool(rule.safe_form)
    )

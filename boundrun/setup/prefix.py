"""The shell prefix. Someone else's is chained, not lost."""

import json
import os
import shlex

from boundrun.base import jsonc
from boundrun.base.files import text_or_empty, with_tilde
from boundrun.hosts.host import Host
from boundrun.hosts.parts import Finding, Prefix
from boundrun.hosts.rows import table
from boundrun.setup import launchers
from boundrun.setup.edits import SIGNATURE, Edit, Plan, whole_file
from boundrun.setup.scope import Scope, names_launcher

LAUNCHER = "shell-prefix"
_PROTECTED = ("/bin/", "/sbin/", "/usr/bin/", "/System/")  # macOS starts a program from here without DYLD_* variables
_READING_NO_FILE = {"bash": "--posix", "zsh": "-f"}
_OWN_SHELL = "The shell prefix runs in {}, which keeps your DYLD_* variables. If you uninstall that, run init again."


def plan(host: Host, scope: Scope, part: Prefix) -> Plan:
    keys, launcher = ("env", part.variable), scope.own(LAUNCHER)
    weaker = [_prefix_in(path, part) for path in part.files[part.files.index(part.file) + 1 :]]
    present = _prefix_in(part.file, part)
    recorded = _chain_of(present)
    replaced = recorded.get("replaced") if _is_ours(present) else present
    chained = replaced if replaced is not None else _inherited(part, weaker, recorded.get("inherited"))
    interpreter = _interpreter(launcher, part)
    is_in_use = os.environ.get(part.variable) == launcher

    def strip(text: str) -> str:
        if not _is_ours(jsonc.get(text, keys)):
            return text
        return jsonc.delete(text, keys) if replaced is None else jsonc.put(text, keys, replaced)

    chain = {"about": SIGNATURE, "replaced": replaced, "chained": chained, "inherited": None}
    if replaced is None and all(prefix is None for prefix in weaker):
        chain["inherited"] = chained
    made = Plan(
        [
            whole_file(scope.own("chain.json"), json.dumps(chain) + "\n" if chained or replaced is not None else None),
            launchers.prefix(launcher, host, _shell_words(chained, part.cut_at), is_in_use, interpreter),
            Edit(part.file, lambda text: jsonc.put(text, keys, launcher), strip, 0o600),
        ],
        [f"Your shell prefix still runs, inside boundrun's: {chained}"] * bool(chained)
        + [_OWN_SHELL.format(interpreter.split()[0])] * (interpreter != launchers.SH),
        [
            f"This session still starts {with_tilde(launcher)}, so it stays and now only runs the command. "
            f"Restart {host.title}; another --remove then deletes it."
            if is_in_use
            else f"Restart {host.title}: a running session may still start the deleted shell prefix."
        ],
        part.if_cut if part.cut_at in launcher else None,
    )
    if stronger := _overriding_file(part):
        if not scope.is_project:
            made.notes.append(f"{stronger} has its own shell prefix, which wins here: use --project to chain it.")
        message = f"{stronger} has its own shell prefix, so nothing is wrapped in this project"
        made.hindrances = lambda: [
            Finding("problem", message, f"run `boundrun init {host.name} --project`, which chains it")
        ]
    return made


def _interpreter(launcher: str, part: Prefix) -> str:
    """sh, unless that would drop variables which the user's own shell keeps. Then that shell, as long as it exists."""
    present = text_or_empty(launcher).partition("\n")[0].removeprefix("#!")
    if present != launchers.SH and os.path.isfile(present.partition(" ")[0]):
        return present
    names = [*os.environ, *(name for path in part.files for name in table(jsonc.peek(path, ("env",))))]
    shell = os.environ.get("SHELL", "")
    flag = _READING_NO_FILE.get(os.path.basename(shell))
    is_usable = flag and os.path.isabs(shell) and os.path.isfile(shell) and shell.split() == [shell]
    is_better = not os.path.realpath(shell).startswith(_PROTECTED) and any(name.startswith("DYLD_") for name in names)
    return f"{shell} {flag}" if is_usable and is_better else launchers.SH


def _is_ours(prefix: object) -> bool:
    return names_launcher(prefix, LAUNCHER)


def _prefix_in(path: str, part: Prefix) -> str | None:
    prefix = jsonc.peek(path, ("env", part.variable))
    return prefix if isinstance(prefix, str) else None


def _chain_of(prefix: str | None) -> dict[str, str | None]:
    """What one of our prefixes took the place of (`replaced`), runs (`chained`), and found in the environment."""
    if not prefix or not _is_ours(prefix):
        return {}
    try:
        return dict(json.loads(text_or_empty(os.path.join(os.path.dirname(prefix), "chain.json"))))
    except ValueError:
        return {}


def _inherited(part: Prefix, weaker: list[str | None], inherited_before: str | None) -> str | None:
    """Someone else's prefix that would apply were ours not there."""
    for prefix in weaker:
        if prefix is not None:
            return _chain_of(prefix).get("chained") if _is_ours(prefix) else prefix
    prefix = os.environ.get(part.variable)
    # Inside a session the variable may have come from the settings, and then says nothing of the user's environment.
    is_from_settings = _is_ours(prefix) or any(prefix == _prefix_in(path, part) for path in part.files)
    return inherited_before if not prefix or is_from_settings else prefix


def _shell_words(prefix: str | None, cut_at: str) -> str:
    if not prefix:
        return ""
    program, cut, flags = prefix.rpartition(cut_at)
    return f"{shlex.quote(program)}{cut}{flags}" if program else shlex.quote(prefix)


def _overriding_file(part: Prefix) -> str | None:
    path = next((path for path in part.files if _prefix_in(path, part) is not None), None)
    return with_tilde(path) if path and path != part.files[-1] and not _is_ours(_prefix_in(path, part)) else None

"""The route on Windows: a file that Git Bash reads before a call, in which it becomes the shim.

Git Bash rewrites what looks like a path on its way to a Windows program, and parts a command line by rules of its own.
So the rewriting is off on the way to Python, the script travels in a variable, and its start puts both right again.
"""

import os
from shlex import quote

from boundrun.base import jsonc
from boundrun.base.files import with_tilde
from boundrun.capture import on_path
from boundrun.hosts.host import Host
from boundrun.hosts.parts import Finding, GitBash
from boundrun.setup import launchers
from boundrun.setup.edits import SIGNATURE, Edit, Plan, whole_file
from boundrun.setup.scope import Scope
from boundrun.setup.startup_file import is_ours, obstacle

_KEYS = ("env", "BASH_ENV")
_SHIM = """\
import os, sys
host, *argv = sys.argv[1:]
try:
    from boundrun.hosts.entry import shim
    shim(host, argv[0], argv, "_BR_SCRIPT")
except Exception:
    pass
import subprocess
sys.exit(subprocess.call([*argv[:2], 'eval "$_BR_SCRIPT"'], stdin=0, stdout=1, stderr=2))
"""
_REWRITING = ("MSYS2_ENV_CONV_EXCL", "MSYS2_ARG_CONV_EXCL", "MSYS_NO_PATHCONV")


def file_of(scope: Scope) -> str:
    return scope.own("shell", "bash-env")


def program(part: GitBash) -> str | None:
    """Where the host looks for it. The `bash` on PATH may be WSL's."""
    named = [*(jsonc.peek(path, ("env", part.variable)) for path in part.files), os.environ.get(part.variable)]
    git = on_path("git") or ""
    folders = [os.path.join(git, "..", ".."), os.path.join(git, "..", "..", "..")] * bool(git)
    folders += [os.path.join(folder, "Git") for folder in [os.environ.get("PROGRAMFILES")] if folder]
    found = [*named, *(os.path.normpath(os.path.join(folder, "bin", "bash.exe")) for folder in folders)]
    return next((path for path in found if isinstance(path, str) and os.path.isfile(path)), None)


def plan(host: Host, scope: Scope, part: GitBash) -> Plan:
    """A BASH_ENV of the user's own stays, and can read ours."""
    ours = file_of(scope)
    values = [*(jsonc.peek(path, _KEYS) for path in part.files), os.environ.get("BASH_ENV")]
    theirs = next((value for value in values if isinstance(value, str) and value and not is_ours(value)), None)

    def strip(text: str) -> str:
        return jsonc.delete(text, _KEYS) if is_ours(jsonc.get(text, _KEYS)) else text

    findings = []
    if theirs:
        message = f"your BASH_ENV stays, so commands are wrapped only if {with_tilde(theirs)} reads boundrun's"
        findings = [Finding("note", message, f"put this line at its top: . {quote(ours)}")]
    missing = (
        f"{host.title} can be set up only with Git Bash, which was not found. Install Git for Windows or set "
        f"{part.variable}; or give it instructions: boundrun init agents --project"
    )
    return Plan(
        [
            whole_file(ours, _text(host, ours)),
            Edit(part.file, strip if theirs else lambda text: jsonc.put(text, _KEYS, ours), strip, 0o600),
        ],
        [f"Y{finding.message[1:]}: {finding.remedy}" for finding in findings],
        obstacle=obstacle(host, scope) if program(part) else missing,
        hindrances=lambda: findings,
    )


def _text(host: Host, ours: str) -> str:
    shell = host.module("shell")
    names, values = " ".join(_REWRITING), "".join(f"${{{name}+export {name}=${{{name}@Q}}; }}" for name in _REWRITING)
    return f"""\
# {SIGNATURE}. {host.title}'s settings name this file: take it out with --remove, not by hand.
[ "${{BASH_ENV-}}" != {quote(ours)} ] || unset BASH_ENV
{launchers.usable()}\
if [[ -z ${{_BR_SCRIPT-}} && ${{{shell.AGENT_VARIABLE}-}} = *{shell.AGENT_ENDING} && $# = 0 ]] &&
    [[ ${{BASH_EXECUTION_STRING-}} = {shell.CALL_PATTERN} ]] && _br_usable {quote(ours)}; then
    export _BR_SCRIPT="unset _BR_SCRIPT {names}; {values}$BASH_EXECUTION_STRING"
    unset {names}
    export {_REWRITING[0]}='*'
    _br_flags=-c
    ! shopt -q login_shell || _br_flags=-lc
    exec "$_br_python" -E -P -c {quote(_SHIM)} {host.name} "$BASH" $_br_flags
fi
unset _br_python
unset -f _br_usable
"""

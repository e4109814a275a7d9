"""The sh scripts that hosts start. They outlive boundrun, so each runs the real command when boundrun cannot.

Every command of an agent pays for them: they start hardly any program, and end in `exec`.
"""

import encodings
import os
import re
import sys
import sysconfig
from contextlib import suppress
from dataclasses import replace
from shlex import quote

from boundrun.hosts.host import Host
from boundrun.setup.edits import SIGNATURE, Edit, whole_file
from boundrun.setup.scope import Scope

SH = "/bin/sh"
# Arguments: LC_CTYPE as it was before Python set it, the host, the program, and the program's argv.
_SHIM = """\
import os, sys
ctype, host, program, *argv = sys.argv[1:]
try:
    from boundrun.hosts.entry import shim
except BaseException:
    pass
else:
    try:
        shim(host, program, argv)
    except Exception:
        pass
import signal
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
os.environ.pop("LC_CTYPE", None)
if ctype:
    os.environ["LC_CTYPE"] = ctype
try:
    os.execvp(program, argv)
except OSError:
    os.execv("/bin/sh", ["sh", "-c", "exec \\"$@\\"", "sh", program, *argv[1:]])
"""
_HOOK = """\
import os, sys
try:
    from boundrun.cli import main
    main()
finally:
    try:
        sys.stdout.flush()
    finally:
        os._exit(0)
"""
GUARD = "guard"  # the hook's argument before a shell call
# Then only a command that names boundrun starts Python. The paths, which may name it too, come before the command.
_FILTER = rf"""if [ "${{1-}}" = {GUARD} ]; then
    _br_call=$(command -p cat)
    case $_br_call in
    *'"command"'*boundrun* | *'"command"'*[!a-z]br[!a-z]* | *'"command"'*\\[nt]br[!a-z]*) ;;
    *) exit 0 ;;
    esac
    exec <<END
$_br_call
END
fi
"""


def prefix(path: str, host: Host, chained: str, is_in_use: bool, interpreter: str = SH) -> Edit:
    """`chained` is the shell words of someone else's prefix, or "". A prefix in use is disarmed, not deleted."""
    shell = host.module("shell")
    if chained:
        real = f'set -- {chained} "$@"'
    else:
        real = 'case ${SHELL-} in *bash* | *zsh*) set -- "$SHELL" -c "$@" ;; *) set -- /bin/sh -c "$@" ;; esac'
    body = f"""\
{real}
case ${{{shell.AGENT_VARIABLE}-}} in
*{shell.AGENT_ENDING}) _br_usable && {start_shim(host.name, '"$1" "$@"')} ;;
esac
exec "$@"
"""
    edit = whole_file(path, _head(interpreter) + body, 0o755)
    return replace(edit, strip=lambda text: re.sub("(?m)^_br_python=.*", "_br_python=", text)) if is_in_use else edit


def hook(path: str, host: str) -> Edit:
    return subcommand(path, f"hook {host}", _FILTER)


def subcommand(path: str, words: str, first: str = "") -> Edit:
    body = f'{first}_br_usable || exit 0\nexec "$_br_python" -E -P -c {quote(_HOOK)} {words} 2>/dev/null\n'
    return whole_file(path, _head() + body, 0o755)


def command_for(path: str) -> str:
    """Harmless where the launcher is missing, as on a teammate's machine."""
    return f"[ ! -x {quote(path)} ] || exec {quote(path)}"


def hook_command(scope: Scope) -> str:
    """A host runs the user's hooks and the project's, so the project's stands back where there are both."""
    users = f"{os.path.dirname(scope.folder)}/user/hook"
    return f"[ -x {quote(users)} ] || " * scope.is_project + command_for(scope.own("hook"))


def renew(edits: list[Edit]) -> None:
    """The interpreter has just been seen to work, so a launcher that is older than it need not check it again."""
    for edit in edits:
        if edit.add and edit.is_whole:
            with suppress(FileNotFoundError):
                if edit.new_mode & 0o100 and not os.access(edit.path, os.X_OK):
                    os.chmod(edit.path, edit.new_mode)
                if os.path.getmtime(edit.path) < os.path.getmtime(sys.executable):
                    os.utime(edit.path)


def start_shim(host: str, words: str) -> str:
    return f'exec "$_br_python" -E -P -c {quote(_SHIM)} "${{LC_CTYPE-}}" {host} {words}'


def _head(interpreter: str = SH) -> str:
    return f"""\
#!{interpreter}
# {SIGNATURE}. The host's settings name this file: take it out with --remove, not by hand.
{usable()}"""


def usable() -> str:
    """Defines the test for whether our Python will start. It is tried out only if it is new, or has lost a part."""
    parts = [encodings.__file__, os.path.join(sys.prefix, "pyvenv.cfg")]
    parts.append(os.path.join(*(str(sysconfig.get_config_var(name)) for name in ("LIBDIR", "INSTSONAME"))))
    is_whole = "".join(f" && [ -f {quote(part)} ]" for part in parts if os.path.isfile(part))
    return f"""\
_br_python={quote(sys.executable)}
_br_usable() {{
    [ "${{BOUNDRUN-}}" != off ] && [ -f "$_br_python" ] && [ -x "$_br_python" ] || return 1
    [ ! "$_br_python" -nt "${{1:-$0}}" ]{is_whole} && return
    "$_br_python" -E -P -c '' </dev/null >/dev/null 2>&1
}}
"""

"""The file that bash and zsh read before the model's command, and after the host has matched its rules.

It gives the shell back the user's own variables first, so nothing that the command starts reads it again. If the call
may need boundrun, the shell then becomes the shim, which runs the command in a new one.
"""

import os
from collections.abc import Mapping
from shlex import quote

from boundrun.base.programs import QUIET
from boundrun.hosts.host import Host
from boundrun.setup import launchers
from boundrun.setup.edits import SIGNATURE, Edit, whole_file
from boundrun.setup.scope import Scope, names_launcher

_FOLDER, _FILE = "shell", ".zshenv"  # zsh fixes the name, and bash takes any
_ODD_FLAGS = "*[eiuxv]*"  # the new shell would not have them
_ARGUMENT = r"""[^|&;()`'"$\NL]|'[^']*'|"([^"`$\]|\\.|\$[^(])*\$?"|\$[^(]|\\.|[<>]&|&>"""


def variables(scope: Scope) -> dict[str, str]:
    return {"BASH_ENV": scope.own(_FOLDER, _FILE), "ZDOTDIR": scope.own(_FOLDER)}


def is_ours(value: object) -> bool:
    return names_launcher(value, _FOLDER)


def obstacle(host: Host, scope: Scope) -> str | None:
    """bash expands the variable's value, and an env file cannot quote everything."""
    odd = [char for char in "$`\\\n" if char in scope.folder]
    remedy = f"set {host.home_variable} to a link whose path does not"
    return f"a shell cannot be given {scope.folder}, which has {odd[0]!r} in it; {remedy}" if odd else None


def edit(host: Host, scope: Scope, users: Mapping[str, str]) -> Edit:
    """`users` has the values that ours take the place of. A plugin gives them at each call instead, as _BR_NAME."""
    shell, ours = host.module("shell"), variables(scope)
    prelude = shell.STARTUP.prelude
    restore = "".join(
        f"""\
if [ "${{{name}-}}" = {quote(value)} ]; then
    {name}={quote(users.get(name, ""))} _br_own_{name}=1
    {name}=${{_BR_{name}-${name}}}
    [ -n "${name}" ] || unset {name}
fi
"""
        for name, value in ours.items()
    )
    again = " ".join(f"{name}={quote(value)}" for name, value in ours.items())
    start = launchers.start_shim(host.name, '"$_br_shell" "$_br_shell" $_br_flags "$_br_script" "$0"')
    text = f"""\
# {SIGNATURE}. {host.title}'s settings name this file: take it out with --remove, not by hand.
{launchers.usable()}\
{restore}\
_br_script=${{BASH_EXECUTION_STRING-${{ZSH_EXECUTION_STRING-}}}} _br_pid=${{_BR_PID-$$}}
_br_text=$_br_script
_br_quiet={_quoted_with_newlines(_all_quiet())}
unset _BR_BASH_ENV _BR_ZDOTDIR _BR_PID
if [ -n "$_br_text" ] && [ "$_br_pid" = $$ ] && [ $# = 0 ] && {shell.STARTUP.is_call}; then
    case $_br_text in
    {prelude or "''"}) _br_again=1 ;;
    {"*" if shell.WRAPS_WHOLE else "*'|'*"})
        _br_shell=${{BASH-}} _br_flags=-c
        if [ -n "${{ZSH_VERSION-}}" ]; then
            _br_shell=$ZSH_ARGZERO
            [[ ! -o login ]] || _br_flags=-lc
        elif shopt -q login_shell; then
            _br_flags=-lc
        fi
        if [[ $- != {_ODD_FLAGS} && ! $_br_text =~ $_br_quiet ]] && _br_usable {quote(ours["BASH_ENV"])}; then
            # Read from the user's own file, this one would be read again by the next shell.
            [ -n "${{_br_own_BASH_ENV-}}${{_br_own_ZDOTDIR-}}" ] || export _BR_PID=0
            {start}
        fi
        ;;
    esac
fi
if [ -n "${{ZSH_VERSION-}}" ]; then
    [ -z "${{_br_own_ZDOTDIR-}}" ] || _br_theirs=${{ZDOTDIR:-$HOME}}/.zshenv
elif [ -n "${{_br_own_BASH_ENV-}}" ]; then
    eval "_br_theirs=\\"${{BASH_ENV-}}\\""
fi
unset _br_own_BASH_ENV _br_own_ZDOTDIR _br_python _br_script _br_text _br_pid _br_quiet _br_shell _br_flags
unset -f _br_usable
[ ! -r "${{_br_theirs-}}" ] || . "$_br_theirs"
[ -z "${{_br_again-}}" ] || export {again} _BR_PID=$$
unset _br_theirs _br_again
"""
    return whole_file(ours["BASH_ENV"], text)


def users_values(settings: list[Mapping[str, object]]) -> dict[str, str]:
    """From the first of these tables that has one of its own, else from the environment."""
    tables = [*settings, os.environ]
    found = {
        name: [value for table in tables if isinstance(value := table.get(name), str) and not is_ours(value)]
        for name in ("BASH_ENV", "ZDOTDIR")
    }
    return {name: values[0] for name, values in found.items() if values}


def _all_quiet() -> str:
    """Matches a script that has only commands of which boundrun has nothing to say, so that Python is not started."""
    names = "|".join(name.replace(".", "[.]") for name in QUIET if "[" not in name)
    return rf"^[ NL]*(({names})( ({_ARGUMENT})*)?([|&;NL][|&; NL]*|$))*$"


def _quoted_with_newlines(pattern: str) -> str:
    return quote(pattern.replace("NL", "\n"))

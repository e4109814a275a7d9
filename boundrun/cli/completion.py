"""Print the completion script for a shell. The script is static, so completing never starts boundrun."""

import argparse
from importlib import import_module

import shtab

from boundrun.cli import SUBCOMMANDS
from boundrun.cli.arguments import Parser
from boundrun.cli.output import emit, emit_json
from boundrun.cli.run import OPTIONS
from boundrun.hosts import HOSTS

_EXAMPLES = """\
  boundrun completion bash > ~/.local/share/bash-completion/completions/boundrun
  boundrun completion zsh > ~/.zfunc/_boundrun
  boundrun completion fish > ~/.config/fish/completions/boundrun.fish
"""
_PATHS = {"FILE": shtab.FILE, "PATH": shtab.FILE, "DIR": shtab.DIRECTORY}
# shtab has no grammar for "a subcommand or else any command". These changes complete that command's arguments.
_ANY_COMMAND = {
    "bash": ("complete -o bashdefault", "complete -o default -o bashdefault"),
    "zsh": ("      esac", "        *) [[ $words[1] == -- ]] && shift words && (( CURRENT-- )); _normal ;;\n      esac"),
    "fish": (
        "complete -c boundrun -f\n",
        "complete -c boundrun -f\n"
        "complete -c boundrun -F -n '_shtab_boundrun_using; and test $_shtab_boundrun_npos -gt 0'\n",
    ),
}


def parser() -> Parser:
    parser = Parser("completion", __doc__, _EXAMPLES)
    parser.add_argument("shell", choices=list(_ANY_COMMAND))
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    script = shtab.complete(_whole_command_line(), args.shell).replace(*_ANY_COMMAND[args.shell], 1) + "\n"
    if args.json:
        emit_json({"shell": args.shell, "script": script})
    else:
        emit(script)
    return 0


def _whole_command_line() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(prog="boundrun", add_help=False)
    for option, (value, meaning) in OPTIONS.items():
        if value:
            _say_what_its_value_is(root.add_argument(option, metavar=value, help=meaning))
        else:
            root.add_argument(option, action="store_true", help=meaning)
    subcommands = root.add_subparsers()
    for name, meaning in SUBCOMMANDS.items():
        if name != "hook":  # only hosts call it
            own = import_module(f"boundrun.cli.{name}").parser()
            for action in own.arguments:
                _say_what_its_value_is(action)
            subcommands.add_parser(name, help=meaning, parents=[own], add_help=False)
    return root


def _say_what_its_value_is(action: argparse.Action) -> None:
    if action.metavar in _PATHS:
        vars(action)["complete"] = _PATHS[action.metavar]
    elif action.metavar == "HOST":
        action.choices = list(HOSTS)
    elif not action.option_strings and not action.choices:
        vars(action)["complete"] = {"zsh": "()"}  # else zsh shows its help in place of completing an option
    elif isinstance(action.metavar, str):
        action.metavar = action.metavar.replace(":", "-")  # to zsh, a colon ends the value's name

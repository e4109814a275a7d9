"""The command line: one module a subcommand, each of which parses, calls and prints."""

import gc
import os
import sys

from boundrun.base.errors import UsageError, reason

SUBCOMMANDS = {
    "show": "reopen a run's log",
    "summarize": "store and summarise a log that exists already",
    "list": "recent runs",
    "diff": "failures fixed, new and unchanged between two runs",
    "prune": "delete old runs",
    "handlers": "list, explain, write and test the rules for each tool",
    "config": "settings and where they come from",
    "init": "set boundrun up in an agent's client, or remove it",
    "doctor": "check that set-up from end to end",
    "hook": "the entry that those clients call",
    "read": "a file as its outline, a part, or the change since the last read",
    "brief": "the working state in a few hundred tokens",
    "statusline": "context fill and quality, for a client's status line",
    "stats": "what boundrun saved, net, and where its summaries fell short",
    "audit": "what really costs tokens in an agent's transcripts and set-up",
    "report": "both as one HTML file",
    "completion": "the completion script for bash, zsh or fish",
}
_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # a run makes hardly any cycles, so looking for them is wasted time
_OWN_ERROR = 125
_BAD_USAGE = 2


def main() -> None:
    _put_own_modules_first()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from boundrun.base.system import signed
    from boundrun.capture import prepare_standard_streams
    from boundrun.cli.output import complain

    prepare_standard_streams()
    arguments = sys.argv[1:]
    name = arguments.pop(0) if arguments and arguments[0] in SUBCOMMANDS else "run"
    try:
        status = __import__(f"boundrun.cli.{name}", fromlist=["main"]).main(arguments)
    except (UsageError, OSError) as error:
        about = f"{error.filename}: " if isinstance(error, OSError) and error.filename else ""
        complain(about + reason(error))
        status = _OWN_ERROR if name == "run" else _BAD_USAGE
    except KeyboardInterrupt:
        status = 130
    if name in ("run", "hook"):
        os._exit(signed(status))  # all is written, and taking the interpreter down costs milliseconds
    sys.exit(signed(status))


def _put_own_modules_first() -> None:
    """PYTHONPATH is meant for the command. Neither it nor the working folder may shadow a module that we import."""
    entries = os.environ.get("PYTHONPATH")
    foreign = {os.path.abspath(entry) for entry in entries.split(os.pathsep)} if entries else set()
    foreign.update(() if sys.flags.safe_path else sys.path[:1])
    foreign.discard(os.path.dirname(os.path.dirname(os.path.dirname(__file__))))  # where we were installed ourselves
    sys.path.sort(key=foreign.__contains__)

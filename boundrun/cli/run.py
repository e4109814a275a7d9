"""`boundrun [OPTIONS] [--] COMMAND...`. Parsed by hand, since argparse would double the start-up time."""

from __future__ import annotations

from signal import SIGINT

from boundrun import __version__
from boundrun.base.errors import UsageError, nearest, reason
from boundrun.base.settings import MEANINGS, Settings, plain_key
from boundrun.capture import Signals, die_of
from boundrun.cli import SUBCOMMANDS
from boundrun.cli.output import Printed, complain, emit, emit_json, emit_summary
from boundrun.cli.tally import goes_straight_to_a_model
from boundrun.runner import launch
from boundrun.store.record import Record

OPTIONS = {
    "--budget": ("TOKENS", "most that the run prints, at 4 bytes a token (default 2000, least 100)"),
    "--timeout": ("S", "end the command's process tree after S seconds, and exit 124"),
    "--idle-timeout": ("S", "the same after S seconds without output"),
    "--pty": ("", "give the command a terminal"),
    "--name": ("NAME", "name the run, for `show NAME`"),
    "--log-dir": ("DIR", "keep the log in DIR"),
    "--handler": ("NAME", "read the output as this tool's; `none` for the generic rules alone"),
    "--keep": ("RE", "show the lines that match first; may be given more than once"),
    "--redact": ("", "mask credentials; by default they are shown verbatim"),
    "--quiet": ("", "no closing line when nothing was left out"),
    "--tee": ("", "also stream the raw output to stderr, outside the budget"),
    "--json": ("", "print one JSON object"),
    "--version": ("", "print the version"),
    "--help": ("", "print this help"),
}
_NOT_FOUND = 127
_EXAMPLES = """\
  boundrun -- npm test
  boundrun --timeout 300 --budget 500 -- pytest -x
  boundrun -- sh -c 'make && make check'     no shell is used unless you ask for one
  boundrun show --grep 'timed out' -C 3      search the latest run's log
"""


def main(arguments: list[str]) -> int:
    given, argv = _parse(arguments)
    if "help" in given or not arguments:
        emit(_help())
        return 0 if arguments else 125
    if "version" in given:
        emit(f"boundrun {__version__}\n")
        return 0
    if not argv:
        raise UsageError("no command given; try: boundrun -- npm test")
    flags = {name: value for name, value in given.items() if name in MEANINGS}
    as_json = "json" in given
    settings = Settings({**flags, "progress": "off"} if as_json else flags)
    if "handler" in given:
        from boundrun.rules.catalogue import check_handler_name

        check_handler_name(given["handler"], settings)
    record = Record(argv=argv, name=given.get("name"), handler=given.get("handler"))
    with Signals(own_process=True) as signals:
        ended = launch.run(
            record, settings, signals, with_causes=as_json, pty="pty" in given, tee="tee" in given, own_process=True
        )
        result = ended.result
        try:
            if as_json:
                emit_json(result.as_dict())
            else:
                emit_summary(result.summary, ended.spare_bytes)
        except OSError as error:  # the status is still the command's
            complain(f"the summary could not be printed ({reason(error)})")
    if result.exit == _NOT_FOUND and not result.bytes and argv == arguments and not as_json:
        _suggest_subcommand(argv[0], ended.spare_bytes)
    ended.count(Printed.bytes, goes_straight_to_a_model())
    if ended.received == SIGINT and result.signal == "SIGINT":
        die_of(SIGINT)
    return result.exit or 0


def command_in(arguments: list[str]) -> list[str]:
    """What `boundrun ARGUMENTS` would run, if anything."""
    try:
        given, argv = _parse(arguments)
    except UsageError:  # a subcommand's name is one too
        return []
    return [] if "help" in given or "version" in given else argv


def _suggest_subcommand(word: str, spare_bytes: int) -> None:
    from shutil import which

    hint = nearest(word, [*SUBCOMMANDS, "--help", "--version"])
    note = f"{word} is not a subcommand either{hint}"
    if hint and not which(word) and len(f"[boundrun] {note}\n".encode()) <= spare_bytes:
        complain(note)


def _parse(arguments: list[str]) -> tuple[dict[str, str], list[str]]:
    """The options up to `--` or the first plain word, and the command."""
    given: dict[str, str] = {}
    rest = list(arguments)
    while rest and rest[0].startswith("-"):
        word = rest.pop(0)
        if word == "--":
            return given, rest
        option, equals, value = {"-h": "--help", "-V": "--version"}.get(word, word).partition("=")
        if option not in OPTIONS:
            raise UsageError(f"unknown option {option}{nearest(option, list(OPTIONS))}")
        if not OPTIONS[option][0]:
            if equals:
                raise UsageError(f"{option} takes no value")
            value = "on"
        elif not equals:
            if not rest or rest[0] == "--":
                raise UsageError(f"{option} needs a value: {option} {OPTIONS[option][0]}")
            value = rest.pop(0)
        name = plain_key(option[2:])
        given[name] = f"(?:{given[name]})|(?:{value})" if name == "keep" and name in given else value
    if rest and rest[0] in SUBCOMMANDS and "help" not in given:
        raise UsageError(f"options go after `boundrun {rest[0]}`; to run a program of that name, put -- before it")
    return given, rest


def _help() -> str:
    options = "".join(f"  {f'{name} {value}':20}{meaning}\n" for name, (value, meaning) in OPTIONS.items())
    subcommands = "".join(f"  {name:20}{meaning}\n" for name, meaning in SUBCOMMANDS.items())
    return (
        "usage: boundrun [OPTIONS] [--] COMMAND...\n       boundrun SUBCOMMAND [--help]\n\n"
        "Runs COMMAND unchanged, keeps its whole log, prints a summary that carries the failure,\n"
        f"and exits with its status.\n\noptions:\n{options}\nsubcommands:\n{subcommands}\nexamples:\n{_EXAMPLES}"
    )

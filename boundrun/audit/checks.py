"""What a transcript's shell call did: whether it ran tests or a build, through a pipe, and how that ended."""

import re
import time
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from boundrun.audit.rent import CHANGES
from boundrun.base.programs import is_filter, is_lasting, is_quiet, started_by
from boundrun.base.settings import Settings
from boundrun.hosts.conversation import Check, ToolResult
from boundrun.hosts.rows import ToolOutput
from boundrun.rules.catalogue import Catalogue
from boundrun.summary import engine, lexicon
from boundrun.wrap.syntax import Pipeline, Unsure, pipelines_in

_TOOLS = """
    ava bats biome cc clang clang++ ctest eslint flake8 g++ gcc gmake golangci-lint gradle gradlew jasmine javac jest
    karma make mocha msbuild mvn mvnw mypy ninja nox phpunit prove py.test pylint pyright pytest rspec rubocop rustc
    shellcheck tox tsc unittest vitest webpack xcodebuild
"""
# These run tests or a build only if a later word says so.
_RUNNERS = """
    bash bazel bun bundle bunx cabal cargo cmake composer cypress dart deno docker dotnet flutter go gotestsum hatch
    just meson mise mix next ng node npm npx nx pdm php pipenv playwright pnpm poetry pre-commit python rails rake
    ruby ruff sbt sh stack swift task turbo uv uvx vite yarn zig
"""
_CHECKERS, _STARTERS = frozenset(_TOOLS.split()), frozenset(_RUNNERS.split())
_WORD = re.compile(
    r"(?<![a-z])(?:(?:next|run)?tests?|specs?|build|compile|(?:type)?check|lint|vet|clippy|verify)(?![a-z])"
)
_OTHER_WORK = ("add", "install", "i", "remove", "uninstall", "get", "pip", "rm", "logs", "ps", "-c", "-e", "-")
_NAMING_WORDS = 5  # after the program, in which a runner names what it runs
_OUR_VALUED = ("--budget", "--timeout", "--idle-timeout", "--name", "--log-dir", "--handler", "--keep")
_OUR_LOOKS = ("show", "diff", "list", "read", "brief", "stats", "summarize")
_REWRITES = re.compile(r"--(?:fix|write|update)|^(?:fmt|format|-u)$")
_OUR_STATUS = re.compile(
    r"(?m)^\[boundrun\] (?:`(?>.*?` ended)(?: with exit (\d+))?(?: \(.*?\))?\.( .* left out:)?|exit (\d+))"
)
_MAY_HAVE_FAILED = re.compile(r"(?i)fail|error|panic|not ok|problem|\.\w+:\d+:|[✗✘✕✖×]")
_COUNT_OF_FAILURES = re.compile(r"\b[1-9]\d* (?:\w+ )?(?:failed|failing|failures?|errors?)\b")
_REMEMBERED = 2000  # scripts, since agents repeat them
_KINDS = ("test", "build", "lint")


class _Script(NamedTuple):
    checks: tuple[tuple[str, ...], ...] = ()  # the words of each
    runners: tuple[str, ...] = ()  # the same, up to the word that made it one
    folder: str = ""
    is_piped: bool = False
    names_boundrun: bool = False
    may_edit: bool = False


class Examiner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.seconds = 0.0  # in the summary engine

    def __call__(self, result: ToolResult, command: str, output: ToolOutput) -> None:
        """Fills in the result's `may_edit`, `unasked` and `check`."""
        script = _script(command)
        result.may_edit = script.may_edit
        ours = _OUR_STATUS.findall(output.bare) if result.is_summary else []
        result.unasked = bool(ours) and not script.names_boundrun and bool(script.checks)
        if not script.checks or (output.failed and output.exit is None and not output.bare.count("\n")):  # refused
            return
        # Behind a pipe the status is the filter's: `grep` fails when it finds no failure.
        status_failed = output.failed and (not script.is_piped or "pipefail" in command)
        is_told = status_failed or any(int(piped or whole or 0) or left_out for piped, left_out, whole in ours)
        failed = is_told or (script.is_piped and not ours and self._shows_failure(script, output))
        result.check = Check(
            command=hash((script.folder, script.checks)),
            runner=hash((script.folder, script.runners)),
            piped=script.is_piped,
            failed=failed,
            hidden=failed and not is_told and not output.failed,
            by_boundrun=script.names_boundrun or bool(ours),
        )

    def _shows_failure(self, script: _Script, output: ToolOutput) -> bool:
        if not _MAY_HAVE_FAILED.search(output.bare):
            return False
        began = time.perf_counter()
        catalogue = Catalogue(self._settings, list(script.checks[-1]))
        reading = engine.read([output.bare.encode(errors="replace")], catalogue, exit=0)
        self.seconds += time.perf_counter() - began
        if any(failure.handler.kind in _KINDS for failure in reading.failures):
            return True
        # A filter may have left too little for a handler. Totals have the last word over what a test only logged.
        texts = reading.lines.texts
        lines = [texts[index] for index in reading.tools.totals] or texts
        return any(lexicon.level(line) == lexicon.STRONG or _COUNT_OF_FAILURES.search(line) for line in lines)


@lru_cache(_REMEMBERED)
def _script(text: str) -> _Script:
    try:
        commands = list(_commands(pipelines_in(text), is_piped=False))
    except Unsure:
        return _Script(may_edit=True)
    checks, runners, folders = [], [], []
    is_piped = names_boundrun = may_edit = False
    for words, (start, end), feeds_filter in commands:
        words = started_by(words)
        if words[:1] == ["boundrun"]:
            names_boundrun, words = True, _wrapped(words[1:])
        if words[:1] == ["cd"]:
            folders += words[1:]
        if runner := _runner(words):
            checks.append(tuple(words))
            runners.append(runner)
            is_piped = is_piped or feeds_filter
            may_edit = may_edit or any(map(_REWRITES.search, words))
        elif not is_quiet(words) or (end > start and CHANGES.search(text, start, end)):
            may_edit = True
    return _Script(tuple(checks), tuple(runners), " ".join(folders), is_piped, names_boundrun, may_edit)


def _commands(pipelines: list[Pipeline], is_piped: bool) -> Iterator[tuple[list[str], tuple[int, int], bool]]:
    """Each simple command's words and place, and whether a filter takes its output. A filter's own has no place."""
    for pipeline in pipelines:
        elements = pipeline.elements
        ends_in_filter = is_piped or is_filter(elements[-1].words)
        for element in elements:
            feeds_filter = is_piped if element is elements[-1] else ends_in_filter
            if element.inside:
                yield from _commands(element.inside, feeds_filter)
            else:
                only_filters = element is not elements[0] and _runner(started_by(elements[0].words))
                yield element.words, (element.start, element.start if only_filters else element.end), feeds_filter


def _wrapped(words: list[str]) -> list[str]:
    """The command that boundrun was asked to run."""
    while words and words[0].startswith("-"):
        if words[0] == "--":
            return started_by(words[1:])
        words = words[2 if words[0] in _OUR_VALUED else 1 :]
    return [] if words[:1] and words[0] in _OUR_LOOKS else started_by(words)


def _runner(words: list[str]) -> str:
    """The words that make this a run of tests, a build or a linter, such as `go test`. Empty if it is none."""
    if not words or is_quiet(words) or is_lasting(words):
        return ""
    program = words[0]
    if program in _CHECKERS or _WORD.search(program):
        return program
    for word in words[1 : 1 + _NAMING_WORDS] if program.rstrip("0123456789.") in _STARTERS else ():
        name = word.rpartition("/")[2]
        if word in _OTHER_WORK:
            break
        if name in _CHECKERS:
            return name
        if _WORD.search(name) and " " not in word:
            return f"{program} {name}"
    return ""

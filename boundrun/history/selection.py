"""Which tests a command line asks for."""

from __future__ import annotations

import os
import re

from boundrun.base.programs import is_quiet, started_by
from boundrun.base.shell import commands_of

# Words that start the tests, or change only how they are run and printed.
_IDLE = re.compile(
    r"(?:python[\d.]*|uv|poetry|pdm|hatch|npx|npm|pnpm|yarn|bunx?|deno|node|bundle|exec|run|make|just|go|cargo|nextest"
    r"|mvnw?|gradlew?|dotnet|swift|mix|rake|test|check|verify|--test|--|\./\.\.\.|-[vqsxlB]+|-r[a-zA-Z]{1,3}|-j\d*"
    r"|--?(?:verbose|quiet|silent|race|failfast|exitfirst|bail|offline|no-\w[\w-]*|nocapture|showlocals|runInBand|ci"
    r"|colou?r|tb|count|timeout|durations|maxfail|cov[\w-]*|coverage|reporter|log-[\w-]+|capture|ff|disable-warnings)"
    r"(?:=\S*)?)"
)
_IDLE_WITH_VALUE = ("-p", "-n", "--tb", "--timeout", "-timeout", "-count", "--reporter", "--maxfail", "-W")
_BY_NAME = (
    "-k",
    "-t",
    "-g",
    "-e",
    "-run",
    "--run",
    "--grep",
    "--filter",
    "--testNamePattern",
    "--test-name-pattern",
    "--tests",
    "-Dtest",
)
_FAILED_ONLY = ("--lf", "--last-failed", "--only-failures", "--onlyFailures", "--failed")


def _may_take_a_value(word: str) -> bool:
    return word.startswith("-") and "=" not in word and word not in _FAILED_ONLY


class Selection:
    """`words` are all that may narrow the run: paths, tests' names, "what failed", and unknown ones."""

    def __init__(self, argv: list[str], folder: str, tool: str) -> None:
        self.words: list[str] = []
        self.paths: list[str] = []  # absolute, each perhaps with `::` and a part of the file
        self.names: list[str] = []
        self.is_of_failed = False
        self._options: set[str] = set()  # unknown ones, and their values
        self._scripts: set[str] = set()
        for command in commands_of(argv):
            if command.program == "cd" and len(command.words) == 2:
                folder = os.path.normpath(os.path.join(folder, os.path.expanduser(command.words[1])))
            elif not (command.is_fed or is_quiet(command.words)):
                self._take(started_by(command.words), folder, tool)
        self.folder = folder

    def _take(self, words: list[str], folder: str, tool: str) -> None:
        program = words[0]
        for before, word in zip(["", *words], words, strict=False):
            starts_tool = word == "-m" and before.startswith("python")
            if starts_tool or word in (tool, *_IDLE_WITH_VALUE) or before in _IDLE_WITH_VALUE or _IDLE.fullmatch(word):
                continue
            self.words.append(word)
            option, equals, value = word.partition("=")
            path = os.path.normpath(os.path.join(folder, word.removesuffix("/...")))
            if word in _FAILED_ONLY:
                self.is_of_failed = True
            elif before in _BY_NAME or (equals and option in _BY_NAME):
                self.names.append(word if before in _BY_NAME else value)
            elif word.startswith("-") or (before in self.words[-2:-1] and _may_take_a_value(before)):
                self._options.update([word] * (word not in _BY_NAME))
            elif word != program and os.path.exists(path.partition("::")[0]):
                self.paths.append(path)
            elif word == program or program in ("make", "just") or before == "run":  # a script, which may do anything
                self._scripts.add(word)
            else:
                self.names.append(word)

    @property
    def key(self) -> str:
        return " ".join([self.folder, *self.words])

    def is_clear_beside(self, keys: list[str]) -> bool:
        """An unknown word does not leave out a test that has failed in a run with that word.

        A script may take its arguments in any way, so it has to have kept all of that run's.
        """
        unknown, own = set(" ".join(self._options | self._scripts).split()), set(self.key.split())
        return not unknown or any(
            unknown <= words and (not self._scripts or words <= own) for words in map(set, map(str.split, keys))
        )

"""Handlers that users write in TOML. They are data: patterns that are matched under a time limit, and nothing else."""

import inspect
import os
import time
from dataclasses import dataclass, field
from typing import Any

from boundrun.base.errors import UsageError, nearest
from boundrun.base.files import is_within, with_tilde
from boundrun.base.patterns import compiled
from boundrun.base.settings import plain_key, read_toml
from boundrun.summary.rules import KINDS, SEVERITIES, Block, Handler

SECONDS_PER_LINE = 0.25
SECONDS_IN_ALL = 3.0
MOST_BLOCKS = 200
_CHOICES = {"kind": KINDS, "severity": SEVERITIES}


@dataclass
class Sample:
    file: str
    exit: int = 1
    must_keep: list[str] = field(default_factory=list)
    must_drop: list[str] = field(default_factory=list)


class UserHandler(Handler):
    path: str
    samples: list[Sample]
    patterns: dict[str, tuple[str, Any]]  # by its text: where a pattern stands, and its compiled form
    runaway = ""  # why it was stopped, if it was
    _spent = 0.0

    def test(self, pattern: str) -> Any:
        if not pattern:
            return super().test(pattern)
        where, ready = self.patterns.get(pattern) or ("", compiled("", pattern, self.path))

        def match(line: str) -> Any:
            if self.runaway:
                return None
            began = time.process_time()
            try:
                found = ready.match(line, timeout=SECONDS_PER_LINE)
                self._spent += time.process_time() - began
                if self._spent <= SECONDS_IN_ALL:
                    return found
            except TimeoutError:
                pass
            self.runaway = f"{where}: the pattern takes too long"
            return None

        return match


def load(name: str, path: str) -> UserHandler:
    """Raises UsageError, which names the file and the field, for anything that is wrong."""
    reader = _Reader(path)
    table = {plain_key(key): value for key, value in read_toml(path).items()}
    table.pop("name", None)  # the file's name is the handler's
    blocks = [Block(**reader.fields(one, Block, where)) for where, one in reader.tables(table, "blocks")]
    samples = [reader.sample(one, where) for where, one in reader.tables(table, "samples")]
    fields = reader.fields({"kind": "build", **table}, Handler, "")
    if not (fields.get("signature") or fields.get("command")):
        raise reader.error("signature", "give a signature or a command, or the handler is never used")
    handler = UserHandler(name, **fields, blocks=blocks)
    handler.path, handler.samples, handler.patterns = path, samples, reader.patterns
    return handler


class _Reader:
    def __init__(self, path: str) -> None:
        self._path = path
        self.patterns: dict[str, tuple[str, Any]] = {}

    def error(self, where: str, message: str) -> UsageError:
        return UsageError(f"{with_tilde(self._path)}: {where}: {message}")

    def tables(self, table: dict[str, Any], key: str) -> list[tuple[str, dict[str, Any]]]:
        given = table.pop(key, [])
        given = [given] if isinstance(given, dict) else given
        if not isinstance(given, list) or not all(isinstance(one, dict) for one in given):
            raise self.error(key, f"write each as a [[{key}]] table")
        if len(given) > MOST_BLOCKS:
            raise self.error(key, f"more than {MOST_BLOCKS}")
        return [
            (f"{key}[{number}].", {plain_key(name): value for name, value in one.items()})
            for number, one in enumerate(given, 1)
        ]

    def fields(self, table: dict[str, Any], declaration: type, where: str) -> dict[str, Any]:
        """The table checked against the same parameters that built-in handlers use."""
        parameters = self._known(table, declaration, where)
        if "start" in parameters and not table.get("start"):
            raise self.error(where + "start", "every block needs one")
        return {key: self._value(key, value, parameters[key].default, where + key) for key, value in table.items()}

    def sample(self, table: dict[str, Any], where: str) -> Sample:
        self._known(table, Sample, where)
        folder = os.path.dirname(self._path)
        name = table.get("file")
        if not isinstance(name, str) or "\0" in name or not is_within(os.path.join(folder, name), folder):
            raise self.error(where + "file", "name a file in the handler's own folder")
        sample = Sample(os.path.join(folder, name), table.get("exit", 1))
        if not isinstance(sample.exit, int):
            raise self.error(where + "exit", "must be a number")
        sample.must_keep = self._texts(table.get("must_keep", []), where + "must_keep")
        sample.must_drop = self._texts(table.get("must_drop", []), where + "must_drop")
        return sample

    def _known(self, table: dict[str, Any], declaration: type, where: str) -> dict[str, inspect.Parameter]:
        parameters = dict(inspect.signature(declaration).parameters)
        for key in table.keys() - parameters.keys():
            raise self.error(where + key, f"unknown field{nearest(key, [*parameters, 'samples'])}")
        return parameters

    def _value(self, key: str, value: object, default: object, where: str) -> object:
        if key in _CHOICES:
            if (word := str(value).strip().lower()) not in _CHOICES[key]:
                raise self.error(where, f"must be one of {', '.join(_CHOICES[key])}")
            return word
        if isinstance(default, bool):
            if not isinstance(value, bool):
                raise self.error(where, "must be true or false")
            return value
        patterns, place = [text for text in self._texts(value, where) if text], f"{with_tilde(self._path)}: {where}"
        for pattern in patterns:
            compiled("", pattern, place)
        joined = "|".join(f"(?:{pattern})" for pattern in patterns)
        self.patterns.setdefault(joined, (place, compiled("", joined, place)))
        return joined

    def _texts(self, value: object, where: str) -> list[str]:
        texts = [value] if isinstance(value, str) else value
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            raise self.error(where, "must be a text or a list of texts")
        return texts

"""What a run found and how far it got: kept beside its record, and made again from its log when that is missing."""

from __future__ import annotations

from boundrun.base import files, jsontext
from boundrun.history.failures import Failure, failures_in
from boundrun.history.trial import Trial, trials_in
from boundrun.rules.reading import reading_of
from boundrun.store.reading import Log
from boundrun.store.record import Record, failures_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from boundrun.base.settings import Settings
    from boundrun.summary.find.blocks import Finding
    from boundrun.summary.find.reading import Reading

FORMAT = 4
_LISTS = ("failures", "unreached", "known_before")


class Snapshot:
    def __init__(self, **fields: Any) -> None:
        self.failures: list[Failure] = []
        self.unreached: list[Failure] = []  # the same command's earlier ones, other than tests, that it did not get to
        self.known_before: list[Failure] = []  # the project's failing tests when it ended
        self.exit: int | None = None
        self.cut_short = False
        self.complete = True  # false if the log was too large for every failure to be known
        self.in_steps = False  # something that runs one step after another reported that it gave up
        self.kinds: dict[str, str] = {}  # of the tools that spoke
        self.concluded: list[str] = []  # the tools that printed their totals
        self.stopped: list[str] = []
        self.tests_ran = False
        self.streak = 1  # runs of the command in a row with these very failures
        self.streak_from = ""
        self.environment = 0  # a checksum
        self.is_remade = False
        vars(self).update(fields)

    @property
    def fingerprint(self) -> list[tuple[str, str, str, int]]:
        return sorted((*failure.identity, failure.detail) for failure in self.failures)


class Fresh:
    """A snapshot, with what only the log itself can tell."""

    def __init__(self, reading: Reading, record: Record) -> None:
        self.trials: dict[str, Trial] = trials_in(reading, record.argv, record.cwd)
        has_suites = any(len(trial.suites) > 1 for trial in self.trials.values())
        self.findings: dict[Failure, Finding | None] = failures_in(reading, has_suites)
        tools, lines = reading.tools, reading.lines
        for failure in self.findings:
            failure.run = record.id
            failure.is_test &= failure.tool in self.trials
            if failure.is_test:
                self.trials[failure.tool].remember(failure, None)
        self.snapshot = Snapshot(
            failures=list(self.findings),
            exit=reading.exit,
            cut_short=reading.cut_short,
            complete=lines.complete,
            in_steps=bool(tools.steps.failed),
            kinds={handler.name: handler.kind for handler in tools.handlers},
            concluded=list(dict.fromkeys(handler.name for handler in tools.totals.values())),
            stopped=[one.name for one in tools.handlers if one.stopped and lines.where(one.test(one.stopped))],
            tests_ran=any(trial.is_concluded and (trial.ran or trial.suites) for trial in self.trials.values()),
        )


def fresh(record: Record, settings: Settings) -> Fresh:
    with Log(record) as log:
        return Fresh(reading_of(log.chunks, record, settings.but(redact=settings.redact or record.redact)), record)


def load(record: Record, settings: Settings) -> Snapshot:
    try:
        with open(failures_path(record.root, record.id), "rb") as file:
            data = jsontext.loads(file.read().decode())
        blank = vars(Snapshot(exit=0))
        if data["format"] == FORMAT and all(isinstance(data[name], type(one)) for name, one in blank.items()):
            return Snapshot(**{name: failures_from(data[name]) if name in _LISTS else data[name] for name in blank})
    except (OSError, ValueError, KeyError, TypeError):
        pass
    snapshot = fresh(record, settings).snapshot
    snapshot.is_remade = True
    return snapshot


def save(record: Record, snapshot: Snapshot) -> None:
    data = {"format": FORMAT, **vars(snapshot), **{name: as_rows(getattr(snapshot, name)) for name in _LISTS}}
    files.replace(failures_path(record.root, record.id), jsontext.dumps(data).encode())


def as_rows(failures: list[Failure]) -> list[list[object]]:
    return [[*vars(failure).values()] for failure in failures]


def failures_from(rows: Any) -> list[Failure]:
    """Raises ValueError or TypeError if they are damaged."""
    blank = vars(Failure())
    if not all(list(map(type, row)) == list(map(type, blank.values())) for row in rows):
        raise ValueError("not a list of failures")
    return [Failure(**dict(zip(blank, row, strict=True))) for row in rows]

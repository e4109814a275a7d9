"""A run's single failures, in a form that stays the same when only incidental things move."""

from __future__ import annotations

import re
import zlib

from boundrun.base.text import fit
from boundrun.summary.analysis import Analysis
from boundrun.summary.causes import ends_in_its_complaint, generalised, statement
from boundrun.summary.evidence import states_a_value
from boundrun.summary.findings import Finding, groups_of, suites_of
from boundrun.summary.generic import GENERIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from boundrun.summary.lines import Lines
    from boundrun.summary.rules import Handler

FORMAT = 3
MOST_FAILURES = 20_000
_LABEL_BYTES = 160
_KEY_CHARS = 400
_VALUE_LINES = 40
_INCIDENTAL = re.compile(
    r"\b0x[0-9a-fA-F]{4,}|@[0-9a-f]{6,}\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"  # addresses and ids
    r"|(?:/private)?/(?:tmp|var/folders|var/tmp)/[^\s'\":]*|\b(?:pytest-|tmp|temp)[\w-]{0,100}\d[\w-]*|\btmp\w{6,8}\b"
    r"|(?<=\.\.\.)(?:[0-9a-fx]{1,16}(?=>)|[\w-]*/[\w/-]+)|(?<=0x)[0-9a-f]*(?=\.\.\.)"  # their stumps after a cut
    r"|(?<![\w.])\d+(?:\.\d+)? ?(?:[nµum]s|s|secs?|seconds)\b"
    r"|\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[.,]\d+Z?|^\W{0,3}(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d\S*"
    r"|(?<=\.)([A-Za-z]\w{0,5})(?::\d+(?::\d+)?|\(\d+,\d+\))|\bline \d+|\(\d+:\d+\)"
    r"|(?:localhost|127\.0\.0\.1)(?::|', port=)\d{5}\b|\b(?:pid|PID)[ =]\d+|==\d+==|(?<=' )\(\d+\)"
)
_COUNT = re.compile(
    r"(?i)\b(\d+) (?:tests? )?(?:passed|failed|passing|failing|examples?|specs?|runs)\b"
    r"|(?:\bRan|Tests run:|\b(?:pass|fail)) (\d+)\b"
)
_UNPARSED = re.compile(r"(?i)syntax|\bpars(?:e|ing)\b")


class Failure:
    def __init__(self, tool: str, file: str, key: str, label: str, detail: int, headline: str, suite: str = "") -> None:
        self.tool, self.file = tool, file
        self.key = key  # what makes it the same failure: a test's id, or a rule
        self.label = label
        self.detail = detail  # a checksum of what it says, values included
        self.headline = headline
        self.suite = suite

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.tool, self.suite or self.file, self.key

    @property
    def hides_others(self) -> bool:
        """A file that does not parse is not checked for anything else."""
        return bool(self.file and _UNPARSED.search(f"{self.key} {self.headline}"))


class Snapshot:
    """What a run found, and how far it got."""

    def __init__(self, **fields: Any) -> None:
        self.failures: list[Failure] = []
        self.unreached: list[Failure] = []  # earlier failures that this run did not get to
        self.exit: int | None = None
        self.cut_short = False
        self.complete = True  # false if the log was too large for every failure to be known
        self.in_steps = False  # something that runs one step after another reported that it gave up
        self.kinds: dict[str, str] = {}  # of the tools that spoke
        self.concluded: list[str] = []  # the tools that printed their totals
        self.stopped: list[str] = []
        self.tests_run: dict[str, int] = {}
        self.suites: dict[str, list[str]] = {}  # of tools whose totals name them: those in which tests ran
        self.passes: dict[str, list[int]] = {}  # of tools that listed their tests: a `mark` for each that passed
        self.streak = 1  # runs in a row with these very failures
        self.streak_from = ""
        self.__dict__.update(fields)

    @property
    def fingerprint(self) -> list[tuple[str, str, str, int]]:
        return sorted((*failure.identity, failure.detail) for failure in self.failures)

    def as_data(self) -> dict[str, Any]:
        lists = {name: [[*vars(one).values()] for one in getattr(self, name)] for name in ("failures", "unreached")}
        return {"format": FORMAT, **vars(self), **lists}


def from_data(data: Any) -> Snapshot:
    """Raises ValueError if it is damaged, or of another format."""
    blank = Snapshot(exit=0)
    try:
        if data["format"] != FORMAT or not all(isinstance(data[name], type(one)) for name, one in vars(blank).items()):
            raise ValueError("not a snapshot of this format")
        lists = {name: [Failure(*fields) for fields in data[name]] for name in ("failures", "unreached")}
    except (KeyError, TypeError) as error:
        raise ValueError("a damaged snapshot") from error
    return Snapshot(**{name: data[name] for name in vars(blank)} | lists)


def failed_findings(analysis: Analysis) -> list[Finding]:
    """What handlers call a failure. Failing that, and if the command failed, the generic rules' alarms."""
    known = [finding for finding in analysis.failures if analysis.exit or finding.handler.kind in ("test", "lint")]
    # Where a tool names its failures in one place and explains them in another, the names are what counts.
    naming = {finding.handler for finding in known if finding.name and finding.rule.mention}
    known = [finding for finding in known if finding.name or finding.handler not in naming]
    known = _without_echoes(known, analysis)
    if known or analysis.exit == 0:
        return known[:MOST_FAILURES]
    return [finding for finding in analysis.alarms if analysis.weights[finding.heading] == 1][:MOST_FAILURES]


def _without_echoes(known: list[Finding], analysis: Analysis) -> list[Finding]:
    """Beside failing tests, a trace that was logged is no failure, nor is a test that only holds failing subtests."""
    tests = [finding for finding in known if finding.handler.kind == "test" and finding.name]
    parents = {(test.suite, test.name[: slash.start()]) for test in tests for slash in re.finditer("/", test.name)}
    logged = set(analysis.logged_traces() if tests and not _gave_up(analysis) else ())
    return [one for one in known if one not in logged and not (one.rule.mention and (one.suite, one.name) in parents)]


def _gave_up(analysis: Analysis, command: str = "") -> list[str]:
    tests = {handler.name: handler.test(handler.stopped) for handler in analysis.handlers if handler.stopped}
    return [name for name, test in tests.items() if analysis.lines.where(test) or (command and test(command))]


def snapshot_of(analysis: Analysis, argv: list[str]) -> Snapshot:
    lines, findings = analysis.lines, failed_findings(analysis)
    snapshot = Snapshot(exit=analysis.exit, cut_short=analysis.cut_short, in_steps=bool(analysis.steps.failed))
    snapshot.complete = lines.complete and len(findings) < MOST_FAILURES
    for handler in analysis.handlers:
        _note_what_ran(snapshot, lines, handler)
    several = any(len(suites) > 1 for suites in snapshot.suites.values())
    snapshot.failures = [_failure(finding, lines.texts, with_suite=several) for finding in findings]
    if analysis.exit and not findings:
        snapshot.failures = [_unexplained(analysis)]
    snapshot.kinds = {handler.name: handler.kind for handler in analysis.handlers}
    # Some tools stop at their first failure without a word, so that only the command line tells.
    snapshot.stopped = _gave_up(analysis, f"$ {' '.join(argv)}"[:1000] if findings else "")
    for index, handler in analysis.totals.items():
        if handler.name not in snapshot.concluded:
            snapshot.concluded.append(handler.name)
        if handler.kind == "test" and (counts := _COUNT.findall(lines.texts[index])):
            ran = sum(int(before or after) for before, after in counts)
            snapshot.tests_run[handler.name] = snapshot.tests_run.get(handler.name, 0) + ran
    return snapshot


def _note_what_ran(snapshot: Snapshot, lines: Lines, handler: Handler) -> None:
    if suites := suites_of(lines, handler):
        snapshot.suites[handler.name] = sorted(set(filter(None, suites.values())))
    roll = handler.test(handler.roll)
    if listed := handler.roll and lines.where(roll):
        names = ((index, groups_of(roll(lines.texts[index])).get("name")) for index in listed)
        snapshot.passes[handler.name] = [mark(suites.get(index, ""), _key(name)) for index, name in names if name]


def mark(suite: str, key: str) -> int:
    return zlib.crc32(f"{suite} {key}".encode())


def _key(name: str) -> str:
    return steady(name)[:_KEY_CHARS]


def steady(text: str) -> str:
    """The text without durations, addresses, temporary paths and line numbers. Other values stay."""
    return " ".join(_INCIDENTAL.sub(r"\1", text).split())


def _failure(finding: Finding, texts: list[str], with_suite: bool) -> Failure:
    said = statement(finding, texts)
    headline = said.split("\n")[-1 if finding.rule.innermost_last else 0].strip()
    is_headline = finding.handler.test(finding.rule.headline)
    is_output = finding.handler.test(finding.rule.output)
    values = []
    for index in finding.indexes[:200] if finding.name else ():
        if is_output(texts[index]):
            break
        if index != finding.heading and (is_headline(texts[index]) or states_a_value(texts[index])):
            values.append(texts[index])
    if finding.name:
        file, key = finding.home, _key(finding.name)
        label = f"{finding.suite} {finding.name}".lstrip() if with_suite else finding.name
        if ends_in_its_complaint(finding, texts):
            headline = texts[finding.headlines[-1]].strip()
    elif finding.handler is GENERIC:
        file, key, label = "", generalised(steady(headline)), headline
    else:
        file, key = finding.home or finding.file, finding.code or generalised(steady(headline))
        label = " ".join(
            filter(None, [file.rpartition("/")[2] if file.startswith("/") else file, finding.code or headline])
        )
    detail = _checksum([said, *values[:_VALUE_LINES]])
    label, headline = fit(label, _LABEL_BYTES), fit(headline, _LABEL_BYTES)
    return Failure(finding.handler.name, file, key[:_KEY_CHARS], label, detail, headline, finding.suite)


def _unexplained(analysis: Analysis) -> Failure:
    """With nothing else to go by, a failure is its status, its odd lines and its last words."""
    texts = analysis.lines.texts
    last = [text for text in texts[-20:] if text][-3:]
    label = f"exit {analysis.exit}"
    detail = _checksum([*(texts[index] for index in analysis.loose.unusual()[:200]), *last])
    return Failure(GENERIC.name, "", label, label, detail, fit("".join(last[-1:]), _LABEL_BYTES))


def _checksum(texts: list[str]) -> int:
    return zlib.crc32("\n".join(steady(line) for text in texts for line in text.split("\n")).encode())

"""The latest runs in the store, each with what its reader got, and credentials masked."""

import shlex
from dataclasses import dataclass
from itertools import islice

from boundrun.base.errors import UsageError, reason
from boundrun.base.files import is_within
from boundrun.base.settings import Settings
from boundrun.base.words import duration
from boundrun.report.words import masked_as_in
from boundrun.runner.closing import status
from boundrun.runner.digest import Output, digest
from boundrun.store import find, summaries
from boundrun.store.reading import Log
from boundrun.store.record import Record

MOST_RUNS = 15
_MOST_MASKED_BYTES = 2 << 20  # masking a whole log takes about a second for this much
_AFRESH = "This is not what the agent got, but a summary made now from the log: "


@dataclass
class Run:
    id: str
    command: str
    started: float
    status: str
    passed: bool
    duration: str
    caption: str = ""  # what `text` is, or why there is none
    text: str = ""
    has_log: bool = True


def recent_runs(
    settings: Settings, since: float | None, until: float | None, project: str | None
) -> tuple[list[Run], bool]:
    """Newest first, and whether there are older ones."""
    wanted = (
        record
        for record in find.listed("all")
        if (since is None or record.started >= since)
        and (until is None or record.started <= until)
        and (project is None or is_within(record.cwd, project))
    )
    records = list(islice(wanted, MOST_RUNS + 1))
    settings = settings.but(redact=True, quiet=False, problems=[], budget=min(settings.budget, Settings.budget))
    return [_run(record, settings) for record in records[:MOST_RUNS]], len(records) > MOST_RUNS


def _run(record: Record, settings: Settings) -> Run:
    run = Run(
        id=record.id,
        command=shlex.join(record.masked().argv),
        started=record.started,
        status=status(record),
        passed=record.passed,
        duration="" if record.duration_s is None else duration(float(record.duration_s)),
    )
    try:
        with Log(record) as log:
            run.caption, run.text = _what_was_given(record, log, settings)
    except (UsageError, OSError) as error:
        run.caption, run.has_log = f"Nothing can be shown: {reason(error)}", False
    return run


def _what_was_given(record: Record, log: Log, settings: Settings) -> tuple[str, str]:
    if record.untouched:
        return "There was no summary: the agent got the output as it was, less what its host cut.", ""
    if record.piped and record.finished and not record.printed_bytes:
        return "The agent got what its own filters let through, and boundrun added nothing.", ""
    given = summaries.kept(record)
    if given and (record.redact or log.size <= _MOST_MASKED_BYTES):
        caption = "The note that followed the agent's filters" if record.piped else "The summary as it was given"
        return f"{caption}:", given if record.redact else masked_as_in(b"".join(log.chunks()), given)
    if given:
        why = "the log is too large to check the original for secrets."
    else:
        why = "the original was not kept." if record.finished else "the run has not ended with one."
    record.bytes = log.size
    return _AFRESH + why, digest(Output(record, settings, log.chunks)).text

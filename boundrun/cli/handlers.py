"""List the handlers, explain what they did with a run, start a new one, or test your own against their samples."""

import os
import re
import sys
from pathlib import Path
from typing import Any

from boundrun.base import files
from boundrun.base.clean import clean_lines
from boundrun.base.errors import UsageError, nearest, reason
from boundrun.base.settings import Settings
from boundrun.base.text import printable
from boundrun.cli.arguments import Parser
from boundrun.cli.output import emit, emit_json, emit_table
from boundrun.handlers import CUES
from boundrun.hosts import identity
from boundrun.rules import user_handlers
from boundrun.rules.catalogue import NO_HANDLER, Catalogue, built_in, canonical, handler_files, handler_folders
from boundrun.rules.scaffold import scaffold
from boundrun.runner.digest import Output, digest
from boundrun.runner.wishing import wishes_for
from boundrun.store import find
from boundrun.store.reading import Log
from boundrun.summary import engine
from boundrun.summary.explain import explain
from boundrun.summary.rank.ranked import ranked
from boundrun.summary.rank.wishes import Wishes

_EXAMPLES = """\
  boundrun handlers
  boundrun handlers explain k3f9a
  boundrun handlers new deploy --from k3f9a
  boundrun handlers test
"""
_MOST_STRETCHES = 150
_MOST_SAMPLE_BYTES = 10 << 20


def parser() -> Parser:
    parser = Parser("handlers", __doc__, _EXAMPLES)
    parser.add_argument("action", nargs="?", default="list", choices=("list", "explain", "new", "test"))
    parser.add_argument("name", nargs="?", metavar="RUN|NAME", help="the run to explain, or the handler's name")
    parser.add_argument("--from", dest="run", metavar="RUN", help="for new: its sample; default: the latest run")
    parser.add_argument("--user", action="store_true", help="for new: into the user's settings, not the project")
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_intermixed_args(arguments)
    settings = Settings()
    if args.action == "explain":
        return _explain(args.name, settings, args.json)
    if args.action == "new":
        return _new(args.name, args.run, settings, args.user, args.json)
    return _test(args.name, settings, args.json) if args.action == "test" else _list(settings, args.json)


def _list(settings: Settings, as_json: bool) -> int:
    rows, own = [], handler_files(settings)
    for name, path in own.items():
        try:
            kind, about = user_handlers.load(name, path).kind, files.with_tilde(path)
        except UsageError as error:
            kind, about = "broken", str(error)
        rows.append({"name": name, "kind": kind, "origin": path, "about": about})
    for name in sorted(CUES.keys() - own.keys()):
        kind = built_in(name).kind
        about = (sys.modules[f"boundrun.handlers.{name}"].__doc__ or "").split("\n")[0]
        rows.append({"name": name, "kind": kind, "origin": "built-in", "about": about})
    if as_json:
        emit_json(rows)
    else:
        emit_table(("handler", "kind", "about"), [(row["name"], row["kind"], row["about"]) for row in rows])
    return 0


def _output_of(run: str | None, settings: Settings) -> Output:
    record = find.resolve(run, settings.project, identity.current()[1])
    log = Log(record)
    record.bytes = log.size
    return Output(record, settings.but(redact=settings.redact or record.redact), log.chunks)


def _explain(run: str | None, settings: Settings, as_json: bool) -> int:
    output = _output_of(run, settings)
    told = digest(output, with_causes=True)
    reading = told.reading or output.read()
    stretches = explain(
        reading, ranked(reading, wishes_for(output.record, output.settings), settings.budget_bytes), told.body.chosen
    )
    names = [handler.name for handler in reading.tools.handlers]
    if as_json:
        emit_json({"id": output.record.id, "handlers": names, "notes": reading.tools.problems, "stretches": stretches})
        return 0
    # What was kept and what follows it say the most, if there is no room for all.
    by_need = sorted(range(len(stretches)), key=lambda at: not (stretches[at]["kept"] or stretches[at - 1]["kept"]))
    listed = [stretches[at] for at in sorted(by_need[:_MOST_STRETCHES])]
    emit(f"Run {output.record.id}. Handlers: {', '.join(names) or 'none, only the generic rules'}\n")
    emit("".join(f"{printable(note)}\n" for note in reading.tools.problems))
    rows = [
        (
            "{}-{}".format(*one["range"]),
            "kept" if one["kept"] else "dropped",
            one["rule"],
            one["role"] or "-",
            f"{one['weight']:g}",
            one["text"],
        )
        for one in listed
    ]
    emit_table(("lines", "fate", "rule", "role", "weight", "first line"), rows)
    if len(listed) < len(stretches):
        emit(f"{len(stretches) - len(listed)} more stretches; --json lists them all.\n")
    return 0


def _new(name: str | None, run: str | None, settings: Settings, for_user: bool, as_json: bool) -> int:
    if not name or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", name) or canonical(name) == NO_HANDLER:
        raise UsageError("give the handler a name of letters, digits, - and _, as in: boundrun handlers new deploy")
    folder = Path(handler_folders(settings)[for_user])
    path, sample = folder / f"{name}.toml", folder / f"{name}.sample.txt"  # projects often ignore *.log
    if not for_user and not files.is_within(str(folder), settings.project):
        raise UsageError(f"{folder} is a link that leads out of the project")
    for taken in filter(os.path.lexists, (path, sample)):
        raise UsageError(f"{taken} exists already")
    output = _output_of(run, settings.but(redact=True))  # the sample may well be committed
    if output.record.bytes > _MOST_SAMPLE_BYTES:
        raise UsageError(
            f"run {output.record.id} is too large for a sample: the limit is {_MOST_SAMPLE_BYTES >> 20} MB"
        )
    folder.mkdir(parents=True, exist_ok=True)
    sample.write_bytes("\n".join(clean_lines(b"".join(output.chunks()), redact=True)).encode())
    path.write_bytes(scaffold(name, output.read(), sample.name).encode())
    if as_json:
        emit_json({"name": name, "file": str(path), "sample": str(sample)})
    else:
        emit(f"Wrote {printable(str(path))}, and its sample {sample.name} with credentials masked.\n")
        emit(f"Edit it, then run: boundrun handlers test {name}\n")
    return 0


def _test(name: str | None, settings: Settings, as_json: bool) -> int:
    own = handler_files(settings)
    if name and canonical(name) not in own:
        raise UsageError(f"no handler of yours is called {name!r}{nearest(name, list(own))}")
    results = [
        result for one in own if not name or one == canonical(name) for result in _results(one, own[one], settings)
    ]
    if as_json:
        emit_json(results)
    elif not results:
        emit(f"No handlers in {printable(' or '.join(handler_folders(settings)))}.\n")
    for result in results if not as_json else ():
        title = printable(" ".join(filter(None, [result["handler"], result["sample"]])))
        emit("".join(f"FAIL {title}: {printable(problem)}\n" for problem in result["problems"]) or f"ok   {title}\n")
    return int(any(result["problems"] for result in results))


def _results(name: str, path: str, settings: Settings) -> list[dict[str, Any]]:
    try:
        handler = user_handlers.load(name, path)
    except UsageError as error:
        return [{"handler": name, "sample": None, "problems": [str(error)]}]
    if not handler.samples:
        return [{"handler": name, "sample": None, "problems": ["it has no [[samples]] to test"]}]
    return [
        {"handler": name, "sample": os.path.basename(sample.file), "problems": _problems(handler, sample, settings)}
        for sample in handler.samples
    ]


def _problems(handler: user_handlers.UserHandler, sample: user_handlers.Sample, settings: Settings) -> list[str]:
    try:
        data = Path(sample.file).read_bytes()
    except OSError as error:
        return [f"cannot read the sample: {reason(error)}"]
    catalogue = Catalogue(settings, [], handler.name if handler.command else None)
    reading = engine.read([data], catalogue, exit=sample.exit)
    # A short sample would be printed whole, which says nothing about the rules.
    summary = engine.write(reading, Wishes(), settings.budget_bytes).text
    catalogue.drop_runaways()
    problems = [
        problem for problem in catalogue.problems + reading.tools.problems if f"handler {handler.name} " in problem
    ]
    if not problems and handler.name not in [one.name for one in reading.tools.handlers]:
        problems.append("the signature matches no line of the sample")
    problems += [f"the summary lacks {text!r}" for text in sample.must_keep if text not in summary]
    return problems + [f"the summary still has {text!r}" for text in sample.must_drop if text in summary]

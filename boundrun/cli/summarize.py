"""Store a log that exists already, such as a CI job's, as a run, and summarise it."""

import codecs
import os
from functools import partial

from boundrun.base.files import CHUNK_BYTES
from boundrun.base.settings import MEANINGS, Settings
from boundrun.cli.arguments import Parser, count
from boundrun.cli.output import emit_json, emit_summary
from boundrun.rules.catalogue import check_handler_name
from boundrun.runner import launch
from boundrun.store.record import Record

_EXAMPLES = """\
  boundrun summarize build.log --exit 1
  boundrun summarize failed.log --baseline passed.log
  gh run view --log | boundrun summarize -
"""


def parser() -> Parser:
    parser = Parser("summarize", __doc__, _EXAMPLES)
    parser.add_argument("file", metavar="FILE", help="the log, or - for stdin")
    parser.add_argument("--exit", type=count, metavar="N", help="the status that it ended with; returned as ours")
    parser.add_argument("--baseline", metavar="FILE", help="a log of the same job that passed; its lines are demoted")
    parser.add_argument("--budget", metavar="TOKENS", help=MEANINGS["budget"])
    parser.add_argument("--name", help="name the run, for `show NAME`")
    parser.add_argument("--log-dir", metavar="DIR", help="keep the log in DIR")
    parser.add_argument("--handler", metavar="NAME", help="read the log as this tool's; `none` for no handler")
    parser.add_argument("--redact", action="store_true", default=None, help=MEANINGS["redact"])
    parser.add_argument("--quiet", action="store_true", default=None, help=MEANINGS["quiet"])
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    if args.exit is not None and args.exit > 255:
        parser().error("--exit is a status from 0 to 255")
    settings = Settings({name: value for name, value in vars(args).items() if name in MEANINGS})
    check_handler_name(args.handler, settings)
    record = Record(argv=["summarize", args.file], name=args.name, handler=args.handler, exit=args.exit)
    notes = []
    with open(0 if args.file == "-" else args.file, "rb") as file, open(args.baseline or os.devnull, "rb") as passing:
        for name, log in (("log", file), ("baseline", passing)):
            if log.peek().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # as PowerShell's > writes it
                notes.append(f"the {name} is not UTF-8, so some of it is misread; try: iconv -f UTF-16 -t UTF-8")
        baseline = (lambda: iter(partial(passing.read, CHUNK_BYTES), b"")) if args.baseline else None
        chunks = iter(partial(file.read, CHUNK_BYTES), b"")
        ended = launch.take_in(record, settings, chunks, notes, with_causes=args.json, baseline=baseline)
    result = ended.result
    if args.json:
        emit_json(result.as_dict())
    else:
        emit_summary(result.summary, ended.spare_bytes)
    return result.exit or 0

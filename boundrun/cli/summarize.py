"""Store a log that exists already, such as a CI job's, as a run, and summarise it."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

from boundrun.base.errors import UsageError
from boundrun.base.files import CHUNK_BYTES
from boundrun.base.settings import MEANINGS, Settings
from boundrun.base.system import MOST_STATUS
from boundrun.cli.arguments import Parser, count
from boundrun.cli.output import Printed, emit_json, emit_summary
from boundrun.cli.tally import goes_straight_to_a_model
from boundrun.rules.catalogue import check_handler_name
from boundrun.runner import launch
from boundrun.store.record import Record

_GZIP = b"\x1f\x8b"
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
    parser.add_argument("--keep", metavar="RE", help=MEANINGS["keep"])
    parser.add_argument("--redact", action="store_true", default=None, help=MEANINGS["redact"])
    parser.add_argument("--quiet", action="store_true", default=None, help=MEANINGS["quiet"])
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    if args.exit is not None and args.exit > MOST_STATUS:
        parser().error(f"--exit is a status from 0 to {MOST_STATUS}")
    settings = Settings({name: value for name, value in vars(args).items() if name in MEANINGS})
    check_handler_name(args.handler, settings)
    record = Record(argv=["summarize", args.file], name=args.name, handler=args.handler, exit=args.exit)
    with ExitStack() as files:
        log = _chunks(files, args.file)
        passing = _chunks(files, args.baseline) if args.baseline else None
        baseline = None if passing is None else lambda: passing
        ended = launch.take_in(record, settings, log, with_causes=args.json, baseline=baseline)
    result = ended.result
    if args.json:
        emit_json(result.as_dict())
    else:
        emit_summary(result.summary, ended.spare_bytes)
    ended.count(Printed.bytes, goes_straight_to_a_model())
    return result.exit or 0


def _chunks(files: ExitStack, path: str) -> Iterator[bytes]:
    """Unpacked if it is gzip, and as UTF-8 if it is the UTF-16 that PowerShell's `>` writes."""
    file: Any = files.enter_context(open(0 if path == "-" else path, "rb"))  # noqa: SIM115
    if file.peek(2).startswith(_GZIP):
        file = files.enter_context(gzip.open(file))  # noqa: SIM115

    def read() -> Iterator[bytes]:
        try:
            is_wide = file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            chunks = iter(partial(file.read, CHUNK_BYTES), b"")
            yield from map(str.encode, codecs.iterdecode(chunks, "utf-16", "replace")) if is_wide else chunks
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise UsageError(f"{path}: the gzip file is damaged ({error})") from None

    return read()

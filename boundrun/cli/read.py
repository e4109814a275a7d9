"""Read a file at little cost: whole if it is short, else as an outline, and on a re-read as its change."""

import argparse

from boundrun.base import jsontext
from boundrun.base.settings import MEANINGS, Settings
from boundrun.capture import is_diverted
from boundrun.cli.arguments import Parser, line_range
from boundrun.cli.output import complain, emit
from boundrun.cli.tally import count_read
from boundrun.hosts import host_called, identity
from boundrun.hosts.events import Reader
from boundrun.hosts.locate import compaction_in, transcript_of
from boundrun.read import delivery
from boundrun.read.change import since_last_read
from boundrun.read.rereads import Memory
from boundrun.read.source import Source
from boundrun.read.views import View, Views

_EXAMPLES = """\
  boundrun read src/cart.py                       whole, an outline, or the change since the last read
  boundrun read src/cart.py --outline
  boundrun read src/cart.py --symbol Cart.total
  boundrun read src/cart.py --lines 40:80
"""
_READER = "delivered"  # not "read", whose copies an earlier release kept without knowing that they had arrived
_SYMBOL_KEYS = ("name", "kind", "first", "last", "signature", "depth")


def parser() -> Parser:
    parser = Parser("read", __doc__, _EXAMPLES)
    parser.add_argument("file", metavar="FILE", help="a text file")
    parser.add_argument("--outline", action="store_true", help="imports, classes and signatures, with their lines")
    add_part = parser.one_of()
    add_part("--symbol", metavar="NAME", help="a class, function or heading, such as total or Cart.total")
    add_part("--lines", metavar="A:B", help="these lines, counted from 1; also A-B, A: and :B")
    add_part("--full", action="store_true", help="all of it, without a bound, whatever was read before")
    parser.add_argument("--budget", metavar="TOKENS", help="most tokens to print, at 4 bytes each")
    parser.add_argument("--redact", action="store_true", default=None, help=MEANINGS["redact"])
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    if args.full and (args.outline or args.budget):
        parser().error("--full cannot be combined with --outline or --budget")
    settings = Settings({"budget": args.budget, "redact": args.redact})
    for problem in settings.problems:
        complain(f"setting ignored: {problem}")
    source = Source(args.file, settings.redact)
    room = settings.budget_bytes if args.budget else identity.view_bytes(settings.folder)
    views = Views(
        source, room, min(room, settings.budget_bytes), ["--redact"] * bool(args.redact) + ["--json"] * args.json
    )
    if view := _asked_part(args, source, views):
        emit(_printed(view, source, args.json))
    else:
        _print_file(args, source, views, settings, room)
    count_read(settings.folder, source.bytes)
    return 0


def _print_file(args: argparse.Namespace, source: Source, views: Views, settings: Settings, room: int) -> None:
    view, memory = None, _memory(source, settings)
    if memory and memory.text is not None and not args.full:
        change = since_last_read(memory.text, source.text, f"Whole: {views.command('--full')}", room)
        view = View("unchanged" if memory.text == source.text else "diff", change) if change else None
    view = view or (views.whole() if args.full else views.first_read())
    printed = _printed(view, source, args.json)
    cut = identity.cut_in_force(identity.current()[0], settings.folder)
    is_cut = cut and cut.takes_from(False, len(printed.encode()), lambda: [printed.encode()])
    if emit(printed) and memory and view.kind in ("whole", "diff") and not is_cut:
        is_sure = delivery.is_all_of_its_call(identity.current()[1] or "")
        memory.keep(source.text, view.kind != "whole", unconfirmed="" if is_sure else printed)


def _asked_part(args: argparse.Namespace, source: Source, views: Views) -> View | None:
    """None if the file as a whole is wanted."""
    if source.is_binary:
        return views.binary()
    span = None if args.lines is None else line_range(args.lines, len(source.lines), args.file)
    if args.outline:
        return views.outline(span, args.symbol)
    if args.symbol is not None:
        return views.symbol(args.symbol)
    return views.lines(*span) if span else None


def _memory(source: Source, settings: Settings) -> Memory | None:
    """What goes into a pipeline or a file has to be the text itself, and the conversation does not get it."""
    host, conversation = identity.current()
    if not (conversation and settings.reread):
        return None
    if is_diverted(identity.variables()):
        return None
    compaction = compaction_in(host)
    transcript = transcript_of(host, conversation) if compaction else None
    if host and transcript and host_called(host).module("locate").may_be_a_subagent(transcript):
        return None
    memory = Memory(Reader(conversation, _READER, transcript, compaction), source.path, settings.keep_days)
    if owed := memory.unconfirmed:
        is_delivered = host and transcript and delivery.stands_in(transcript, owed[0], host, owed[1])
        memory.text = memory.text if is_delivered else None
    return memory if memory.may_keep(source.unmasked) else None


def _printed(view: View, source: Source, as_json: bool) -> str:
    if not as_json:
        return view.text
    symbols = [{key: getattr(symbol, key) for key in _SYMBOL_KEYS} for symbol in view.symbols]
    facts = {"path": source.path, "kind": view.kind, "lines": len(source.lines), "bytes": source.bytes}
    return jsontext.dumps({**facts, "text": view.text, "more": view.more, "symbols": symbols}) + "\n"

"""What really costs tokens in an agent's transcripts and set-up. It reads them offline."""

from boundrun.audit import gather
from boundrun.audit.text import sections
from boundrun.base.settings import Settings
from boundrun.cli.arguments import Parser
from boundrun.cli.output import complain, emit, emit_json, wants_colour

_EXAMPLES = """\
  boundrun audit --since 7d --project .
  boundrun audit --replay 300K,120K --evict-after 5,20
  boundrun audit --split 2026-03-14
  boundrun audit --setup
  boundrun audit ~/old-transcripts --json
"""


def parser() -> Parser:
    parser = Parser("audit", __doc__, _EXAMPLES)
    gather.add_arguments(parser)
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_intermixed_args(arguments)
    settings = Settings({"redact": args.redact})
    for problem in settings.problems:
        complain(problem)
    found, _ = gather.gather(args, settings, remember_setup=True)
    if args.json:
        emit_json(found)
        return 0
    is_filtered = any(option is not None for option in (args.since, args.until, args.project))
    bold, plain = ("\x1b[1m", "\x1b[0m") if wants_colour() else ("", "")
    texts = ("\n".join([bold + heading + plain, *lines]) for heading, *lines in sections(found, is_filtered))
    emit("\n\n".join(texts) + "\n")
    return 0

"""The working state in a few hundred tokens: files, git, failures, requests and to-do items.

Inside an agent's conversation it is that conversation's. Elsewhere it is the project's latest.
"""

import os

from boundrun.base.errors import UsageError
from boundrun.base.settings import MEANINGS, Settings
from boundrun.brief import briefing
from boundrun.brief.briefing import Subject
from boundrun.cli.arguments import Parser
from boundrun.cli.output import emit, emit_json
from boundrun.hosts import identity, titles_with
from boundrun.hosts.discovery import discover, not_a_transcript
from boundrun.store import checkpoints

_EXAMPLES = """\
  boundrun brief
  boundrun brief --budget 1500
"""


def parser() -> Parser:
    parser = Parser("brief", __doc__, _EXAMPLES)
    parser.add_argument("--budget", metavar="TOKENS", help=MEANINGS["brief_budget"])
    add_which = parser.one_of()
    add_which("--conversation", metavar="ID", help="that conversation's, by the host's id for it")
    add_which("--transcript", metavar="FILE", help=f"from a transcript of {titles_with('transcript')}")
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    settings = Settings({"brief_budget": args.budget})
    host, conversation = identity.current()
    if args.transcript:
        subject = _subject_in(args.transcript)
    elif args.conversation:
        subject = briefing.subject_called(args.conversation)
        if not (subject.host or checkpoints.load(args.conversation)):
            raise UsageError(f"no transcript, checkpoint or run of conversation {args.conversation!r} is kept")
    elif conversation:
        subject = briefing.subject_called(conversation, host)
    else:
        subject = briefing.latest_subject(settings.project)
    text = briefing.brief_of(briefing.gathered(subject, settings), settings)
    if args.json:
        emit_json({"conversation": subject.id, "host": subject.host, "transcript": subject.transcript, "brief": text})
    else:
        emit(text)
    return 0


def _subject_in(path: str) -> Subject:
    sources, damage = discover([os.path.abspath(path)], [])
    if not sources or os.path.isdir(path):
        raise UsageError(f"{path}: {damage[0].error if damage else not_a_transcript()}")
    source = sources[0]
    name = source.first_row.get("id") or os.path.basename(source.path).removesuffix(".jsonl")
    return Subject(name, source.host, source.path)

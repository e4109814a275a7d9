"""Send a failing sample through each route that is set up, check the store and the hosts' rules, and give remedies.

Exits 1 if there is a problem.
"""

from dataclasses import asdict

from boundrun.base.text import printable
from boundrun.cli.arguments import Parser
from boundrun.cli.output import emit, emit_json
from boundrun.hosts import HOSTS, host_called
from boundrun.setup.checks import all_checks

_EXAMPLES = f"""\
  boundrun doctor
  boundrun doctor {list(HOSTS)[1]}
  boundrun doctor --json
"""


def parser() -> Parser:
    parser = Parser("doctor", __doc__, _EXAMPLES)
    parser.add_argument("host", nargs="?", metavar="HOST", choices=HOSTS, help="check only this host")
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    checks = []
    for subject, finding in all_checks([host_called(name) for name in ([args.host] if args.host else HOSTS)]):
        checks.append({"subject": subject, **asdict(finding)})
        if not args.json:
            emit(printable(f"{finding.level:8} {subject}: {finding.message}") + "\n")
            if finding.remedy:
                emit(printable(f"{'':8} Remedy: {finding.remedy}") + "\n")
    is_sound = all(check["level"] != "problem" for check in checks)
    if args.json:
        emit_json({"ok": is_sound, "checks": checks})
    return 0 if is_sound else 1

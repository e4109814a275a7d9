"""Set boundrun up in an agent's client, or take it out again. With no HOST, list the hosts and their state."""

from boundrun.base.errors import UsageError, nearest
from boundrun.base.files import with_tilde
from boundrun.base.settings import Settings
from boundrun.base.text import printable
from boundrun.cli.arguments import Parser
from boundrun.cli.output import emit, emit_json, emit_table
from boundrun.hosts import HOSTS, host_called
from boundrun.hosts.host import Host
from boundrun.setup import launchers
from boundrun.setup.changes import Change, Changes
from boundrun.setup.plan import Target, is_found, targets
from boundrun.setup.scope import Scope
from boundrun.setup.versions import version_finding

_EXAMPLES = """\
  boundrun init
  boundrun init {0}
  boundrun init {1} --dry-run
  boundrun init {1} --project
  boundrun init {2} --remove
""".format(*HOSTS)
_CREDENTIALS = (
    "Credentials in a command's output are kept, in logs and summaries. "
    "`boundrun config set redact true` masks them in what boundrun prints."
)


def parser() -> Parser:
    parser = Parser("init", __doc__, _EXAMPLES)
    parser.add_argument("host", nargs="?", metavar="HOST", help=", ".join(HOSTS))
    parser.add_argument("--project", action="store_true", help="change the project's settings, not the user's")
    parser.add_argument("--dry-run", action="store_true", help="show the change and make none")
    parser.add_argument("--remove", action="store_true", help="undo the set-up")
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    project = Settings().project
    if args.host is None:
        if args.remove:
            parser().error("--remove needs a HOST")
        _list(project, args.json)
        return 0
    if args.host not in HOSTS:
        raise UsageError(f"HOST is one of {', '.join(HOSTS)}, not {args.host!r}{nearest(args.host, list(HOSTS))}")
    target = Target(host_called(args.host), project, args.project)
    if target.setup.without_user_file and not args.project:
        raise UsageError(f"{target.setup.without_user_file}; add --project")
    host, scope, plan = target.host, target.scope, target.plan
    if plan.obstacle and not args.remove:
        raise UsageError(plan.obstacle)
    changes = Changes(scope, plan.edits, args.remove)
    if not args.dry_run:
        changes.apply([host_called(name).folder() for name in HOSTS])
        launchers.renew(plan.edits)
    notes = (
        (plan.removal_notes if changes.pending else []) if args.remove else [*_version(host), *plan.notes, _CREDENTIALS]
    )
    if args.json:
        made = [{"file": each.edit.path, "action": each.action, "diff": each.diff()} for each in changes.pending]
        about = {"host": host.name, "scope": scope.name, "remove": args.remove, "dry_run": args.dry_run}
        emit_json({**about, "changes": made, "notes": notes})
        return 0
    lines = _describe(scope, changes.pending, args.dry_run)
    if not args.dry_run or not changes.pending:
        lines.append(_outcome(target, args.remove, bool(changes.pending)))
    emit("".join(printable(line) + "\n" for line in (*lines, *(f"- {note}" for note in notes))))
    return 0


def _version(host: Host) -> list[str]:
    found = version_finding(host)
    return [f"{found.message}{f': {found.remedy}' * bool(found.remedy)}."] if found else []


def _describe(scope: Scope, changes: list[Change], dry_run: bool) -> list[str]:
    """A line for each of the host's files, and one for all of our own that fared alike."""
    lines = []
    own: dict[str, list[str]] = {}
    for change in changes:
        verb = f"Would {change.action}" if dry_run else f"{change.action.capitalize()}d"
        if change.edit.path.startswith(scope.own("")):
            own.setdefault(verb, []).append(change.edit.path.removeprefix(scope.own("")))
        else:
            lines.append(f"{verb} {with_tilde(change.edit.path)}")
            lines += change.diff().splitlines() if dry_run else []
    return lines + [f"{verb} in {with_tilde(scope.folder)}: {', '.join(names)}" for verb, names in own.items()]


def _outcome(target: Target, remove: bool, has_changed: bool) -> str:
    host, scope = target.host, target.scope
    where = f"{host.name} for {'this project' if scope.is_project else 'this user'}"
    if remove:
        return f"Removed from {where}." if has_changed else f"Not set up in {where}; nothing changed."
    if not has_changed:
        return f"Already set up in {where}; nothing changed."
    undo = f"{scope.command(host.name)} --remove"
    return f"Set up in {where} ({target.setup.route}). Check: `boundrun doctor`. Undo: `{undo}`."


def _list(project: str, as_json: bool) -> None:
    rows = []
    for host in map(host_called, HOSTS):
        both = targets(host, project)
        states = {target.scope.name: target.state()[0] for target in both}
        rows.append({"host": host.name, "found": is_found(host), "route": both[0].setup.route, "user": None, **states})
    if as_json:
        emit_json({"hosts": rows})
        return
    words = {True: "yes", False: "no", None: "-"}
    cells = [[value if isinstance(value, str) else words[value] for value in row.values()] for row in rows]
    emit_table(list(rows[0]), cells)
    emit("Set one up with `boundrun init HOST`.\n")

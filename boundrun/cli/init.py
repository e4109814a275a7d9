"""Set boundrun up in an agent's client, or take it out again. With no HOST, list the hosts and their state."""

import os
import sys
from argparse import BooleanOptionalAction, Namespace

from boundrun.base.errors import UsageError, nearest, reason
from boundrun.base.files import with_tilde
from boundrun.base.settings import Settings
from boundrun.base.system import is_terminal
from boundrun.base.text import printable
from boundrun.cli.arguments import Parser
from boundrun.cli.output import complain, emit, emit_json, emit_table
from boundrun.hosts import HOSTS, host_called
from boundrun.setup import launchers
from boundrun.setup.changes import Change, Changes
from boundrun.setup.plan import Target, is_found, targets
from boundrun.setup.scope import Scope
from boundrun.setup.versions import version_finding

_EXAMPLES = """\
  boundrun init
  boundrun init {0}
  boundrun init --all --allow-show
  boundrun init {1} --dry-run
  boundrun init {1} --project
  boundrun init {2} --remove
""".format(*HOSTS)
_CREDENTIALS = (
    "Credentials in a command's output are kept, in logs and summaries. "
    "`boundrun config set redact true` masks them in what boundrun prints."
)
_SHOW_QUESTION = (
    "Each summary offers `boundrun show`, which only reads logs. "
    "Add a rule that lets the agent run it, and nothing else, without asking you? [y/N] "
)
_THE_USERS = "here the project's settings are the user's own"
_NOT_SET_UP = "not set up"
_FAILED = 2  # as with one host


def parser() -> Parser:
    parser = Parser("init", __doc__, _EXAMPLES)
    parser.add_argument("host", nargs="?", metavar="HOST", help=", ".join(HOSTS))
    parser.add_argument("--all", action="store_true", help="each host that is found: on PATH, or by its settings")
    parser.add_argument("--project", action="store_true", help="change the project's settings, not the user's")
    parser.add_argument(
        "--allow-show", action=BooleanOptionalAction, help="let `boundrun show` run without approval; a terminal asks"
    )
    parser.add_argument("--dry-run", action="store_true", help="show the change and make none")
    parser.add_argument("--remove", action="store_true", help="undo the set-up")
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_args(arguments)
    project = Settings().project
    if args.all:
        if args.host:
            parser().error("give a HOST or --all, not both")
        return _all(project, args)
    if args.host is None:
        if args.remove:
            parser().error("--remove needs a HOST or --all")
        _list(project, args.json)
        return 0
    if args.host not in HOSTS:
        raise UsageError(f"HOST is one of {', '.join(HOSTS)}, not {args.host!r}{nearest(args.host, list(HOSTS))}")
    target = Target(host_called(args.host), project, args.project)
    if target.setup.without_user_file and not args.project:
        raise UsageError(f"{target.setup.without_user_file}; add --project")
    if _is_misplaced(target, args.remove):
        raise UsageError(f"{_THE_USERS}; leave out --project")
    made, notes = _change(target, args)
    notes += [_CREDENTIALS] * (not args.remove)
    if args.json:
        emit_json(_as_json(target, made, notes, args))
    else:
        _print(_as_lines(target, made, notes, args))
    return 0


def _change(target: Target, args: Namespace) -> tuple[list[Change], list[str]]:
    """The changes, and the notes on them."""
    show_notes = [] if args.remove else _settle_show(target, args)
    plan = target.plan
    if plan.obstacle and not args.remove:
        raise UsageError(plan.obstacle)
    changes = Changes(target.scope, plan.edits, args.remove)
    if not args.dry_run:
        changes.apply([host_called(name).folder() for name in HOSTS])
        launchers.renew(plan.edits)
    if args.remove:
        return changes.pending, [*plan.removal_notes] if changes.pending else []
    return changes.pending, [*_version(target), *plan.notes, *show_notes]


def _settle_show(target: Target, args: Namespace) -> list[str]:
    """Asks at most once, whatever the number of hosts. Returns a note, unless the plan has one."""
    if not target.setup.show_rule:
        return [f"No rule for `boundrun show` alone can be added to this {target.scope.name}'s set-up."] * bool(
            args.allow_show
        )
    if not target.could_allow_show:
        return []
    if args.allow_show is None and is_terminal(0) and is_terminal(1) and not (args.json or args.dry_run):
        emit(_SHOW_QUESTION)
        args.allow_show = sys.stdin.readline().strip().lower() in ("y", "yes")
    if args.allow_show:
        target.allow_show()
    return ["`boundrun show` may need your approval each time; --allow-show allows it alone."] * (
        args.allow_show is None
    )


def _is_misplaced(target: Target, remove: bool) -> bool:
    """An earlier release made such a set-up, which can still be removed."""
    return target.is_the_users and not (remove and os.path.isdir(target.scope.folder))


def _all(project: str, args: Namespace) -> int:
    """A host that fails is left as it was, and does not keep the others from their turn."""
    done: list[dict[str, object]] = []
    skipped: dict[str, str] = {}
    failed: dict[str, str] = {}
    for host in map(host_called, HOSTS):
        try:
            target = Target(host, project, args.project)
            if why := _why_skipped(target, args.remove):
                skipped[host.name] = why
                continue
            made, notes = _change(target, args)
        except (UsageError, OSError) as error:
            about = f"{with_tilde(str(error.filename))}: " if isinstance(error, OSError) and error.filename else ""
            failed[host.name] = about + reason(error)
            continue
        if args.remove and not made:
            skipped[host.name] = _NOT_SET_UP
            continue
        done.append(_as_json(target, made, notes, args))
        if not args.json:
            _print([f"{host.name}:", *(f"  {line}" for line in _as_lines(target, made, notes, args))])
    notes = [_CREDENTIALS] if done and not args.remove else []
    if args.json:
        emit_json({"hosts": done, "skipped": skipped, "failed": failed, "notes": notes})
    else:
        names = {why: ", ".join(name for name in skipped if skipped[name] == why) for why in skipped.values()}
        _print([*(f"Skipped {names[why]}: {why}." for why in names), *notes])
        if not (done or failed):
            _print(["Nothing changed." + " `boundrun init HOST` sets one up all the same." * (not args.remove)])
    for name, why in failed.items():
        complain(f"{name}: {why}")
    return _FAILED if failed else 0


def _why_skipped(target: Target, remove: bool) -> str | None:
    """What is set up counts as found: its client may be gone, or off PATH, and the set-up still needs its upgrade."""
    if target.setup.without_user_file and not target.scope.is_project:
        return "only with --project"
    if _is_misplaced(target, remove):
        return _THE_USERS
    if os.path.isdir(target.scope.folder) or target.state()[0] in ("set up", "out of date"):
        return None
    return _NOT_SET_UP if remove else None if is_found(target.host) else "not found"


def _as_json(target: Target, changes: list[Change], notes: list[str], args: Namespace) -> dict[str, object]:
    made = [{"file": each.edit.path, "action": each.action, "diff": each.diff()} for each in changes]
    about = {"host": target.host.name, "scope": target.scope.name, "remove": args.remove, "dry_run": args.dry_run}
    return {**about, "changes": made, "notes": notes}


def _as_lines(target: Target, changes: list[Change], notes: list[str], args: Namespace) -> list[str]:
    lines = _describe(target.scope, changes, args.dry_run)
    if not args.dry_run or not changes:
        lines.append(_outcome(target, args.remove, bool(changes)))
    return [*lines, *(f"- {note}" for note in notes)]


def _print(lines: list[str]) -> None:
    emit("".join(printable(line) + "\n" for line in lines))


def _version(target: Target) -> list[str]:
    found = version_finding(target.host) if target.has_route else None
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
        states = {"user": None, "project": None} | {target.scope.name: target.state()[0] for target in both}
        rows.append({"host": host.name, "found": is_found(host), "route": both[0].setup.route, **states})
    if as_json:
        emit_json({"hosts": rows})
        return
    words = {True: "yes", False: "no", None: "-"}
    cells = [[value if isinstance(value, str) else words[value] for value in row.values()] for row in rows]
    emit_table(list(rows[0]), cells)
    emit("Set one up with `boundrun init HOST`, or each that was found with `boundrun init --all`.\n")

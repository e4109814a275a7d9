"""The checks that `doctor` makes."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from boundrun.base.errors import reason
from boundrun.base.files import with_tilde
from boundrun.base.folders import state_folder
from boundrun.base.settings import Settings
from boundrun.hosts import HOSTS
from boundrun.hosts.host import Host
from boundrun.hosts.parts import Finding, GitBash
from boundrun.hosts.payload import Payload
from boundrun.hosts.rows import parse_text
from boundrun.setup import git_bash, prefix, startup_file
from boundrun.setup.allow_rules import blanket_rule, covers_any_command
from boundrun.setup.plan import Target, is_found, targets
from boundrun.setup.sample import ERROR, OUTPUT, STATUS, Sample
from boundrun.setup.versions import version_finding
from boundrun.store import faults, temporary_folder

_FAULT_IS_CURRENT_S = 24 * 3600


def all_checks(hosts: list[Host]) -> Iterator[tuple[str, Finding]]:
    """Each finding, with what it is about."""
    settings = Settings()
    yield "store", _store()
    yield from (("settings", finding) for finding in _settings(settings))
    is_any_set_up = False
    for host in hosts:
        states = [(target, *target.state()) for target in targets(host, settings.project)]
        for target, state, detail in states:
            yield from ((f"{host.name} ({target.scope.name})", finding) for finding in _set_up(target, state, detail))
        if any(state in ("set up", "out of date") for _, state, _ in states):
            is_any_set_up = True
            version = version_finding(host) if states[0][0].has_route else None
            yield from ((host.name, finding) for finding in (version, *_faults(host)) if finding)
        elif is_found(host):
            yield host.name, Finding("note", "found, but not set up", f"run `{states[0][0].scope.command(host.name)}`")
        rules = states[0][0].setup.allow_rules()
        yield from ((host.name, blanket_rule(rule)) for rule in rules if covers_any_command(rule.pattern))
    if not is_any_set_up:
        names = "|".join(host.name for host in hosts) if len(hosts) < len(HOSTS) else "HOST"
        yield "hosts", Finding("note", "none is set up, so nothing is wrapped", f"run `boundrun init {names}`")
    elif not shutil.which("boundrun"):
        remedy = "put its folder on PATH, or install it with `pipx install`"
        yield "command", Finding("problem", "`boundrun` is not on PATH, so an agent cannot run `boundrun show`", remedy)


def _store() -> Finding:
    why = _why_unwritable(state_folder())
    if why is None:
        return Finding("ok", f"{with_tilde(state_folder())} can be written")
    fate = "no log is kept" if _why_unwritable(temporary_folder()) else f"logs go to {temporary_folder()}"
    message = f"{with_tilde(state_folder())} cannot be written ({why}), so {fate}"
    return Finding("problem", message, "make it a folder that you can write to, or set BOUNDRUN_HOME to one")


def _why_unwritable(folder: str) -> str | None:
    while not os.path.lexists(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(OUTPUT.encode())
    except OSError as error:
        return reason(error)
    return None


def _settings(settings: Settings) -> Iterator[Finding]:
    for problem in settings.problems:
        yield Finding("problem", f"ignored: {problem}", "correct it; `boundrun config` lists the settings")
    if os.environ.get("BOUNDRUN") == "off":
        yield Finding("note", "BOUNDRUN=off is set, so hosts started from here wrap nothing", "unset BOUNDRUN")
    for name in ("automatic", "summarize_tools", "summarize_cut", "watch_pipes"):
        if not getattr(settings, name):
            yield Finding("note", f"`{name}` is off in {with_tilde(settings.origins[name])}", "set it to true there")


def _set_up(target: Target, state: str, detail: str) -> Iterator[Finding]:
    again = f"run `{target.scope.command(target.host.name)}`"
    if state == "unreadable":
        yield Finding("problem", detail, f"correct that file, then {again}")
    elif state == "out of date":
        message = f"{with_tilde(detail)} is missing, changed, or from another installation of boundrun"
        yield Finding("problem", message, again)
    if state not in ("set up", "out of date"):
        return
    if not target.has_route:
        yield Finding("ok", "has the instruction block; the host's rules see `boundrun -- COMMAND`, not COMMAND")
    for is_piped in (False, True) if target.has_route else ():
        what, result = ("a piped failure", "a note") if is_piped else ("a failing sample", "a summary")
        route = "shell start-up file" if is_piped and target.host.module("shell").STARTUP else target.setup.route
        if why := _why_sample_fails(target, is_piped):
            remedy = f"{again}; if that does not help, reinstall boundrun and do it once more"
            yield Finding("problem", f"{what} {'got no note' if is_piped else 'was not summarised'}: {why}", remedy)
        else:
            yield Finding("ok", f"{what} came through the {route} as {result}, and its log reopens")
    yield from target.plan.hindrances()


def _sent_for(target: Target, sample: Sample, is_piped: bool) -> str:
    """What the model would get."""
    host, scope, shell = target.host, target.scope, target.host.module("shell")
    if not (is_piped or shell.WRAPS_WHOLE):
        hooks = host.module("hooks")
        reply = sample.ask(scope.own("hook"), hooks.sample(sample.command, OUTPUT, STATUS, sample.folder))
        return str(hooks.delivered(Payload(parse_text(reply))) or OUTPUT)
    script, environment = shell.sample(sample.command + " 2>&1 | tail -1" * is_piped)
    status = 0 if is_piped else STATUS
    for part in target.setup.parts:
        if isinstance(part, GitBash):
            if not (bash := git_bash.program(part)):
                raise ValueError("Git Bash was not found")
            return sample.run([bash, "-c", script], environment | {"BASH_ENV": git_bash.file_of(scope)}, status, True)
    if not shell.STARTUP:
        return sample.run([scope.own(prefix.LAUNCHER), script], environment, status, into_file=True)
    users_shell = os.environ.get("SHELL", "")
    program = users_shell if users_shell.endswith(("bash", "zsh")) else "bash"
    return sample.run([program, "-c", script], environment | startup_file.variables(scope), status)


def _why_sample_fails(target: Target, is_piped: bool) -> str | None:
    with tempfile.TemporaryDirectory(prefix="boundrun-doctor-", ignore_cleanup_errors=True) as folder:
        sample = Sample(os.path.realpath(folder))
        try:
            sent = _sent_for(target, sample, is_piped)
            run = re.search(r"boundrun show (\w+)", sent)
            if not run or len(sent) > Settings.budget * 4:
                return "its output came through untouched"
            if ERROR not in sent:
                return "the summary lacks its error"
            if ERROR not in sample.reopen([sys.executable, "-P", "-m", "boundrun", "show", run[1], "--raw"]):
                return "`boundrun show` did not find its log"
        except OSError as error:
            return f"{with_tilde(str(error.filename))}: {reason(error)}"
        except (ValueError, subprocess.TimeoutExpired) as error:
            return str(error)
    return None


def _faults(host: Host) -> Iterator[Finding]:
    """The latest time of each distinct fault. One that has not come back for a day is no longer a problem."""
    latest = {str(entry["message"]): float(entry["time"]) for entry in faults.recent() if entry["host"] == host.name}
    for message, when in list(latest.items())[-5:]:
        level = "problem" if time.time() - when < _FAULT_IS_CURRENT_S else "note"
        remedy = f"upgrade boundrun and run `boundrun init {host.name}`; "
        if "format has changed" in message:
            remedy += "until then such commands run unwrapped, and `boundrun -- COMMAND` still works"
        else:
            remedy += "if the fault comes back, report it with this line"
        yield Finding(level, f"{time.strftime('%Y-%m-%d %H:%M', time.localtime(when))}: {message}", remedy)

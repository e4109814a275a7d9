"""A host's set-up for the user or for one project: the edits that it takes, and its state."""

import os
import shutil
from dataclasses import replace
from functools import cached_property

from boundrun.base import system
from boundrun.base.errors import UsageError
from boundrun.base.project import main_tree_of
from boundrun.hosts.host import Host
from boundrun.hosts.parts import (
    EnvFile,
    GitBash,
    Hooks,
    Instructions,
    OldInstructions,
    OldShims,
    Part,
    Plugin,
    Prefix,
    Setup,
    StatusLine,
    Switches,
    TomlVariables,
)
from boundrun.setup import (
    git_bash,
    hook_table,
    instructions,
    launchers,
    old_shims,
    plugin,
    prefix,
    show_rule,
    status_line,
    switches,
    variables,
)
from boundrun.setup.changes import Changes
from boundrun.setup.edits import Edit, Plan, combined
from boundrun.setup.scope import scope_in


class Target:
    def __init__(self, host: Host, project: str, is_project: bool, only_looks: bool = False) -> None:
        self.host = host
        self._is_show_asked_for = False
        self.setup: Setup = host.module("setup").setup(project, is_project)
        if not system.HAS_SH and self.has_route:
            self.setup = _without_sh(host, self.setup, project, is_project)
        self.scope = scope_in(host.folder(), project, is_project, self.setup.project_file, only_looks)

    @property
    def is_the_users(self) -> bool:
        """Whether this project's settings are the user's own, as in the home folder."""
        users = Target(self.host, self.scope.project, False) if self.scope.is_project else None
        return bool(users and not users.setup.without_user_file and users._files() & self._files())

    @property
    def could_allow_show(self) -> bool:
        return bool(self.setup.show_rule and not show_rule.is_in_place(self.setup.show_rule))

    @property
    def has_route(self) -> bool:
        return not all(isinstance(part, Instructions) for part in self.setup.parts)

    def allow_show(self) -> None:
        self._is_show_asked_for = True
        vars(self).pop("plan", None)

    @cached_property
    def plan(self) -> Plan:
        plans = [self._plan_of(part) for part in self.setup.parts]
        if self.setup.show_rule:
            plans.append(show_rule.plan(self.scope, self.setup.show_rule, self._is_show_asked_for))
        edits: dict[str, Edit] = {}
        for edit in (edit for plan in plans for edit in plan.edits):
            edits[edit.path] = combined(edits[edit.path], edit) if edit.path in edits else edit
        notes = [note for plan in plans for note in plan.notes]
        return Plan(
            sorted(edits.values(), key=lambda edit: not edit.path.startswith(self.scope.own(""))),
            [*[f"Restart {self.host.title}."] * self.has_route, *notes, *self.setup.cautions],
            [note for plan in plans for note in plan.removal_notes],
            next(filter(None, (plan.obstacle for plan in plans)), None),
            lambda: [*(finding for plan in plans for finding in plan.hindrances()), *self.setup.hindrances()],
        )

    def state(self) -> tuple[str, str]:
        """One of "set up", "not set up", "out of date" or "unreadable"; and what `init` would change or not read."""
        try:
            changes = Changes(self.scope, self.plan.edits)
        except UsageError as error:
            return "unreadable", str(error).removesuffix(". Nothing was changed")
        if not changes.is_installed:
            return "not set up", ""
        return ("out of date", changes.pending[0].edit.path) if changes.pending else ("set up", "")

    def _files(self) -> set[str]:
        return {os.path.realpath(part.file) for part in self.setup.parts if hasattr(part, "file")}

    def _plan_of(self, part: Part) -> Plan:
        host, scope = self.host, self.scope
        hook = launchers.hook(scope.own("hook"), host.name)
        match part:
            case Hooks(file, events, guard):
                command = launchers.hook_command(scope)
                entries = [(event, matcher, command) for event, matcher in events.items()]
                entries += [(*guard, f"{command} {launchers.GUARD}")] if guard else []
                return Plan([hook, Edit(file, lambda text: hook_table.add(text, entries), hook_table.strip, 0o600)])
            case Plugin():
                return plugin.plan(host, scope, part)
            case Prefix():
                return prefix.plan(host, scope, part)
            case GitBash():
                return git_bash.plan(host, scope, part)
            case StatusLine():
                return status_line.plan(scope, part)
            case Instructions():
                return instructions.plan(part)
            case OldInstructions():
                return instructions.plan_for_old(part)
            case Switches():
                return switches.plan(scope, part)
            case TomlVariables():
                return variables.in_toml(host, scope, part)
            case EnvFile():
                return variables.in_env_file(host, scope, part)
            case OldShims():
                return old_shims.plan(scope, part)


def _without_sh(host: Host, setup: Setup, project: str, is_project: bool) -> Setup:
    if setup.in_git_bash:
        return replace(setup, route="shell start-up file", parts=setup.in_git_bash)
    users, projects = setup.instruction_files
    file = os.path.normpath(os.path.join(project, projects) if is_project else host.folder(users))
    caution = f"On Windows, {host.title} has no automatic route, so the agent is told to use boundrun."
    return Setup(
        "instructions", projects, [Instructions(file)], [caution], setup.allow_rules, show_rule=setup.show_rule
    )


def targets(host: Host, project: str) -> list[Target]:
    """For looking at: the user's, if the host can have one, and the one that holds in the project, if it is another."""
    users, own = Target(host, project, False), Target(host, project, True, only_looks=True)
    if own.setup.reaches_linked_trees and (main := main_tree_of(project)) != project:
        inherited = Target(host, main, True, only_looks=True)
        own = inherited if own.state()[0] == "not set up" != inherited.state()[0] else own
    return [users] * (not users.setup.without_user_file) + [own] * (not own.is_the_users)


def is_found(host: Host) -> bool:
    has_settings = os.path.isdir(host.folder()) and set(os.listdir(host.folder())) - {"boundrun"}
    return any(map(shutil.which, host.programs)) or bool(has_settings)

"""What `init` and `doctor` need to know of a host."""

import os
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from boundrun.hosts.install.edits import Plan
from boundrun.hosts.install.findings import Finding
from boundrun.hosts.install.sample import Sample
from boundrun.hosts.install.scope import Scope, scope_in


@dataclass(frozen=True)
class Host:
    name: str
    route: str
    programs: tuple[str, ...]
    folder: Callable[[], str]  # gets a sub-folder `boundrun` for the launchers
    project_file: str
    plan: Callable[[Scope], Plan]
    run_sample: Callable[[Scope, Sample], str] | None = None  # returns what the model would be sent
    check_rules: Callable[[str], Iterable[Finding]] = lambda project: ()
    check_reach: Callable[[Scope], Iterable[Finding]] = lambda scope: ()  # whether the host will take the route
    without_user_file: str | None = None  # why only --project can work

    def scope(self, project: str, is_project: bool) -> Scope:
        return scope_in(self.folder(), project, is_project, self.project_file)

    def scopes(self, project: str) -> list[Scope]:
        return [self.scope(project, is_project) for is_project in ([True] if self.without_user_file else [False, True])]

    def is_found(self) -> bool:
        has_settings = os.path.isdir(self.folder()) and set(os.listdir(self.folder())) - {"boundrun"}
        return any(map(shutil.which, self.programs)) or bool(has_settings)

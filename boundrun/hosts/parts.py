"""The parts of which a host's set-up consists. A host declares them, and `setup/` puts them in place."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    level: str  # "ok", "note" or "problem"
    message: str
    remedy: str | None = None


@dataclass(frozen=True)
class Rule:
    """One of the user's rules that allows commands: its text, and the commands as a glob."""

    file: str
    text: str
    pattern: str
    safe_form: str  # a rule for `boundrun show` alone, as this file would spell it


@dataclass(frozen=True)
class Hooks:
    """Entries in the `hooks` table of a JSON file: an event, and its matcher if it has one."""

    file: str
    events: Mapping[str, str | None]


@dataclass(frozen=True)
class Prefix:
    """A program to which the host hands each shell script, named by a variable in the `env` table of its settings."""

    variable: str
    file: str
    files: Sequence[str]  # all that may set it, the strongest first
    cut_at: str  # the host takes what follows this for flags
    if_cut: str


@dataclass(frozen=True)
class StatusLine:
    files: Sequence[str]  # ours, and the weaker ones in which the user may have one


@dataclass(frozen=True)
class Plugin:
    """JavaScript, before which the hook's path is put as LAUNCHER."""

    file: str
    source: str


@dataclass(frozen=True)
class Instructions:
    """A block in the user's file, or with a `heading` a file of its own."""

    file: str
    heading: str | None = None


@dataclass(frozen=True)
class Shims:
    """Scripts named like programs, first on the PATH that a TOML file or else the login profile sets."""

    file: str
    users_file: str


Part = Hooks | Prefix | StatusLine | Plugin | Instructions | Shims


@dataclass(frozen=True)
class Setup:
    route: str
    project_file: str  # names the launchers, by which a moved project finds its own
    parts: Sequence[Part]
    cautions: Sequence[str] = ()
    allow_rules: Callable[[], Iterable[Rule]] = tuple
    hindrances: Callable[[], Iterable[Finding]] = tuple  # settings that keep the host from taking the route
    without_user_file: str | None = None  # why only --project can work

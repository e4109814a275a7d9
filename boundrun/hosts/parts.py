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
    safe_form: str  # a rule for `boundrun show` alone, as this file would spell it; "" if it cannot


@dataclass(frozen=True)
class Hooks:
    """Entries in the `hooks` table of a JSON file: an event, and its matcher if it has one.

    `guard` is the same for the event before a shell call, where that matters only to a call that names boundrun.
    """

    file: str
    events: Mapping[str, str | None]
    guard: tuple[str, str] | None = None


@dataclass(frozen=True)
class Prefix:
    """A program to which the host hands each shell script, named by a variable in the `env` table of its settings."""

    variable: str
    file: str
    files: Sequence[str]  # all that may set it, the strongest first
    cut_at: str  # the host takes what follows this for flags
    if_cut: str


@dataclass(frozen=True)
class GitBash:
    """On Windows, the start-up file of Git Bash, named in the `env` table of the host's settings."""

    variable: str  # by which the user tells the host where Git Bash is
    file: str
    files: Sequence[str]  # all that may set either, the strongest first


@dataclass(frozen=True)
class StatusLine:
    files: Sequence[str]  # ours, and the weaker ones in which the user may have one


@dataclass(frozen=True)
class Plugin:
    """JavaScript, made of these files of a package. They may use all that setup/bridge.js defines."""

    file: str
    package: str
    sources: Sequence[str]


@dataclass(frozen=True)
class Instructions:
    """A block in the user's file, or with a `heading` a file of its own."""

    file: str
    heading: str | None = None


@dataclass(frozen=True)
class OldInstructions:
    """The block, where an earlier release wrote it. It goes at once, or if it `is_still_read`, with the set-up."""

    file: str
    is_still_read: bool


@dataclass(frozen=True)
class Switches:
    """Values for a JSON file. Each is set where the user has none, and none if the user has one of `unless`."""

    file: str
    values: Mapping[tuple[str, ...], object]
    unless: Sequence[tuple[str, ...]]
    note: str


@dataclass(frozen=True)
class TomlVariables:
    """A table of variables for the commands' shell, in which the start-up file is named."""

    file: str
    table: tuple[str, str]
    weaker_file: str  # the user's
    stronger_file: str  # the project's


@dataclass(frozen=True)
class EnvFile:
    """The same in a file of NAME=VALUE lines. The host reads only the first that exists, and its environment wins."""

    files: Sequence[str]  # that this set-up may write to
    searched: Sequence[str]  # by the host, when it starts in the project


@dataclass(frozen=True)
class OldShims:
    """Scripts on PATH, which earlier releases made. They are only taken away."""

    file: str
    table: tuple[str, str]


Part = (
    Hooks
    | Prefix
    | GitBash
    | StatusLine
    | Plugin
    | Instructions
    | OldInstructions
    | Switches
    | TomlVariables
    | EnvFile
    | OldShims
)


@dataclass(frozen=True)
class ShowRule:
    """Allows `boundrun show` alone: an entry of the JSON list at `keys`, or else a file of its own."""

    file: str
    text: str
    keys: tuple[str, ...] = ()
    comment: str = "#"  # starts one in that file
    caution: str = ""


@dataclass(frozen=True)
class Setup:
    route: str
    project_file: str  # names the launchers, by which a moved project finds its own
    parts: Sequence[Part]
    cautions: Sequence[str] = ()
    allow_rules: Callable[[], Iterable[Rule]] = tuple
    hindrances: Callable[[], Iterable[Finding]] = tuple  # settings that keep the host from taking the route
    without_user_file: str | None = None  # why only --project can work
    show_rule: ShowRule | None = None
    reaches_linked_trees: bool = False  # the host reads a project's file also in the repository's other work trees
    in_git_bash: Sequence[Part] = ()  # the parts on Windows. A host with none gets instructions there
    instruction_files: tuple[str, str] = ("AGENTS.md", "AGENTS.md")  # in its own folder, and in a project

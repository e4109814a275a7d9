"""Settings and their layers: flags, BOUNDRUN_* variables, the project's file, the user's file."""

from __future__ import annotations

import os

from boundrun.base.errors import UsageError, nearest, reason
from boundrun.base.files import is_within, with_tilde
from boundrun.base.folders import user_file
from boundrun.base.project import find_upwards, project_of, working_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

PROJECT_FILE = ".boundrun.toml"
MAX_FILE_BYTES = 1_000_000
BYTES_PER_TOKEN = 4
LEAST_BUDGET = 100

MEANINGS = {
    "budget": "most tokens that a run may print, at 4 bytes each",
    "timeout": "seconds after which the command is ended; 0 for never",
    "idle_timeout": "seconds without output after which the command is ended; 0 for never",
    "keep": "a regular expression; lines that match are shown first",
    "redact": "mask credentials wherever boundrun prints",
    "quiet": "drop the closing line when nothing was left out",
    "progress": "print notes while a long command runs",
    "compare": "compare a run with earlier runs of the same command",
    "automatic": "let the routes that `init` set up act; BOUNDRUN=off says no too",
    "summarize_tools": "automatic mode summarises test, build, lint and install output",
    "summarize_cut": "automatic mode summarises output that the host would cut",
    "watch_pipes": "automatic mode tells of failures that the agent's own `| tail` hides",
    "skip": "commands that automatic mode leaves alone, by their first words",
    "brief": "deliver the brief after a compaction, and keep checkpoints for it",
    "brief_pointer": "give a new conversation one line on recent unfinished work",
    "brief_budget": "most tokens of the brief",
    "reread": "`boundrun read` gives only the change when a conversation reads a file again",
    "replace_rereads": "serve the host's own re-reads in that way too",
    "replace_results": "store large results of other tools, and give the model their summary",
    "statusline": "print the status line",
    "nudge": "tell the agent when the context is nearly full or its quality falls",
    "weight_cache_read": "audit: a cached token's cost, in uncached input tokens",
    "weight_cache_write_5m": "audit: the same for a token written to the cache for 5 minutes",
    "weight_cache_write_1h": "audit: the same for 1 hour",
    "weight_output": "audit: the same for an output token",
    "log_dir": "folder for logs, relative to the project; empty for the state folder",
    "keep_days": "days for which a run is kept",
    "keep_mb": "megabytes of logs that are kept in all",
    "max_log_mb": "megabytes of one log; past that its start and end are kept",
}
_LEAST = {"budget": LEAST_BUDGET, "brief_budget": LEAST_BUDGET, "max_log_mb": 1}
# These reach beyond one project, so a cloned repository has no say in them.
_USER_ONLY = ("keep_days", "keep_mb", "max_log_mb")
# What a project may ask for, unless the user's own value goes further. A shorter deadline ends ordinary commands,
# and a larger budget no longer protects a context.
_PROJECT_MOST = {"budget": 10_000, "brief_budget": 2000}
_PROJECT_LEAST_S = {"timeout": 5, "idle_timeout": 5}
_NOT_SETTINGS = ("BOUNDRUN_HOME", "BOUNDRUN_CONVERSATION")
_SWITCH_WORDS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


class Settings:
    """The effective settings in one folder. The class's attributes are the defaults."""

    budget: int = 2000
    timeout: float = 0.0
    idle_timeout: float = 0.0
    keep: str = ""
    redact: bool = False
    quiet: bool = False
    progress: bool = True
    compare: bool = True
    automatic: bool = True
    summarize_tools: bool = True
    summarize_cut: bool = True
    watch_pipes: bool = True
    skip: tuple[str, ...] = ()
    brief: bool = True
    brief_pointer: bool = True
    brief_budget: int = 500
    reread: bool = True
    replace_rereads: bool = False
    replace_results: bool = False
    statusline: bool = True
    nudge: bool = True
    weight_cache_read: float = 0.1
    weight_cache_write_5m: float = 1.25
    weight_cache_write_1h: float = 2.0
    weight_output: float = 5.0
    log_dir: str = ""
    keep_days: float = 14.0
    keep_mb: float = 4096.0
    max_log_mb: float = 2048.0

    def __init__(self, flags: Mapping[str, object] | None = None, folder: str | None = None) -> None:
        """A bad flag raises UsageError. Anything else that is bad is left out, and listed in `problems`."""
        self.folder = folder or working_folder()
        self.project = project_of(self.folder)
        self.origins: dict[str, str] = {}
        self.problems: list[str] = []
        self.user_file = user_file()
        holder = find_upwards(self.folder, PROJECT_FILE, stop=self.project) or self.project
        self.project_file = os.path.join(holder, PROJECT_FILE)
        self._read(self.user_file)
        self._read(self.project_file)
        for variable, text in os.environ.items():
            if variable.startswith("BOUNDRUN_") and variable not in _NOT_SETTINGS and text:
                self._offer(variable.removeprefix("BOUNDRUN_"), text, variable)
        for name, value in (flags or {}).items():
            if value is not None:
                self._set(name, convert(name, value), "flag")
        if flags and flags.get("log_dir"):  # a path on the command line starts from where it was typed
            self.log_dir = os.path.join(self.folder, os.path.expanduser(self.log_dir))

    def but(self, **values: object) -> Settings:
        """A copy with these values."""
        other = object.__new__(Settings)
        vars(other).update(vars(self), **values)
        return other

    @property
    def budget_bytes(self) -> int:
        return self.budget * BYTES_PER_TOKEN

    @property
    def routes_act(self) -> bool:
        """Whether what `init` set up is to do anything."""
        return self.automatic and not is_off(os.environ.get("BOUNDRUN", ""))

    def log_folder(self) -> str | None:
        return os.path.normpath(os.path.join(self.project, os.path.expanduser(self.log_dir))) if self.log_dir else None

    def is_the_projects(self, name: str) -> bool:
        return self.origins.get(name) == self.project_file

    def check_for_project(self, name: str, value: Any) -> None:
        """Refuse what a cloned repository must not decide."""
        if name in _USER_ONLY:
            raise UsageError(f"{name} belongs in the user's settings, not a project's")
        if name == "redact" and self.redact and not value:
            raise UsageError("a project cannot turn redact off")
        own = getattr(self, name) if self.origins.get(name) == self.user_file else None
        if name in _PROJECT_MOST and value > (most := max(_PROJECT_MOST[name], own or 0)):
            raise UsageError(f"a project's {name} may be at most {most}, so {value} is ignored")
        if name in _PROJECT_LEAST_S and 0 < value < (least := min(_PROJECT_LEAST_S[name], own or float("inf"))):
            raise UsageError(f"a project's {name} must be at least {least:g} s, so {value:g} is ignored")
        if name == "log_dir":
            folder = os.path.realpath(os.path.join(self.project, os.path.expanduser(value)))
            inner = os.path.relpath(folder, os.path.realpath(self.project)) if is_within(folder, self.project) else ""
            if not inner or ".git" in inner.lower().split(os.sep):
                raise UsageError("a project's log_dir must lie inside the project, and outside .git")

    def _read(self, path: str) -> None:
        if not os.path.isfile(path):
            return
        from boundrun.base import parsed

        try:
            text = read_text(path)
            if (table := parsed.recall(path, text)) is None:
                parsed.remember(path, text, table := _parse(path, text))
        except UsageError as error:
            self.problems.append(str(error))
            return
        for key, value in table.items():
            self._offer(key, value, path)

    def _offer(self, key: str, given: object, origin: str) -> None:
        try:
            name = setting_name(key)
            value = convert(name, given)
            if origin == self.project_file:
                self.check_for_project(name, value)
            self._set(name, value, origin)
        except ValueError as error:
            self.problems.append(f"{with_tilde(origin)}: {error}")

    def _set(self, name: str, value: object, origin: str) -> None:
        setattr(self, name, value)
        self.origins[name] = origin


def is_off(word: str) -> bool:
    return _SWITCH_WORDS.get(word.strip().lower()) is False


def read_text(path: str) -> str:
    """A file that a person wrote, such as settings or a handler."""
    try:
        with open(path, encoding="utf-8-sig", newline="") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except UnicodeDecodeError:
        raise UsageError(f"{with_tilde(path)}: not UTF-8; save it as UTF-8") from None
    except OSError as error:
        raise UsageError(f"{with_tilde(path)}: {reason(error)}") from None
    if len(text) > MAX_FILE_BYTES:
        raise UsageError(f"{with_tilde(path)}: larger than {MAX_FILE_BYTES:,} bytes")
    return text


def read_toml(path: str) -> dict[str, Any]:
    return _parse(path, read_text(path))


def _parse(path: str, text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise UsageError(f"{with_tilde(path)}: nested too deeply") from None
    except ValueError as error:
        raise UsageError(f"{with_tilde(path)}: not valid TOML: {error}") from None


def plain_key(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def setting_name(key: str) -> str:
    name = plain_key(key)
    if name not in MEANINGS:
        raise UsageError(f"unknown setting {key!r}{nearest(name, list(MEANINGS))}")
    return name


def convert(name: str, given: object) -> Any:
    """The value in its setting's type, from TOML or from text as a person types it."""
    default = getattr(Settings, name)
    if isinstance(default, bool):
        if (switch := _SWITCH_WORDS.get(str(given).strip().lower())) is None:
            raise UsageError(f"{name} must be true or false, not {given!r}")
        return switch
    if isinstance(default, tuple):
        entries = given.split(",") if isinstance(given, str) else given
        if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
            raise UsageError(f"{name} must be a list of texts, not {given!r}")
        return tuple(filter(None, (entry.strip(" \t[]\"'") for entry in entries)))
    if isinstance(default, str):
        if not isinstance(given, str) or "\0" in given:
            raise UsageError(f"{name} must be text, not {given!r}")
        if name == "keep" and given:
            from boundrun.base.patterns import compiled

            compiled("", given, name)
        return given
    least, whole = _LEAST.get(name, 0), isinstance(default, int)
    try:
        number = float(str(given))
    except ValueError:
        number = -1
    if not least <= number <= 1e9 or (whole and number % 1):
        raise UsageError(f"{name} must be a {'whole ' * whole}number from {least} to 1000000000, not {given!r}")
    return int(number) if whole else number

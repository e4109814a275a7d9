"""Shims, put first on PATH by the login profile or by the project's configuration."""

import os
import pwd
import re
import shutil
import subprocess
from collections.abc import Iterator
from shlex import quote
from typing import Any

import tomlkit

from boundrun.base.files import text_or_empty
from boundrun.base.folders import folder_from
from boundrun.hosts.host import Host
from boundrun.hosts.parts import Finding, Shims
from boundrun.setup import launchers
from boundrun.setup.edits import SHELL_MARKS, Edit, Plan, block
from boundrun.setup.sample import Sample
from boundrun.setup.scope import Scope, names_launcher

# No interpreters: they run anything, and some find their own files through the name that they were called by.
PROGRAMS = (
    *("npm", "npx", "pnpm", "yarn", "bun", "deno", "tsc", "eslint", "jest", "vitest"),
    *("pytest", "tox", "nox", "mypy", "pyright", "ruff", "flake8", "pylint", "pip", "pip3", "uv", "poetry"),
    *("cargo", "go", "golangci-lint", "make", "cmake", "ctest", "ninja", "meson", "bazel", "just", "pre-commit"),
    *("mvn", "gradle", "sbt", "dotnet", "swift", "xcodebuild", "bundle", "rake", "rspec", "composer", "phpunit", "mix"),
)
_PATH_TABLES = ("shell_environment_policy", "set")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


def plan(host: Host, scope: Scope, part: Shims) -> Plan:
    shims, written_out = scope.own("bin"), _path_setting(part.file)
    found = _installed_programs(written_out or "")
    edits = [launchers.shim(os.path.join(shims, name), host, name in found) for name in PROGRAMS]
    if scope.is_project:
        edits.append(_config_edit(part.file, shims, _path_setting(part.users_file)))
    else:
        edits += _profile_edits(shims)
        if written_out is not None:  # it would override the profile's
            edits.append(_config_edit(part.file, shims, None))
    return Plan(
        edits,
        [f"Shims: {', '.join(found) or 'none'}. Run this again after installing another tool."],
        [f"Restart {host.title}. In a shell that is open, `hash -r` forgets the deleted shims."],
        f"PATH cannot hold {shims}, which has a colon; set CODEX_HOME to a folder without one"
        if ":" in shims
        else None,
        lambda: _check_reach(scope, part),
    )


def _check_reach(scope: Scope, part: Shims) -> Iterator[Finding]:
    names = _shimmed(scope)
    uncovered = "other programs, one called by its path (./gradlew), `python -m`, tools of an activated venv"
    yield Finding("note", f"shims cover {', '.join(names) or 'nothing'}. Not covered: {uncovered}")
    projects_path = _path_setting(os.path.join(scope.project, ".codex/config.toml"))
    if projects_path is not None and not names_launcher(projects_path, "bin"):
        yield Finding(
            "problem", ".codex/config.toml sets a PATH without the shims", "run `boundrun init codex --project`"
        )
    elif not scope.is_project and _path_setting(part.users_file) is None:
        yield from _check_login_shell(scope, names)


def _without_shims(path: str) -> list[str]:
    return [folder for folder in path.split(":") if not names_launcher(folder, "bin")]


def _installed_programs(written_out: str) -> list[str]:
    """A shim for a missing program would make it look installed, and so would one for a project's own tool."""
    venv = os.path.join(os.environ.get("VIRTUAL_ENV", ""), "bin")
    folders = [*_without_shims(f"{os.environ.get('PATH', '')}:{written_out}"), *_SYSTEM_PATH]
    lasting = [each for each in folders if os.path.isabs(each) and each != venv and "/node_modules/.bin" not in each]
    return [name for name in PROGRAMS if shutil.which(name, path=":".join(lasting))]


def _profile_edits(shims: str) -> list[Edit]:
    """bash reads only the first of its login files. Codex also reads the rc file, which may put folders in front."""
    bash = [os.path.expanduser(f"~/{name}") for name in (".bash_profile", ".bash_login", ".profile", ".bashrc")]
    zsh = [os.path.join(folder_from("ZDOTDIR", "~"), name) for name in (".zprofile", ".zshrc")]
    wanted = [next(filter(os.path.exists, bash[:3]), bash[2]), *filter(os.path.exists, (bash[3], *zsh))]
    if any(shell.endswith("zsh") for shell in (os.environ.get("SHELL", ""), _login_shell())):
        wanted.append(zsh[0])
    body = (
        "# Shims for Codex; elsewhere they run the real program. Undo: boundrun init codex --remove\n"
        f'case "$PATH" in {quote(shims)}:*) ;; *) export PATH={quote(shims)}:"$PATH" ;; esac\n'
    )
    return [block(path, SHELL_MARKS, body if path in wanted else None) for path in (*bash, *zsh)]


def _login_shell() -> str:
    try:
        return pwd.getpwuid(os.getuid()).pw_shell
    except KeyError:
        return ""


def _path_in(text: str) -> str | None:
    value: Any = tomlkit.parse(text).unwrap()
    for key in (*_PATH_TABLES, "PATH"):
        if not isinstance(value, dict):
            raise ValueError(f"{'.'.join(_PATH_TABLES)} is not a table")
        value = value.get(key, {})
    return value if isinstance(value, str) else None


def _path_setting(config: str) -> str | None:
    try:
        return _path_in(text_or_empty(config))
    except ValueError:
        return None


def _config_edit(config: str, shims: str, users_path: str | None) -> Edit:
    """A PATH that we wrote out ends with the shims too, by which it is told from one that we only put them before."""

    def add(text: str) -> str:
        present = _path_in(text)
        if present is None:
            folders = filter(os.path.isabs, _without_shims(users_path or os.environ.get("PATH", os.defpath)))
            return _with_path(text, ":".join([shims, *dict.fromkeys(folders), shims]))
        if present.startswith(shims + ":"):
            return text
        return _with_path(
            text, ":".join([shims, *_without_shims(present), *([shims] if _is_all_ours(present) else [])])
        )

    def strip(text: str) -> str:
        present = _path_in(text)
        if present is None or not names_launcher(present, "bin"):
            return text
        return _with_path(text, None if _is_all_ours(present) else ":".join(_without_shims(present)))

    return Edit(config, add, strip, 0o600)


def _is_all_ours(path: str) -> bool:
    folders = path.split(":")
    return names_launcher(folders[0], "bin") and names_launcher(folders[-1], "bin")


def _with_path(text: str, path: str | None) -> str:
    document: Any = tomlkit.parse(text)
    outer, inner = _PATH_TABLES
    if path is None:
        del document[outer][inner]["PATH"]
        if not document[outer][inner]:
            del document[outer][inner]
        if not document[outer]:
            del document[outer]
    elif outer not in document:
        document[outer] = {inner: {"PATH": path}}
    elif inner not in document[outer]:
        table = tomlkit.inline_table()
        table["PATH"] = path
        document[outer][inner] = table
    else:
        document[outer][inner]["PATH"] = path
    edited = tomlkit.dumps(document)
    return re.sub(r"\r?\n", "\r\n", edited) if text.count("\r\n") == text.count("\n") > 0 else edited


def _shimmed(scope: Scope) -> list[str]:
    return [name for name in PROGRAMS if os.path.exists(scope.own("bin", name))]


def run_sample(scope: Scope, sample: Sample) -> str:
    if not (names := _shimmed(scope)):
        raise ValueError("none of the programs that get a shim is installed")
    path = ":".join([scope.own("bin"), sample.stand_in_for(names[0]), *_SYSTEM_PATH])
    environment = {"PATH": path, "CODEX_THREAD_ID": "doctor", "CODEX_TOOL_CALL_ID": "doctor"}
    return sample.run(["/bin/sh", "-c", f"{names[0]} test"], environment)


def _check_login_shell(scope: Scope, names: list[str]) -> Iterator[Finding]:
    shells = (os.environ.get("SHELL", ""), _login_shell())
    shell = next((each for each in shells if each.endswith(("bash", "zsh"))), "/bin/sh")
    environment = {**os.environ, "PATH": ":".join(_without_shims(os.environ.get("PATH", os.defpath)))}
    argv = [shell, "-lc", 'printf "\\n%s" "$PATH"']
    try:
        asked = subprocess.run(argv, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        yield Finding("note", f"{shell} did not tell its PATH, so it is not known whether it finds the shims")
        return
    path = os.fsdecode(asked.stdout).rpartition("\n")[2]
    if missed := [name for name in names if shutil.which(name, path=path) != scope.own("bin", name)]:
        message = f"a login shell does not reach the shims for {', '.join(missed)}"
        yield Finding("problem", message, "move boundrun's block below whatever else sets PATH in your profile")

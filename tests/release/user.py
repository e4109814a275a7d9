"""What a user of a release did, and that user's files in a form that can be put back in another place.

    python tests/release/user.py PYTHON NAME

records the release that is installed for PYTHON into the folder NAME beside this file. A recording is never edited.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples"
HOSTS = ("claude-code", "codex", "gemini", "opencode", "copilot", "cursor", "agents")
PROJECT_ONLY = ("cursor", "agents")
# Receipts count characters, so every place has a path of one length. Runs are made in /, since the index is named
# by a hash of their folder.
_PLACE_CHARS = 160
_PLACE, _PYTHON, _DIGEST = "@PLACE@", "@PYTHON@", "@DIGEST "
CHECK = ["sh", "-c", 'cat "$HOME/output"; exit $(cat "$HOME/status")']
CONVERSATION = {"CLAUDE_CODE_SESSION_ID": "c1"}
OWN_FILES = {
    "home/.claude/settings.json": '{\n    // mine\n    "env": {"EDITOR": "vi"}\n}\n',
    "home/.codex/config.toml": '# mine\nmodel = "gpt-5.5"\n',
    "home/.gemini/settings.json": '{"theme": "dark"}\n',
    "home/.profile": "export EDITOR=vi\n",
    "project/AGENTS.md": "# Shop\n",
    "project/.git/HEAD": "ref: refs/heads/main\n",
}


def pytest_output(*failing):
    lines = ["=" * 20 + " test session starts " + "=" * 20]
    lines += [f"test_cart.py::test_{n} {'FAILED' if n in failing else 'PASSED'}" for n in range(80)]
    lines += ["=" * 20 + " FAILURES " + "=" * 20] * bool(failing)
    for n in failing:
        lines += [f"________ test_{n} ________", f"E       assert {n} == -1", "", f"test_cart.py:{n}: AssertionError"]
    totals = f"{len(failing)} failed, " * bool(failing) + f"{80 - len(failing)} passed in 0.10s"
    return "\n".join([*lines, f"==== {totals} ====", ""])


class User:
    def __init__(self, base, python):
        self.place, self.python = Path(os.path.realpath(base), "p"), str(python)
        self.place = Path(str(self.place).ljust(_PLACE_CHARS, "p"))
        self.home, self.project, self.tools = (self.place / name for name in ("home", "project", "tools"))
        self.env = {"HOME": str(self.home), "PATH": f"{self.tools}:/usr/bin:/bin", "LANG": "C.UTF-8"}
        self.env |= {"TMPDIR": str(base), "SHELL": shutil.which("bash")}
        self.write(OWN_FILES)
        self.write({"tools/npm": f"#!/bin/sh\n{CHECK[2]}\n"}, 0o755)

    def write(self, files, mode=0o600):
        for name, text in files.items():
            (self.place / name).parent.mkdir(parents=True, exist_ok=True)
            (self.place / name).write_text(text)
            (self.place / name).chmod(mode)

    def run(self, *argv, cwd="/", input="", env=None):
        argv, env = [*map(str, argv)], self.env | (env or {})
        return subprocess.run(argv, cwd=cwd, env=env, input=input, capture_output=True, text=True, timeout=120)

    def boundrun(self, *arguments, **options):
        return self.run(self.python, "-P", "-m", "boundrun", *arguments, **options)

    def will_print(self, output, status):
        self.write({"home/output": output, "home/status": str(status)})

    def check(self, *failing, options=()):
        self.will_print(pytest_output(*failing), int(bool(failing)))
        return self.boundrun(*options, "--", *CHECK, env=CONVERSATION)

    def files(self):
        found = (path for path in sorted(self.place.rglob("*")) if path.is_file())
        return {str(path.relative_to(self.place)): path for path in found}

    def saved(self):
        """Each file's mode and text, with marks for what depends on the place."""
        paths = self.files()
        marks = {_digest(path.read_text()): f"{_DIGEST}{name}@" for name, path in paths.items()}
        marks |= {str(self.place): _PLACE, self.python: _PYTHON}
        return {name: [path.stat().st_mode & 0o777, _replaced(path.read_text(), marks)] for name, path in paths.items()}

    def restore(self, recording):
        saved = json.loads(recording.read_text())
        marks = {_PLACE: str(self.place), _PYTHON: self.python}
        marks |= {f"{_DIGEST}{name}@": _digest(_replaced(text, marks)) for name, (_, text) in saved.items()}
        for name, (mode, text) in saved.items():
            self.write({name: _replaced(text, marks)}, mode)
        return self


def _digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


def _replaced(text, marks):
    for old, new in marks.items():
        text = text.replace(old, new)
    return text


def work(user):
    """Settings, a handler, runs with and without a conversation, a `show`, and a checkpoint."""
    for name, value in (("budget", 1500), ("keep_days", 100_000), ("skip", "make docs")):
        user.boundrun("config", "set", name, value)
    handler = EXAMPLES / "handler/.boundrun/handlers"
    user.write({f"home/.config/boundrun/handlers/{path.name}": path.read_text() for path in handler.iterdir()})
    user.boundrun("--name", "greeting", "--", "echo", "héllo")
    user.check()
    user.check(7, 9, options=["--name", "red"])
    user.boundrun("show", "red", "--tail", 3)
    prompt = {"type": "user", "sessionId": "c1", "message": {"role": "user", "content": "Fix the cart's total."}}
    payload = {"hook_event_name": "SessionEnd", "session_id": "c1", "transcript_path": "/dev/null", "cwd": "/"}
    with tempfile.NamedTemporaryFile("w", dir="/tmp", prefix="transcript-", suffix=".jsonl") as transcript:
        print(json.dumps(prompt), file=transcript, flush=True)
        user.boundrun("hook", "claude-code", input=json.dumps(payload | {"transcript_path": transcript.name}))


def set_up(user, scope):
    for host in HOSTS:
        if scope == "project" or host not in PROJECT_ONLY:
            done = user.boundrun("init", host, *["--project"] * (scope == "project"), cwd=user.project)
            assert done.returncode == 0, done.stderr


def json_keys(user):
    """For each subcommand that reports, the path of every key in its JSON. `work` has been done."""
    transcripts = user.home / ".claude/projects/shop"
    user.run(user.python, EXAMPLES / "transcripts.py", transcripts)
    user.write({"project/CLAUDE.md": "Run the tests.\n", "project/cart.py": "def total():\n    return 1\n"})
    user.will_print(pytest_output(9, 11), 1)
    status = json.dumps({"session_id": "c1", "transcript_path": str(transcripts / "example-1.jsonl")})
    commands = {
        "run": ["--json", "--", *CHECK],
        "show": ["show", "red"],
        "show --grep": ["show", "red", "--grep", "assert"],
        "show --path": ["show", "red", "--path"],
        "summarize": ["summarize", user.home / "output"],
        "diff": ["diff", "red"],
        "prune": ["prune", "--dry-run"],
        "config set": ["config", "set", "quiet", "false"],
        "handlers explain": ["handlers", "explain", "red"],
        "handlers test": ["handlers", "test"],
        "handlers new": ["handlers", "new", "mine", "--from", "red", "--user"],
        "init HOST": ["init", "gemini", "--dry-run"],
        "read": ["read", user.project / "cart.py", "--outline"],
        "audit": ["audit", "--replay", "--split", "2026-03-02", "--setup"],
        "report": ["report", "-o", user.home / "report.html"],
        "completion": ["completion", "bash"],
        **{name: [name] for name in ("list", "config", "handlers", "init", "doctor", "brief", "statusline", "stats")},
    }
    keys = {}
    for title, words in commands.items():
        where = user.project if title == "audit" else "/"
        done = user.boundrun(*words, *["--json"] * (title != "run"), cwd=where, input=status, env=CONVERSATION)
        keys[title] = sorted(set(_paths(json.loads(done.stdout))))
    return keys


def _paths(value, above=""):
    if isinstance(value, dict):
        for key, item in value.items():
            yield above + key
            yield from _paths(item, f"{above}{key}.")
    elif isinstance(value, list):
        for item in value:
            yield from _paths(item, above)


def record(python, folder):
    folder.mkdir()

    def save(name, data):
        (folder / f"{name}.json").write_text(json.dumps(data, indent=1) + "\n")

    with tempfile.TemporaryDirectory() as base:
        work(user := User(base, python))
        save("store", user.saved())
        save("keys", json_keys(user))
    for scope in ("user", "project"):
        with tempfile.TemporaryDirectory() as base:
            set_up(user := User(base, python), scope)
            save(f"set-up-{scope}", user.saved())


if __name__ == "__main__":
    record(sys.argv[1], HERE / sys.argv[2])

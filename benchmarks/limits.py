"""Tries each limit of docs/store.md just below and above, under a cap on memory and time."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Install, fresh_install, verdict

CAP_MB, CAP_S = 1024, 60
MB = 1 << 20
SETTINGS, HANDLER = ".boundrun.toml", ".boundrun/handlers/mine.toml"
SUMMARIZE = "boundrun summarize input --exit 1"
# A hook is silent about bad input, and notes it in the state folder.
HOOK = 'boundrun hook claude-code <input && { grep -rh . "$BOUNDRUN_HOME" || echo accepted; }'


@dataclass
class Trial:
    """A shell script, run beside these files, with a text that it must print and one that it must not."""

    name: str
    files: dict[str, str]
    script: str
    says: str
    status: int = 0
    never: str = "Traceback"


def padded(text: str, size: int, filler: str = " ") -> str:
    return text.ljust(size, filler)


def nested(depth: int) -> str:
    return "[" * depth + "]" * depth


def logs() -> Iterator[Trial]:
    for size, says in ((MB, str(MB)), (MB + 1, "1 bytes from the middle were dropped")):
        script = "BOUNDRUN_MAX_LOG_MB=1 boundrun cat input && boundrun show --raw | wc -c"
        never = "dropped" if size == MB else "Traceback"
        yield Trial(f"log of {size:,} bytes, limit 1 MiB", {"input": padded("", size, "\n")}, script, says, 0, never)
    for size in (MB - 1, 2 * MB):
        line = padded("a.c:1:1: error: first ", size - 5, "x") + " last\n"
        yield Trial(f"line of {size:,} bytes", {"input": line}, SUMMARIZE, "error: first", 1)
    for count, complete in ((40_000, "true"), (40_001, "false")):
        log = "".join(f"m{n}.c:1:1: error: 'v{n}' undeclared\n" for n in range(count))
        script = 'boundrun sh -c "cat input; exit 1" >out; grep -o \'"complete": [a-z]*\' "$BOUNDRUN_HOME"/runs/*'
        yield Trial(f"{count:,} failures", {"input": log}, script, f'"complete": {complete}')


def written_files() -> Iterator[Trial]:
    for size, setting, handler in ((1_000_000, "700", "mine"), (1_000_001, "larger than", "larger than")):
        files = {SETTINGS: padded("budget = 700\n#", size), HANDLER: padded("signature = 'x'\n#", size)}
        never = "larger than" if size == 1_000_000 else "Traceback"
        yield Trial(f"settings of {size:,} bytes", files, "boundrun config", setting, 0, never)
        yield Trial(f"handler of {size:,} bytes", {HANDLER: files[HANDLER]}, "boundrun handlers", handler, 0, never)
    for count, says, never in ((200, "mine", "more than"), (201, "more than 200", "Traceback")):
        text = "signature = 'x'\n" + "[[blocks]]\nstart = 'y'\n" * count
        yield Trial(f"handler of {count} blocks", {HANDLER: text}, "boundrun handlers", says, 0, never)
    for depth, says in ((100, "must be a list of texts"), (100_000, "nested too deeply")):
        yield Trial(f"TOML {depth:,} deep", {SETTINGS: f"skip = {nested(depth)}"}, "boundrun true", says)


def payloads() -> Iterator[Trial]:
    event = json.dumps({"hook_event_name": "Stop"})
    for size, says in ((256 * MB, "accepted"), (256 * MB + 1, "larger than 256 MB")):
        piped = f"{{ cat input; head -c {size - len(event)} /dev/zero | tr '\\0' ' '; }} | {HOOK.replace('<input', '')}"
        yield Trial(f"hook input of {size:,} bytes", {"input": event}, piped, says)
    for depth, says in ((500, "accepted"), (100_000, "nested too deeply")):
        yield Trial(f"JSON {depth:,} deep", {"input": f'{event[:-1]}, "x": {nested(depth)}}}'}, HOOK, says)


def patterns() -> Iterator[Trial]:
    files, grep = {"input": "a" * 5000 + "!\n"}, "boundrun cat input >out; boundrun show --grep"
    yield Trial("1,000,000 repeats", files, f"{grep} 'a|b{{1000000}}'", "aaa")
    yield Trial("1,000,001 repeats", files, f"{grep} 'a|b{{1000001}}'", "multiply to more than", 2)
    for pattern, says, never in (("a+!", "exit 1", "too long"), ("(a|aa)+$", "takes too long", "Traceback")):
        handler = f"signature = 'mine'\n[[blocks]]\nstart = '{pattern}'"
        log = {"input": "mine\n" + ("a" * 80 + "!\n") * 200, HANDLER: handler}
        yield Trial(f"handler's pattern {pattern}", log, f"{SUMMARIZE} --handler mine", says, 1, never)


def reads() -> Iterator[Trial]:
    function, read = "def total():\n" + "    amount = price * count + delivery\n" * 7, "boundrun read a.py"
    for size, says in ((4 * MB, "total"), (4 * MB + 1, "4 MB"), (64 * MB, "4 MB"), (64 * MB + 1, "64 MB")):
        files, never = {"a.py": padded(function * (size // len(function)), size)}, "Traceback"
        status = 2 if says == "64 MB" else 0
        yield Trial(f"read of {size:,} bytes", files, read, says, status, "4 MB" if says == "total" else never)
    for count, says, status in ((2_000_000, "--lines", 0), (2_000_001, "more than 2,000,000 lines", 2)):
        yield Trial(f"read of {count:,} lines", {"a.py": "a=1\n" * count}, read, says, status)


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_MB * MB, CAP_MB * MB))


def holds(trial: Trial, install: Install, folder: Path) -> bool:
    for name, text in trial.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    argv = ["timeout", "-k", "5", str(CAP_S), "sh", "-c", f"exec 2>&1; {trial.script}"]
    environment = {**install.environment, "BOUNDRUN_HOME": os.fspath(folder / "state")}
    began = time.monotonic()
    done = subprocess.run(argv, cwd=folder, env=environment, input="", capture_output=True, text=True, preexec_fn=cap)
    held = done.returncode == trial.status and trial.says in done.stdout and trial.never not in done.stdout
    print(f"{trial.name:<40}{time.monotonic() - began:5.1f} s  {'as stated' if held else 'NOT as stated'}")
    if not held:
        print(f"exit {done.returncode}, and {trial.says!r} was expected in:\n{done.stdout[-600:]}")
    return held


def main() -> int:
    trials = [*logs(), *written_files(), *payloads(), *patterns(), *reads()]
    with fresh_install() as install:
        held = sum(holds(trial, install, install.folder / str(number)) for number, trial in enumerate(trials))
    return verdict(f"{held} of {len(trials)} as stated", f"all, within {CAP_MB} MB and {CAP_S} s", held == len(trials))


if __name__ == "__main__":
    sys.exit(main())

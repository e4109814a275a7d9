"""`boundrun audit --json` on generated transcripts, against a bare loop of `json.loads` over the same files.

Usage: audit.py [MEGABYTES]   (1000 by default)
"""

import json
import random
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import CHECKOUT, fresh_install, verdict

sys.path.insert(0, str(CHECKOUT / "tests" / "audit"))
from transcripts import START, ClaudeCode, Codex

ROUNDS = 3
TARGET_RATIO = 3
TARGET_MB = 300
BARE_LOOP = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    with path.open("rb") as file:
        for line in file:
            json.loads(line)
"""
COMPACT_AT = 160_000
FIRST_CONTEXT = 16_000


def tool_use(chance: random.Random) -> tuple[str, str, str]:
    """A tool, its target and its output. Most outputs are short and a few are long: a median of 20 lines."""
    lines = range(min(int(chance.lognormvariate(3, 1.5)) + 1, 450))
    name = f"module_{chance.randrange(200)}"
    roll = chance.random()
    if roll < 0.35:
        return "Read", f"src/{name}.py", "".join(f'{n}\t    total += price("{name}", items[{n}])\n' for n in lines)
    if roll < 0.7:
        return "Bash", f"grep -rn {name} src", "".join(f"src/part_{n}.py:{n}:from shop import {name}\n" for n in lines)
    passed = "".join(f"tests/test_{name}.py::test_case[{n}] PASSED\n" for n in lines)
    return "Bash", "pytest -v", f"{passed}=== {len(lines)} passed in 1.20s ===\n"


def work(session: ClaudeCode | Codex, calls: int, chance: random.Random) -> int:
    """Adds tool calls, prompts and compactions, and returns the number of API calls that it recorded."""
    cached, added, recorded = 0, FIRST_CONTEXT, calls
    for number in range(calls):
        if number % 15 == 0:
            session.wait(chance.randrange(600)).prompt("Find out why the totals differ, and fix it.")
        tool, target, output = tool_use(chance)
        usage = {"input": 6, "read": cached, "write": added, "output": chance.randrange(40, 600)}
        if isinstance(session, ClaudeCode):
            key = "command" if tool == "Bash" else "file_path"
            session.call(**usage, rows=chance.randint(1, 2)).tool(tool, output, **{key: target})
        elif tool == "Read":
            session.shell(f"cat {target}", output, parsed={"type": "read", "path": target}, **usage)
        else:
            session.shell(target, output, script=number % 2 == 0, **usage)
        cached, added = cached + added, len(output) // 4 + usage["output"]
        if cached > COMPACT_AT:
            session.compact()
            cached, added, recorded = 0, FIRST_CONTEXT, recorded + isinstance(session, Codex)
    return recorded


def sessions(chance: random.Random) -> Iterator[tuple[ClaudeCode | Codex, int]]:
    """Two of Claude Code's to one of Codex's, some with a subagent or a fork; each with its own calls' number."""
    time = START
    while True:
        time += 20_000
        main = chance.choice([ClaudeCode, ClaudeCode, Codex])(time=time, project=f"/home/dev/p{chance.randrange(9)}")
        yield main, work(main, chance.randint(10, 400), chance)
        for share, make in ((0.3, main.subagent), (0.1, main.fork)):
            if chance.random() < share:
                child = make()
                yield child, work(child, chance.randint(5, 60), chance)


def generate(folder: Path, megabytes: float) -> tuple[int, int]:
    size = calls = 0
    for session, own_calls in sessions(random.Random(1)):
        size += session.write(folder).stat().st_size
        calls += own_calls
        if size >= megabytes * 1e6:
            break
    return size, calls


def main() -> int:
    megabytes = float(sys.argv[1]) if sys.argv[1:] else 1000
    rounds = []
    with fresh_install() as install:
        folder = install.folder / "transcripts"
        size, calls = generate(folder, megabytes)
        for _ in range(ROUNDS):
            bare = install.run([install.python, "-c", BARE_LOOP, str(folder)])
            audit = install.run([install.boundrun, "audit", "--json", str(folder)])
            found = json.loads(install.last_output.read_text())
            if found["totals"]["turns"] != calls:
                sys.exit(f"The audit counted {found['totals']['turns']} calls, not {calls}")
            rounds.append(
                (bare.seconds, audit.seconds - found["engine_seconds"], found["engine_seconds"], audit.peak_mb)
            )
    loop, rest, engine, peak = (statistics.median(column) for column in zip(*rounds, strict=True))
    print(f"{size / 1e6:.0f} MB, {calls} calls; medians of {ROUNDS} interleaved runs")
    print(f"json.loads loop            {loop:6.1f} s")
    print(f"audit, without the engine  {rest:6.1f} s")
    print(f"the summary engine         {engine:6.1f} s ({engine / (engine + rest):.0%} of the audit)")
    slow = verdict(f"{rest / loop:.2f} times", f"at most {TARGET_RATIO}", rest / loop <= TARGET_RATIO)
    return verdict(f"{peak:.0f} MB", f"under {TARGET_MB}", peak < TARGET_MB) or slow


if __name__ == "__main__":
    sys.exit(main())

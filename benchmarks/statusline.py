"""The status line and the prompt hook against `python -c pass`, with a 50 MB transcript that grows between calls."""

import json
import statistics
import subprocess
import sys
import time
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from measure import Install, fresh_install, verdict

ROUNDS = 40
TARGET_RATIO = 5
TRANSCRIPT_BYTES = 50_000_000
WINDOW_TOKENS = 1_000_000
TURN_TOKENS = 1000


class Transcript:
    """Turns of one call and one result of 4 KB: reads of 300 files, and commands of which half are long."""

    def __init__(self, path: Path, turns_a_context: int | None) -> None:
        self.path, self.turns_a_context, self.turns, self.ids = path, turns_a_context, 0, count()

    def _row(self, kind: str, **fields: object) -> str:
        number = next(self.ids)
        stamp = datetime.fromtimestamp(1_700_000_000 + number, UTC).isoformat()
        row = {"type": kind, "uuid": f"row-{number}", "sessionId": self.path.stem, "timestamp": stamp, **fields}
        return json.dumps(row) + "\n"

    def grow(self) -> None:
        turn = self.turns = self.turns + 1
        in_context = turn % self.turns_a_context if self.turns_a_context else turn
        command = {"command": f"make part{turn} " + "FLAG=1 " * (60 if turn % 4 == 0 else 0)}
        name, given = ("Read", {"file_path": f"/src/{turn % 600}.py"}) if turn % 2 else ("Bash", command)
        text = f"line of turn {turn:06}\n" * (TURN_TOKENS // 5)
        use = {"type": "tool_use", "id": f"tool-{turn}", "name": name, "input": given}
        usage = {"input_tokens": 9, "cache_read_input_tokens": in_context * TURN_TOKENS, "output_tokens": 50}
        result = {"type": "tool_result", "tool_use_id": f"tool-{turn}", "content": text}
        with self.path.open("a") as file:
            if not in_context:
                file.write(self._row("system", subtype="compact_boundary"))
            file.write(self._row("assistant", message={"id": f"call-{turn}", "usage": usage, "content": [use]}))
            file.write(self._row("user", message={"content": [result]}, toolUseResult={"stdout": text}))


def timed(install: Install, argv: list[str], payload: dict[str, object]) -> tuple[float, str]:
    given, started = json.dumps(payload), time.perf_counter()
    done = subprocess.run(
        argv, input=given, text=True, cwd=install.folder, env=install.environment, capture_output=True, check=True
    )
    return time.perf_counter() - started, done.stdout


def measure(install: Install, name: str, turns_a_context: int | None) -> int:
    transcript = Transcript(install.folder / f"{name}.jsonl", turns_a_context)
    transcript.grow()
    while transcript.path.stat().st_size < TRANSCRIPT_BYTES:
        transcript.grow()
    common: dict[str, object] = {"session_id": name, "transcript_path": str(transcript.path)}
    status = {**common, "context_window": {"context_window_size": WINDOW_TOKENS}}
    prompt = {**common, "hook_event_name": "UserPromptSubmit", "prompt": "Go on."}
    in_conversation = {**install.environment, "CLAUDE_CODE_SESSION_ID": name}
    commands = {
        "python -c pass": ([install.python, "-c", "pass"], common),
        "status line": ([install.boundrun, "statusline"], status),
        "prompt hook": ([install.boundrun, "hook", "claude-code"], prompt),
    }
    first_sight, _ = timed(install, *commands["status line"])
    seconds: dict[str, list[float]] = {what: [] for what in commands}
    printed = dict.fromkeys(commands, "")
    for _ in range(ROUNDS):
        subprocess.run([install.boundrun, "true"], env=in_conversation, capture_output=True, check=True)
        for what, (argv, payload) in commands.items():
            for _ in range(2):
                transcript.grow()
            taken, text = timed(install, argv, payload)
            seconds[what].append(taken)
            printed[what] += text
    if printed["status line"].count("quality") != ROUNDS or "[boundrun]" not in printed["prompt hook"]:
        sys.exit(f"the status line or the nudge did not do its work: {printed}")
    bare = statistics.median(seconds.pop("python -c pass"))
    print(f"\n{name}: first sight {first_sight * 1000:.0f} ms; python -c pass {bare * 1000:.1f} ms")
    missed = 0
    for what, samples in seconds.items():
        median = statistics.median(samples)
        figure = f"{what} {median * 1000:.1f} ms, {median / bare:.2f} times"
        missed |= verdict(figure, f"at most {TARGET_RATIO}", median / bare <= TARGET_RATIO)
    return missed


def main() -> int:
    print(f"Medians of {ROUNDS} interleaved runs")
    with fresh_install() as install:
        return measure(install, "compacted", 950) | measure(install, "never-compacted", None)


if __name__ == "__main__":
    sys.exit(main())

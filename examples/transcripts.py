"""Writes made-up Claude Code transcripts, to try `boundrun audit` and `boundrun report` on.

python3 examples/transcripts.py FOLDER && boundrun report FOLDER --open
"""

import json
import random
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

PROJECT = "/home/dev/shop"
FIXED_TOKENS = 18_000  # the system prompt and the tools
TASKS = {
    "Example: fix the rounding of cart totals": 186,
    "Example: move checkout to the new tax tables": 58,
    "Example: add paging to the orders list": 24,
}


def test_run(rng):
    """The command and its output: a long pass, or a failure behind a pipe."""
    tests = rng.randint(300, 650)
    if tests % 3 == 0:
        return "pytest -v | tail -1", f"=== 1 failed, {tests} passed in 2.31s ==="
    passed = [f"tests/test_cart.py::test_total[{n}] PASSED" for n in range(tests)]
    return "pytest -v", "\n".join(["=== test session starts ===", *passed, f"=== {tests} passed in 2.31s ==="])


def step(rng):
    """A tool's name, its input and its output."""
    path = f"{PROJECT}/src/{rng.choice(['cart', 'tax', 'orders', 'checkout', 'prices', 'stock', 'refunds'])}.py"
    match rng.choices(["test", "read", "search", "edit"], [10, 22, 8, 60])[0]:
        case "test":
            command, output = test_run(rng)
            return "Bash", {"command": command}, output
        case "read":
            return "Read", {"file_path": path}, "total += line.price * line.count\n" * rng.randint(60, 600)
        case "search":
            return "Grep", {"pattern": "total"}, "src/cart.py:41: total += line.price\n" * rng.randint(20, 400)
    return "Edit", {"file_path": path}, "Edited."


def conversation(name, prompt, steps, start, window=190_000):
    """The rows of one transcript. `steps` has a tool's name, input and output for each call."""
    rows = []

    def add(kind, **fields):
        stamp = (start + timedelta(seconds=9 * len(rows))).isoformat()
        known = {"uuid": f"{name}-{len(rows)}", "sessionId": name, "cwd": PROJECT, "timestamp": stamp}
        rows.append({"type": kind, **known, **fields})

    add("user", message={"role": "user", "content": prompt})
    cached, fresh = 0, FIXED_TOKENS
    for number, (tool, arguments, output) in enumerate(steps):
        if cached + fresh > window:
            sizes = {"trigger": "auto", "preTokens": cached + fresh, "postTokens": 9000}
            add("system", subtype="compact_boundary", compactMetadata=sizes)
            cached, fresh = FIXED_TOKENS, 9000
        elif number % 80 == 45:  # a break, in which the cache expires
            start += timedelta(minutes=20)
            cached, fresh = 0, cached + fresh
        usage = {
            "input_tokens": 40,
            "cache_read_input_tokens": cached,
            "cache_creation_input_tokens": fresh,
            "output_tokens": 350,
        }
        use = {"type": "tool_use", "id": f"toolu_{name}_{number}", "name": tool, "input": arguments}
        reply = {"id": f"msg_{name}_{number}", "role": "assistant", "model": "claude-sonnet-4-5", "usage": usage}
        add("assistant", message={**reply, "content": [use]})
        result = {"type": "tool_result", "tool_use_id": use["id"], "content": output}
        add("user", message={"role": "user", "content": [result]})
        cached, fresh = cached + fresh, 390 + len(output) // 4
    return rows


def save(folder, name, rows):
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def main(folder):
    rng = random.Random(3)
    for day, (prompt, calls) in enumerate(TASKS.items(), 1):
        name, start = f"example-{day}", datetime(2026, 3, day, 9, tzinfo=UTC)
        save(folder, name, conversation(name, prompt, [step(rng) for _ in range(calls)], start))


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)

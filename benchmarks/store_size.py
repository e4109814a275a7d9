"""A run, `list` and `show` with 10,000 runs in the store, against the same with 10."""

import sys

from measure import fresh_install, verdict

ROUNDS = 60
TARGET_RATIO = 1.1
TARGET_TIMES_PYTHON = 10
FAILING = ["sh", "-c", "seq 3000; echo 'Error: it broke'; exit 1"]
# Real records and journals, made by the store's own code, since 10,000 processes would take minutes.
FILL = """
import os, sys
from boundrun.store.create import create
from boundrun.store.record import Record
from boundrun.store.retention import account
for number in range(int(sys.argv[1])):
    argv = sys.argv[2:] if number % 2 else ["echo", str(number)]
    record = Record(argv=argv, cwd=os.getcwd(), project=os.getcwd(), finished=True, exit=number % 2)
    os.close(create(record, None)[0])
    record.save()
    account(record, 14, 4096)
"""


def main() -> int:
    with fresh_install() as install:
        stores = [["env", f"BOUNDRUN_HOME={install.folder / name}"] for name in ("small", "large")]
        for store, runs in zip(stores, (10, 10_000), strict=True):
            install.run([*store, install.python, "-c", FILL, str(runs), *FAILING])
        missed = 0
        for title, argv, status in (("a short run", ["echo"], 0), ("a failing rerun", FAILING, 1)):
            commands = [[*store, install.boundrun, "--", *argv] for store in stores]
            small, large = (sample.seconds for sample in install.interleaved(commands, ROUNDS, status))
            figure = (
                f"{title}: {small * 1000:.1f} ms with 10 runs, {large * 1000:.1f} ms with 10,000:"
                f" {large / small:.2f} times"
            )
            missed += verdict(figure, f"at most {TARGET_RATIO}", large / small <= TARGET_RATIO)
        for subcommand in ("list", "show"):
            commands = [[*stores[1], install.python, "-c", "pass"], [*stores[1], install.boundrun, subcommand]]
            bare, ours = (sample.seconds for sample in install.interleaved(commands, ROUNDS // 3))
            figure = f"{subcommand} with 10,000 runs: {ours * 1000:.1f} ms, {ours / bare:.1f} times python -c pass"
            missed += verdict(figure, f"under {TARGET_TIMES_PYTHON}", ours / bare < TARGET_TIMES_PYTHON)
    return min(missed, 1)


if __name__ == "__main__":
    sys.exit(main())

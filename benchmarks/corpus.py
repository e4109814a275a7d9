"""Scores the summaries on a corpus of real logs, and fails if a score has dropped.

    python benchmarks/corpus.py FOLDER

The corpus is not part of the project; docs/figures.md says what it is. FOLDER holds `score` and the sets.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

# The scorer's arguments, the least of some scores and the most of others. They leave room for a rule to go that fits
# only these cases.
LIMITS = [
    (["wild"], {"whole": 0.85}, {"cost": 5300}),
    (["tools"], {"whole": 0.96}, {"cost": 2600}),
    (["tools", "--blind"], {"whole": 0.96}, {"cost": 2600}),
    (["tools", "--budget", "500"], {"whole": 0.92}, {"max_bytes": 2000}),
    (["ci", "--only", "logchunks"], {"recall": 0.92}, {}),
    (["ci", "--only", "logdx"], {"recall": 0.93}, {}),
    (["ci", "--only", "cidiff"], {"recall": 0.93}, {}),
]


def main(corpus: Path) -> int:
    environment = os.environ | {"BOUNDRUN": str(Path(sys.executable).with_name("boundrun"))}
    faults = []
    for (folder, *options), floors, ceilings in LIMITS:
        argv = [sys.executable, corpus / "score", corpus / folder, *options]
        scores = json.loads(subprocess.run(argv, env=environment, capture_output=True, check=True).stdout)
        title = " ".join([folder, *options])
        print(f"{title}: {scores}", flush=True)
        ceilings = {"max_bytes": 8000, "wrong_status": 0} | ceilings
        faults += [
            f"{title}: {name} is below {least}"
            for name, least in (floors | {"verbatim": 0.98}).items()
            if scores[name] < least
        ]
        faults += [f"{title}: {name} is above {most}" for name, most in ceilings.items() if scores[name] > most]
    print("\n".join(faults) or "No score has dropped.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)

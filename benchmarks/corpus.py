"""Scores the summaries on a corpus of real logs, and fails if a score has dropped.

    python benchmarks/corpus.py FOLDER

The corpus is not part of the project; docs/figures.md says what it is. FOLDER holds `score`, `tools/` and `ci/`.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

# The scorer's arguments, and the least of each score. Raise a floor when its score rises.
FLOORS = [
    (["tools"], {"whole": 0.99}),
    (["tools", "--blind"], {"whole": 0.98}),
    (["tools", "--budget", "500"], {"whole": 0.97}),
    (["ci", "--only", "logchunks"], {"recall": 0.98}),
    (["ci", "--only", "logdx"], {"recall": 0.96}),
    (["ci", "--only", "cidiff"], {"recall": 0.98}),
]
MOST_BYTES = {"median_bytes": 2000, "mean_bytes": 2800}


def main(corpus: Path) -> int:
    environment = os.environ | {"BOUNDRUN": str(Path(sys.executable).with_name("boundrun"))}
    faults = []
    for (folder, *options), floors in FLOORS:
        argv = [sys.executable, corpus / "score", corpus / folder, *options]
        scores = json.loads(subprocess.run(argv, env=environment, capture_output=True, check=True).stdout)
        title = " ".join([folder, *options])
        print(f"{title}: {scores}", flush=True)
        budget = 4 * int(options[-1]) if "--budget" in options else 8000
        ceilings = {"max_bytes": budget, "wrong_status": 0, **(MOST_BYTES if folder == "tools" else {})}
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

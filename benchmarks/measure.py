"""What the benchmarks share: a fresh install, interleaved runs, medians and verdicts."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Sample:
    seconds: float
    peak_mb: float


@dataclass(frozen=True)
class Install:
    """boundrun as a user has it. An editable install would add its import hook to every start of Python."""

    python: str
    boundrun: str
    folder: Path
    environment: dict[str, str]

    @property
    def last_output(self) -> Path:
        return self.folder / "output"

    def run(self, argv: list[str], status: int = 0) -> Sample:
        """Runs argv once. The peak is that of the largest process among it and the children that it waited for."""
        with self.last_output.open("wb") as output:
            started = time.perf_counter()
            child = subprocess.Popen(
                argv, cwd=self.folder, env=self.environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
            _, wait_status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(wait_status)
        if child.returncode != status:
            sys.exit(f"{argv} exited {child.returncode}, not {status}:\n{self.last_output.read_text(errors='replace')}")
        return Sample(seconds, usage.ru_maxrss * MAXRSS_UNIT / 1e6)

    def interleaved(self, commands: list[list[str]], rounds: int, status: int = 0) -> list[Sample]:
        """Each command's medians. They take turns, so a change in load hits all alike; a first round warms caches."""
        turns = [[self.run(argv, status) for argv in commands] for _ in range(rounds + 1)]
        return [medians(samples) for samples in zip(*turns[1:], strict=True)]


def medians(samples: tuple[Sample, ...]) -> Sample:
    return Sample(statistics.median(s.seconds for s in samples), statistics.median(s.peak_mb for s in samples))


@contextmanager
def fresh_install(as_bundled: bool = False) -> Iterator[Install]:
    """Installs the work tree in a temporary venv, with a scratch HOME.

    By default with the newest pip and no setuptools, as pipx and uv do. `as_bundled` leaves the venv as Python makes
    it: an older pip's launcher imports `re`, and setuptools slows every start of Python, the measure's too.
    """
    with tempfile.TemporaryDirectory(prefix="boundrun-benchmark-") as name:
        root = Path(name)
        source, programs, home = root / "source", root / "venv" / "bin", root / "home"
        home.mkdir()
        # Built from a copy, since setuptools leaves a build/ folder whose stale files would be installed next time.
        for package in ("boundrun", "handlers"):
            shutil.copytree(CHECKOUT / package, source / package, ignore=shutil.ignore_patterns("__pycache__"))
        for file in ("pyproject.toml", "README.md"):
            shutil.copy(CHECKOUT / file, source)
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        pip = [programs / "python", "-m", "pip", "-q"]
        if not as_bundled:
            subprocess.run([*pip, "install", "--upgrade", "pip"], check=True)
            subprocess.run([*pip, "uninstall", "-qy", "setuptools"], check=True)
        subprocess.run([*pip, "install", source], check=True)
        environment = {"HOME": str(home), "PATH": f"{programs}:{os.defpath}", "LANG": "C.UTF-8"}
        yield Install(str(programs / "python"), str(programs / "boundrun"), home, environment)


def verdict(figure: str, target: str, met: bool) -> int:
    """Prints a figure beside its target, and returns the exit status."""
    print(f"{figure} (target: {target}): {'met' if met else 'MISSED'}")
    return 0 if met else 1

"""What the caller has set for Python is meant for the command, and does not break boundrun."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import DEADLINE_S, sh

SCRIPT = Path(sys.executable).with_name("boundrun")
FAILING = sh("seq 5000; echo 'error: café is closed'; echo \"$PYTHONPATH\"; exit 3")


def boundrun(*words, **variables):
    return subprocess.run(
        [SCRIPT, *words],
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=DEADLINE_S,
    )


def test_no_module_on_pythonpath_shadows_ours():
    # What is loaded before our first line, by Python or by pip's script, breaks every other Python program too.
    early = subprocess.check_output([sys.executable, "-c", "import re, sys; print(*sys.modules)"], text=True).split()
    Path("lib").mkdir()
    for name in filter(find_spec, {*sys.stdlib_module_names, "psutil", "regex", "rich", "jinja2"} - set(early)):
        Path("lib", f"{name}.py").write_text("import os; os._exit(99)")
    done = boundrun("--timeout", "60", "--keep", "^77$", *FAILING, PYTHONPATH="lib")
    assert (done.returncode, done.stderr) == (3, "")
    assert {"77", "error: café is closed", "lib"} <= set(done.stdout.splitlines())
    assert [boundrun(name, PYTHONPATH="lib").returncode for name in ("show", "list", "stats")] == [0, 0, 0]


@pytest.mark.parametrize(
    "setting",
    [
        "PYTHONWARNINGS=error",
        "PYTHONIOENCODING=ascii",
        "PYTHONOPTIMIZE=2",
        "PYTHONINSPECT=1",
        "PYTHONDEVMODE=1",
        "PYTHONUTF8=0",
        "PYTHONWARNDEFAULTENCODING=1",
    ],
)
def test_pythons_variables_change_nothing(setting):
    done = boundrun(*FAILING, **dict([setting.split("=")]))
    assert (done.returncode, done.stderr) == (3, "")
    assert "error: café is closed\n" in done.stdout

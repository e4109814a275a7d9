import os

import pytest
from wrap.routes import ERROR, Route, program


@pytest.fixture
def route(request, scratch, monkeypatch):
    """With the programs `suite`, which fails far from both of its ends, `green` and `brief STATUS` on PATH."""
    monkeypatch.setenv("PATH", f"{scratch.tmp}:{os.environ['PATH']}")
    cases = "seq -f 'case %g passed'"
    program(scratch.tmp / "suite", f"{cases} 5999; echo '{ERROR}'; {cases} 6001 9000; exit 3")
    program(scratch.tmp / "green", f"{cases} 9000")
    program(scratch.tmp / "brief", 'echo one; echo "ok two" >&2; echo "FAIL three"; printf "ok four\\n"; exit $1')
    return Route(*request.param)

import shutil
import subprocess
import sys

import pytest

from clients.drivers import CLIENTS, PACKAGES, PROGRAMS
from clients.user import User

pytest.register_assert_rewrite("clients.checks")


@pytest.fixture
def home(scratch):
    return scratch.home


@pytest.fixture(params=CLIENTS)
def host(request):
    """Each host in turn. A test narrows this with `pytest.mark.parametrize("host", ...)`."""
    return request.param


@pytest.fixture
def client(host, home, scratch):
    """The host's real client, for a scratch user who has yet to configure it."""
    driver = CLIENTS[host]
    if not (shutil.which("node") and (PROGRAMS / driver.program).exists()):
        pytest.skip("the agents' clients are not installed: run `npm install` in tests/clients")
    client = driver(User(home, scratch.work, scratch.tmp))
    if driver.least_node:
        client.interpreter = [node_from(driver.least_node)]
    return client


def node_from(least):
    """The one on PATH if it will do, else the one that `.ci/run` puts beside the clients."""
    for node in filter(None, map(shutil.which, ("node", PACKAGES / ".node/bin/node"))):
        if int(subprocess.check_output([node, "-p", "parseInt(process.versions.node)"])) >= least:
            return node
    pytest.skip(f"this client needs Node {least} or later")


@pytest.fixture
def sandbox(client):
    """Skips where the sandboxes of Claude Code and Codex cannot start."""
    if client.host not in ("claude-code", "codex") or sys.platform != "linux":
        return
    if not all(map(shutil.which, ("bwrap", "socat", "rg"))):
        pytest.skip("the clients' sandboxes need bubblewrap, socat and ripgrep")
    probe = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    if (tried := subprocess.run(probe, capture_output=True, text=True)).returncode:
        pytest.skip(f"bubblewrap cannot run here: {tried.stderr.strip()}")

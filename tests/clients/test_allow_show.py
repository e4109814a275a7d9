"""`init --allow-show` spares `boundrun show` the approval, and nothing else."""

import json

import pytest

from clients.drivers import Shell

SHOW = {"show": Shell("boundrun show earlier --tail 1")}
OTHERS = {"run": Shell("boundrun -- touch a.ran"), "chain": Shell("boundrun show earlier; touch b.ran")}


@pytest.fixture(autouse=True)
def earlier_run(client):
    client.user.run("boundrun", "--name", "earlier", "--", "echo", "the-logged-line")


@pytest.mark.parametrize("host", ["claude-code", "gemini", "opencode", "opencode-2", "kilo"])
def test_show_alone_needs_no_approval(client, host):
    asking = [{"action": "shell", "resource": "*", "effect": "ask"}]
    client.configure(allow=["echo"], **{"permissions": asking} if host == "opencode-2" else {})
    client.statuses = (0, 1)  # Kilo reports a refusal in its status
    client.init("--allow-show")
    assert "the-logged-line" in client.converse(SHOW | OTHERS)["show"]
    assert not list(client.user.project.glob("*.ran"))
    client.init("--remove")
    client.init()
    assert "the-logged-line" not in client.converse(SHOW)["show"]


@pytest.mark.usefixtures("sandbox")
@pytest.mark.parametrize("host", ["codex"])
def test_codex_lets_show_alone_out_of_its_sandbox(client):
    """It asks about nothing here. In its read-only sandbox, `show` cannot write to the ledger."""

    def shown():
        return json.loads(client.user.run("boundrun", "stats", "--json"))["totals"]["show_bytes"]

    client.configure(allow=["echo"])
    client.init()
    assert "the-logged-line" in client.converse(SHOW)["show"] and not shown()
    client.init("--allow-show")
    client.converse(SHOW | OTHERS)
    assert shown() and not list(client.user.project.glob("*.ran"))

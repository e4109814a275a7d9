"""The audit of what the real clients write, behind a gateway that counts each request's size."""

import json

import pytest

from clients.drivers import Shell
from clients.mock_model import strings_in

BYTES_PER_TOKEN = 3  # not the audit's own estimate
HOOK_BYTES = 9000  # the clients cut a longer text


class Gateway:
    """Gives every reply one id, and reports the request's real size."""

    def __init__(self, api):
        self.api, self.sizes = api, []

    def __getattr__(self, name):
        return getattr(self.api, name)

    def events(self, request, reply):
        prompt = [request.get(key) for key in ("system", "instructions", "tools", "messages", "input")]
        reply.prompt_tokens = sum(map(len, strings_in(prompt))) // BYTES_PER_TOKEN
        if not self.is_side_request(request):
            self.sizes.append(reply.prompt_tokens)
        events = self.api.events(request, reply)
        for event in events:
            for key in {"message", "response"} & event.keys():
                event[key]["id"] = "gateway"
        return events


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_the_bill_and_the_runs_of_a_real_conversation(client, home):
    said = {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": "tidy " * (HOOK_BYTES // 5)}}
    (home / "said.json").write_text(json.dumps(said))
    command = f"grep -q 'echo hooked' && cat {home / 'said.json'} || true"
    hooks = {"PostToolUse": [{"hooks": [{"type": "command", "command": command}]}]}
    if client.host == "codex":
        client.configure()
        (home / ".codex/hooks.json").write_text(json.dumps({"hooks": hooks}))
    else:
        client.configure(hooks=hooks)
    client.api = gateway = Gateway(client.api)
    script = {
        "piped": Shell("npm test 2>&1 | grep -v passed"),
        "again": Shell("npm test"),
        "hook": Shell("echo hooked"),
        "notes": Shell("cat notes.txt"),
    }
    client.converse(script, args=["--dangerously-bypass-hook-trust"] * (client.host == "codex"))
    found = json.loads(client.user.run("boundrun", "audit", "--json"))
    assert (found["totals"]["turns"], found["totals"]["input_tokens"]) == (len(gateway.sizes), sum(gateway.sizes))
    assert (found["damage"], found["skipped_rows"]) == ([], {})
    bill = {each["part"]: each for each in found["bill"]}
    hooks_own = 2 * HOOK_BYTES / BYTES_PER_TOKEN  # it is sent twice, beside the client's own attachments
    assert hooks_own <= bill["hooks and attachments"]["weighted"] < 1.5 * hooks_own
    assert bill["unexplained"]["share"] < 0.01
    runs = found["effect"]["without_boundrun"]
    assert [runs[name]["count"] for name in ("piped", "hidden_failures", "reruns")] == [1, 1, 1]

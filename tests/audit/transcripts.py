"""Builders of small transcripts in each host's format. Methods chain, and `write(folder)` returns the file.

ClaudeCode().prompt("Fix it").call(input=5, read=900).tool("Bash", "ok", command="make").call().write(home / ".claude")
"""

import copy
import json
import re
import uuid
from datetime import UTC, datetime

START = datetime(2026, 3, 2, 9, tzinfo=UTC).timestamp()
PROJECT = "/home/dev/project"


def fresh(prefix=""):
    return prefix + uuid.uuid4().hex


class _Transcript:
    def __init__(self, id, project, time):
        self.id, self.project, self.time, self.rows = id or fresh(), project, time, []

    def wait(self, seconds):
        self.time += seconds
        return self

    def raw(self, row):
        """Adds a row, or a line of text, as it is."""
        self.rows.append(row)
        return self

    def _stamp(self):
        self.time += 1
        return datetime.fromtimestamp(self.time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def write(self, folder):
        path = folder / self.place
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in self.rows))
        return path


class ClaudeCode(_Transcript):
    def __init__(self, id=None, project=PROJECT, time=START, model="claude-sonnet-4-5", agent=None):
        super().__init__(id, project, time)
        self.model, self.agent, self.message = model, agent, None

    @property
    def place(self):
        name = f"{self.id}/subagents/agent-{self.agent}" if self.agent else self.id
        return f"projects/{re.sub('[^A-Za-z0-9]', '-', self.project)}/{name}.jsonl"

    def row(self, type, **fields):
        agent = {"agentId": self.agent} if self.agent else {}
        common = {"uuid": fresh(), "timestamp": self._stamp(), "cwd": self.project, "sessionId": self.id}
        return self.raw({"type": type, "isSidechain": bool(self.agent), **agent, **common, **fields})

    def prompt(self, text, **fields):
        return self.row("user", message={"role": "user", "content": text}, **fields)

    def call(self, input=10, read=0, write=0, write_1h=0, output=5, rows=1, model=None, stop=None):
        """One API call over `rows` rows, of which only the last has the whole output."""
        usage = {
            "input_tokens": input,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": write + write_1h,
            "cache_creation": {"ephemeral_5m_input_tokens": write, "ephemeral_1h_input_tokens": write_1h},
        }
        message = {"id": fresh("msg_"), "role": "assistant", "model": model or self.model, "stop_reason": stop}
        for so_far in [*[min(1, output)] * (rows - 1), output]:
            self.message = {**message, "usage": {**usage, "output_tokens": so_far}}
            self.row("assistant", message={**self.message, "content": [{"type": "text", "text": "Working."}]})
        return self

    def tool(self, name, result, failed=False, **input):
        """A tool that the latest call used, and its result."""
        id = fresh("toolu_")
        use = {"type": "tool_use", "id": id, "name": name, "input": input}
        self.row("assistant", message={**self.message, "content": [use]})
        block = {"type": "tool_result", "tool_use_id": id, "content": result, "is_error": failed}
        return self.row("user", message={"role": "user", "content": [block]}, toolUseResult={"stdout": result})

    def hook(self, text, name="UserPromptSubmit"):
        added = {"type": "hook_additional_context", "content": [text], "hookName": name, "hookEvent": name}
        return self.row("attachment", attachment=added)

    def behind_a_gateway(self):
        """Gives every reply so far the same id."""
        for row in self.rows:
            if row["type"] == "assistant":
                row["message"]["id"] = "gateway"
        return self

    def iterated(self, *iterations, output=5):
        """One API call in which the server asked several times. Each is a type and the tokens read from the cache."""
        each = [{"type": kind, "cache_read_input_tokens": read, "output_tokens": output} for kind, read in iterations]
        own = [read for kind, read in iterations if kind == "message"]
        self.call(input=0, read=sum(own), output=output * len(own))
        self.message["usage"]["iterations"] = each
        return self

    def compact(self, before=150_000, after=5_000, seconds=30):
        facts = {"trigger": "auto", "preTokens": before, "postTokens": after, "durationMs": seconds * 1000}
        self.row("system", subtype="compact_boundary", compactMetadata=facts)
        return self.prompt("What happened so far.", isCompactSummary=True)

    def fork(self, id=None):
        fork = ClaudeCode(id, self.project, self.time + 60, self.model)
        fork.rows = [{**copy.deepcopy(row), "sessionId": fork.id} for row in self.rows]
        return fork

    def subagent(self, name="a1"):
        return ClaudeCode(self.id, self.project, self.time, self.model, agent=name)


class Codex(_Transcript):
    """With `records=False` it has only running totals, as older clients wrote."""

    def __init__(self, id=None, project=PROJECT, time=START, model="gpt-5", records=True, **meta):
        super().__init__(id, project, time)
        self.model, self.records, self.total, self.last, self.response = model, records, {}, {}, None
        self.row("session_meta", **{"id": self.id, "session_id": self.id, "cwd": project, **meta})
        self.row("turn_context", model=model)

    @property
    def place(self):
        return f"sessions/2026/03/02/rollout-2026-03-02T09-00-00-{self.id}.jsonl"

    def row(self, kind, **payload):
        return self.raw({"timestamp": self._stamp(), "ordinal": len(self.rows), "type": kind, "payload": payload})

    def item(self, **item):
        return self.row("event_msg", type="item_completed", item=item)

    def prompt(self, text):
        return self.item(type="UserMessage", content=[{"type": "text", "text": text}])

    def hook(self, text):
        kinds = {"internal_chat_message_metadata_passthrough": {"content_item_kinds": ["hooks.additional_context"]}}
        return self.row("response_item", type="message", role="developer", content=[{"text": text}], **kinds)

    def behind_a_gateway(self):
        for row in self.rows:
            if row["type"] == "token_usage_record":
                row["payload"]["response_id"] = "gateway"
        return self

    def token_count(self, last=None):
        info = {"total_token_usage": self.total, "last_token_usage": last or self.last}
        return self.row("event_msg", type="token_count", info=info)

    def call(self, input=10, read=0, write=0, output=5, asks=(), then=()):
        """One API call. `input` is the uncached part; `asks` and `then` are rows before and after its record."""
        self.response = fresh("resp_")
        self.last = {
            "input_tokens": input + read + write,
            "cached_input_tokens": read,
            "cache_write_input_tokens": write,
            "output_tokens": output,
        }
        self.total = {key: self.total.get(key, 0) + value for key, value in self.last.items()}
        for payload in asks or [{"type": "message", "role": "assistant", "content": []}]:
            self.row("response_item", **payload)
        if self.records:
            usage = {"usage": self.last, "thread_token_usage": self.total}
            self.row("token_usage_record", response_id=self.response, model=self.model, **usage)
        for kind, payload in then:
            self.row(kind, **payload)
        return self.token_count().token_count()

    def shell(self, command, result, exit=0, parsed=None, script=False, **usage):
        """An API call that runs a command, directly or from a script."""
        id, arguments = fresh("call_"), json.dumps({"cmd": command})
        if script:
            ask = {"type": "custom_tool_call", "name": "exec", "input": f"text(await tools.exec_command({arguments}))"}
            printed = json.dumps({"chunk_id": "a1", "exit_code": exit, "output": result})
            seen = [{"type": "input_text", "text": text} for text in ("Script completed\nOutput:\n", printed)]
        else:
            ask = {"type": "function_call", "name": "exec_command", "arguments": arguments}
            seen = f"Chunk ID: a1\nWall time: 0.1 seconds\nProcess exited with code {exit}\nOutput:\n{result}"
        item = {
            "type": "CommandExecution",
            "id": fresh("exec-") if script else id,
            "command": ["/bin/bash", "-lc", command],
            "parsed_cmd": [parsed or {"type": "unknown"}],
            "aggregated_output": result,
            "exit_code": exit,
        }
        then = [
            ("event_msg", {"type": "item_completed", "item": item}),
            ("response_item", {"type": ask["type"] + "_output", "call_id": id, "output": seen}),
        ]
        return self.call(**usage, asks=[{**ask, "call_id": id}], then=then)

    def compact(self, after=5_000, **usage):
        self.call(**usage)
        copied = {"response_id": self.response, "usage": self.last}
        self.row("compacted", window_id=fresh(), compaction_response_id=self.response, latest_token_usage_record=copied)
        return self.token_count({"input_tokens": 0, "total_tokens": after}).item(type="ContextCompaction")

    def fork(self, id=None):
        fork = Codex(id, self.project, self.time + 60, self.model, self.records, forked_from_id=self.id)
        fork.total, fork.last = self.total, self.last
        return fork

    def subagent(self, id=None):
        """Its file begins with a copy of this one's rows."""
        copied = [row for row in self.rows if row["type"] != "token_usage_record"]
        meta = {"session_id": self.rows[0]["payload"]["session_id"], "parent_thread_id": self.id}
        meta |= {"thread_source": "subagent", "subagent_history_start_ordinal": len(copied) + 2}
        child = Codex(id, self.project, self.time, self.model, self.records, **meta)
        for row in copied:
            child.row(row["type"], **row["payload"])
        return child

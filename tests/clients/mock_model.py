"""A scripted model on loopback, which keeps all that a client sends it.

A script maps names to steps, played in order. A step is a `Call`, a `Compact`, or a function that is given the
results so far and returns one. A driver from drivers.py turns a `Shell` into its client's own `Call`.
"""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support import wait_for

TRANSCRIPT_DEADLINE_S = 30  # well within a conversation's own, so that the failure names the wait


@dataclass
class Call:
    tool: str
    input: dict | str  # text for Codex's free-text tools
    namespace: str | None = None  # Codex only


@dataclass
class Compact:
    """Makes the client compact, by reporting a full context along with the call before this step."""

    summary: str = "\n## Objective\nThe work so far, in brief.\n"  # opencode 2 wants one of its headings


@dataclass
class Reply:
    id: str
    content: Call | str
    prompt_tokens: int = 10


@dataclass
class Conversation:
    results: dict = field(default_factory=dict)  # step -> its result's text, as first sent to the model
    requests: dict = field(default_factory=dict)  # step -> the whole first request after it
    compactions: dict = field(default_factory=dict)  # step -> the request for the summary
    finished: bool = False

    def __getitem__(self, step):
        return self.results[step]

    def everything_after(self, step):
        """All the text of the first request after this step: instructions, history and added context."""
        return "\n".join(strings_in(self.requests[step]))


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


class ScriptedModel:
    def __init__(self, api, script, to_call, full_context, has_recorded):
        self.api, self.to_call, self.full_context = api, to_call, full_context
        self.has_recorded = has_recorded
        self.steps = list(script.items())
        self.conversation = Conversation()
        self.errors = []
        self._awaited = None  # the step last played, and its call's id
        self._replies = 0

    def reply_to(self, request):
        self._replies += 1
        reply_id = f"{id(self):x}_{self._replies}"  # a continued conversation must not meet an id twice
        if self.api.asks_for_summary(request):
            self._keep_result(request)
            name, step = self.steps.pop(0)
            assert isinstance(step, Compact), f"the client compacted before {name!r}"
            self.conversation.compactions[name] = request
            self._awaited = name, None
            return Reply(reply_id, f"<summary>{step.summary}</summary>")
        if self.api.is_side_request(request):
            return Reply(reply_id, "A title")
        self._keep_result(request)
        if not self.steps:
            self.conversation.finished = True
            return Reply(reply_id, "Done.")
        name, step = self.steps.pop(0)
        assert not isinstance(step, Compact), f"the client did not compact at {name!r}"
        call = self.to_call(step(self.conversation) if callable(step) else step)
        self._awaited = name, reply_id
        if self.steps and isinstance(self.steps[0][1], Compact):
            return Reply(reply_id, call, self.full_context)
        return Reply(reply_id, call)

    def _keep_result(self, request):
        if self._awaited:
            (name, call_id), self._awaited = self._awaited, None
            self.conversation.requests[name] = request
            if call_id and (result := self.api.result(request, call_id)) is not None:
                self.conversation.results[name] = result
            answered = call_id if name in self.conversation.results else None  # not the call that starts a subagent
            # A client may write its transcript a moment late, and the mock would answer sooner than any model.
            wait_for(lambda: self.has_recorded(answered, len(self.conversation.compactions)), TRANSCRIPT_DEADLINE_S)


@contextmanager
def serving(model):
    """Serves the model on a free port of 127.0.0.1, and yields its address."""
    lock = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if not model.api.generates(self.path):
                return self._send("application/json", '{"input_tokens": 10, "totalTokens": 10}')
            with lock:
                try:
                    reply = model.reply_to(request)
                except Exception as error:  # a broken connection would only make the client retry
                    model.errors.append(error)
                    model.steps.clear()
                    reply = Reply("failed", "The script failed.")
            self._send("text/event-stream", "".join(map(_event, model.api.events(request, reply))))

        def _send(self, content_type, text):
            body = text.encode()
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def _event(data):
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"

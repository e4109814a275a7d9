"""Claude Code's transcripts as conversations. What several files repeat belongs to the one that began first."""

from __future__ import annotations

import os
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from boundrun.hosts.claude_code import HOST, rows
from boundrun.hosts.claude_code.replies import Replies
from boundrun.hosts.conversation import Call, Compaction, Conversation, Prompt, Thread, Usage
from boundrun.hosts.reading import Lines, Request, Source, label
from boundrun.hosts.rows import ToolCall, count, parse, string, table, time_of

if TYPE_CHECKING:
    from boundrun.hosts.rows import Row

PROVIDER = "anthropic"
HAS_HOUR_CACHE = True
FOLDER_NAMES = (".claude", "projects")

_READ = ("assistant", "user", "system", "attachment")
_BOOKKEEPING = """
    agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route api-request-shape
    atis-latch bridge-session call-started cost-state custom-title file-history-snapshot last-prompt mode
    permission-mode pr-link progress queue-operation summary tag tools-used
"""
_KNOWN = frozenset((*_READ, *_BOOKKEEPING.split()))
_TAIL_BYTES = 1 << 18


def usual_folders() -> list[str]:
    return [HOST.folder("projects")]


def first_fields(row: Row) -> dict[str, str] | None:
    """None unless Claude Code wrote the row."""
    return {} if rows.is_row(row) else None


def read(sources: list[Source], lines: Lines, request: Request) -> list[Conversation]:
    reader = _Reader(request)
    for source in _parents_first(sources):
        if source.path.endswith(".record"):
            reader.read_side_calls(source, lines)
        else:
            reader.read_file(source, lines)
    return reader.finish()


def _parents_first(sources: list[Source]) -> list[Source]:
    """A fork may begin with its parent's first row, time and all. Then the one that ended first is the parent."""
    by_start: dict[tuple[bool, float], list[Source]] = {}
    for source in sources:
        by_start.setdefault((source.path.endswith(".record"), source.started), []).append(source)
    groups = (by_start[key] for key in sorted(by_start))
    return [source for group in groups for source in (sorted(group, key=_end) if len(group) > 1 else group)]


def _end(source: Source) -> tuple[float, int]:
    try:
        with open(source.path, "rb") as file:
            file.seek(max(source.size - _TAIL_BYTES, 0))
            tail = file.read(_TAIL_BYTES).splitlines()
    except OSError:  # named when the file is read
        tail = []
    return next((time for line in reversed(tail) if (time := time_of(parse(line) or {}))), 0), source.size


@dataclass(slots=True)
class _Counted:
    path: str
    conversation: Conversation
    thread: Thread | None  # None if it was not asked for
    steps: list[Call]


class _Reader:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.conversations: dict[str, Conversation] = {}
        self.threads: dict[tuple[str, str], Thread] = {}
        self.unwanted: set[str] = set()
        self.calls: dict[str, _Counted] = {}
        self.replayable: dict[int, _Counted] = {}
        self.seen: set[str] = set()

    def read_file(self, source: Source, lines: Lines) -> None:
        asked: dict[str, ToolCall] = {}
        session = os.path.basename(source.path).removesuffix(".jsonl")
        by_thread: dict[str, Replies] = defaultdict(Replies)
        for row, time in lines.rows(source, _KNOWN):
            if row["type"] not in _READ:
                continue
            session = label(string(row.get("sessionId"))) or session
            conversation, thread = self._place(session, row, source.path)
            wanted = self.request.covers(time) and session not in self.unwanted
            replies = by_thread[thread.id]
            if row["type"] == "assistant":
                if reply := rows.reply(row):
                    blank = _Counted(source.path, conversation, thread if wanted else None, [])
                    self._count(reply, row, time, self._call_of(reply, row, replies, blank), blank)
                    if not thread.calls and thread.opening is None:
                        thread.opening = sum(reply.steps[0][:-1])
                asked.update((call.id, call) for call in rows.tool_calls(row))
                continue
            # Even a row that is left out is marked as seen, so that a fork cannot bring it back in.
            wanted = self._is_new(row) and wanted
            for output in rows.tool_outputs(row):
                call = asked.pop(output.id, None)
                replies.results += 1
                if wanted:
                    thread.results.append(self.request.result(len(thread.calls), call, output))
                    conversation.used.update(_uses(call))
            typed = rows.prompt(row)
            replies.prompts += bool(typed)
            if wanted:
                _note_prompt_or_compaction(typed, row, time, conversation, thread)
                for added in rows.added(row):
                    self.request.add(thread, added)

    def _is_new(self, row: Row) -> bool:
        uuid = string(row.get("uuid"))
        if uuid in self.seen:
            return False
        if uuid:
            self.seen.add(uuid)
        return True

    def _place(self, session: str, row: Row, path: str) -> tuple[Conversation, Thread]:
        conversation = self.conversations.get(session)
        if conversation is None:
            main = self.threads[session, ""] = Thread(session)
            conversation = self.conversations[session] = Conversation(session, HOST.name, "", path, [main])
        if not conversation.project:
            conversation.project = label(string(row.get("cwd")))
            self.unwanted.discard(session)
            if not self.request.wants(conversation.project):
                self.unwanted.add(session)
        agent = (label(string(row.get("agentId"))) or os.path.basename(path)) if row.get("isSidechain") else ""
        thread = self.threads.get((session, agent))
        if thread is None:
            thread = self.threads[session, agent] = Thread(agent, is_subagent=True)
            conversation.threads.append(thread)
        if not agent and not thread.calls:
            conversation.path = path
        return conversation, thread

    def _call_of(self, reply: rows.Reply, row: Row, replies: Replies, blank: _Counted) -> _Counted:
        """The call as it was first seen, which is `blank` if it is new."""
        name, own = replies.names_of(reply, row)
        counted = self.calls.get(name, blank)
        if counted is blank and row.get("requestId"):
            # A side question's file replays the conversation's replies under other request ids.
            first = self.replayable.setdefault(hash((blank.conversation.id, reply.id, reply.steps[0][:-1])), blank)
            counted = first if first.path != blank.path else blank
        self.calls[name] = self.calls[own] = counted
        return counted

    def _count(self, reply: rows.Reply, row: Row, time: float, counted: _Counted, here: _Counted) -> None:
        if here.thread:
            counted.conversation.usage_rows += 1
            counted.conversation.raw_tokens += sum(reply.total)
        steps = counted.steps
        is_fuller = counted.path == here.path or reply.total[-1] > sum(step.usage.output for step in steps)
        if not is_fuller or len(reply.steps) < len(steps):  # a fork may copy only a call's first rows
            return
        for place, tokens in enumerate(reply.steps):
            if place < len(steps):
                steps[place].usage = Usage(*tokens)
                continue
            steps.append(Call(time, label(reply.model), Usage(*tokens), continues=place > 0))
            if counted.thread:
                counted.thread.calls.append(steps[-1])
        if reply.unlisted:
            steps[0].unlisted = tuple(Call(time, label(model), Usage(*tokens)) for model, tokens in reply.unlisted)
        steps[-1].written = 0 if reply.has_ended else steps[-1].written + rows.written(row)

    def read_side_calls(self, source: Source, lines: Lines) -> None:
        """Gives each summarising call to the nearest compaction."""
        model = ""
        for row, time in lines.rows(source, _KNOWN):
            call = table(row.get("attachment"))
            model = string(table(call.get("sent")).get("model")) or model
            tokens = rows.tokens_in(table(table(call.get("came")).get("usage")))
            conversation = self.conversations.get(string(row.get("sessionId")))
            if call.get("source") != "compact" or not any(tokens) or not conversation or not self._is_new(row):
                continue
            waiting = [each for thread in conversation.threads for each in thread.compactions if not each.unlisted_call]
            if waiting and self.request.covers(time):
                nearest = min((abs(each.time - time), index) for index, each in enumerate(waiting))[1]
                waiting[nearest].unlisted_call = Call(time, label(model), Usage(*tokens), is_compaction=True)

    def finish(self) -> list[Conversation]:
        for conversation in self.conversations.values():
            conversation.threads[1:] = [each for each in conversation.threads[1:] if each.calls or each.compactions]
        return list(self.conversations.values())


def _note_prompt_or_compaction(text: str, row: Row, time: float, conversation: Conversation, thread: Thread) -> None:
    at = len(thread.calls)
    if text:
        if thread.prompts and thread.prompts[-1].at == at and thread.prompts[-1].text.startswith("/"):
            thread.prompts.pop()  # no call answered it, as with /compact
        thread.prompts.append(Prompt(at, time, label(text)))
        if text.startswith("/"):  # a skill can be called by its name
            conversation.used.add("skill:" + label(text.split()[0][1:]))
    elif (facts := rows.compaction(row)) is not None:
        before, after, ms = (count(facts.get(key)) for key in ("preTokens", "postTokens", "durationMs"))
        thread.compactions.append(Compaction(at, time, before or None, after or None, ms / 1000 or None))


def _uses(call: ToolCall | None) -> list[str]:
    if call and call.kind == "mcp":
        return ["mcp:" + label(call.name.split("__")[1])]
    if call and call.name == "Skill":
        return ["skill:" + label(call.target)]
    return []

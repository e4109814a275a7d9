"""Codex's transcripts as conversations. A parent is read before its forks and subagents, and owns what they copy."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from boundrun.hosts.codex import HOST, rows
from boundrun.hosts.compressed import plain_name
from boundrun.hosts.conversation import Call, Compaction, Conversation, Prompt, Thread, Usage
from boundrun.hosts.reading import Lines, Request, Source, label
from boundrun.hosts.rows import ToolCall, ToolOutput, count, string, table, whole

if TYPE_CHECKING:
    from boundrun.hosts.rows import Row, Tokens

PROVIDER = "openai"
HAS_HOUR_CACHE = False
FOLDER_NAMES = (".codex", "sessions", "archived_sessions")
_LONGEST_FIELD = 4096

_KNOWN = frozenset(
    ("session_meta", "turn_context", "response_item", "event_msg", "token_usage_record", "compacted", "world_state")
)
_SKILL = re.compile(r"/([^/\s]+)/SKILL\.md")
_SCRIPTED_MCP = re.compile(r"tools\.mcp__(\w+?)__")
_STILL_RUNNING = re.compile(r"Process running with session ID (\d{1,18})")


@dataclass
class _History:
    """What a thread has recorded, so that copies of it can be told."""

    conversation: Conversation
    thread: Thread
    forked_from: _History | None
    line: str  # the id of the thread that its history began in
    marks: dict[int, float] = field(default_factory=dict)  # the hash of each total, result and so on, and its time


def usual_folders() -> list[str]:
    return [HOST.folder(name) for name in FOLDER_NAMES[1:]]


def first_fields(row: Row) -> dict[str, str] | None:
    """The short strings of a thread's first row. None unless Codex wrote the row."""
    if not rows.is_row(row):
        return None
    meta = row["payload"] if row["type"] == "session_meta" else {}
    fields = {**table(table(table(meta.get("source")).get("subagent")).get("thread_spawn")), **meta}
    return {key: text for key, value in fields.items() if 0 < len(text := string(value)) < _LONGEST_FIELD}


def read(sources: list[Source], lines: Lines, request: Request) -> list[Conversation]:
    conversations: dict[str, Conversation] = {}
    histories: dict[str, _History] = {}
    responses: set[int] = set()
    for source in _parents_first(sources):
        meta, name = source.first_row, _id(source)
        earlier = histories.get(name)  # another copy of the same file
        if earlier:
            history = _History(earlier.conversation, earlier.thread, earlier, earlier.line)
        else:
            root = _root(source, histories)
            if root not in conversations:
                main = Thread(root)
                conversations[root] = Conversation(root, HOST.name, label(meta.get("cwd", "")), source.path, [main])
            conversation = conversations[root]
            if root != name:
                conversation.threads.append(Thread(name, is_subagent=True))
            thread = conversation.threads[0 if root == name else -1]
            parent = histories.get(meta.get("forked_from_id", ""))
            history = _History(
                conversation, thread, parent, parent.line if parent else meta.get("forked_from_id", root)
            )
            if "forked_from_id" in meta:
                thread.opening = _opening(parent.thread) if parent else 0
        histories[name] = history
        _File(source, history, responses, request).read(lines)
    return list(conversations.values())


def _opening(thread: Thread) -> int:
    return thread.calls[0].usage.context if thread.opening is None and thread.calls else thread.opening or 0


def _id(source: Source) -> str:
    return label(source.first_row.get("id") or os.path.basename(plain_name(source.path)).removesuffix(".jsonl"))


def _root(source: Source, histories: dict[str, _History]) -> str:
    """The conversation that a thread is part of. A fork is one of its own."""
    meta, name = source.first_row, _id(source)
    parent, session = meta.get("parent_thread_id", ""), meta.get("session_id", name)
    if not parent and meta.get("thread_source") != "subagent":
        return name
    if parent in histories:
        return histories[parent].conversation.id
    return label(session if session != name else parent or name)


def _parents_first(sources: list[Source]) -> list[Source]:
    parents = {
        _id(each): each.first_row.get("parent_thread_id") or each.first_row.get("forked_from_id") for each in sources
    }

    def order(source: Source) -> tuple[int, float, int]:
        line: set[str] = set()
        name: str | None = _id(source)
        while name and name not in line:
            line.add(name)
            name = parents.get(name)
        return len(line), source.started, -source.size

    return sorted(sources, key=order)


class _File:
    def __init__(self, source: Source, history: _History, responses: set[int], request: Request) -> None:
        self.source, self.history, self.responses, self.request = source, history, responses, request
        self.conversation, self.thread = history.conversation, history.thread
        self.in_project = request.wants(self.conversation.project)
        self.time = source.started
        self.model = ""
        self.first_own_row = 0
        self.model_spoke = self.has_records = self.has_own_call = False
        self.total: Tokens | None = None
        self.by_total: tuple[Tokens, Tokens] | None = None  # the total and the call that were last counted that way
        self.doubtful: tuple[Tokens, float] | None = None
        self.last_response = ""
        self.asked: dict[str, tuple[ToolCall, int]] = {}
        self.commands: list[rows.Command] = []
        self.edited: list[str] = []
        self.running: dict[int, str] = {}

    @property
    def wanted(self) -> bool:
        return self.in_project and self.request.covers(self.time)

    def read(self, lines: Lines) -> None:
        for row, time in lines.rows(self.source, _KNOWN):
            self.time = time
            kind, payload, ordinal = row["type"], table(row.get("payload")), whole(row.get("ordinal"))
            if kind == "session_meta":
                self.first_own_row = self.first_own_row or count(payload.get("subagent_history_start_ordinal"))
            elif kind == "turn_context":
                self.model = string(payload.get("model")) or self.model
            elif ordinal is not None and ordinal < self.first_own_row:
                if totals := rows.running_total(row):
                    self.total = totals[0]
                    self._count_row(totals[1])
                    self.thread.opening = self.thread.opening or sum(totals[1][:-1])
            elif kind == "response_item":
                self._response_item(row)
            elif kind == "event_msg":
                self._event(row, payload)
            elif kind == "token_usage_record":
                self._record(row, payload)
            elif kind == "compacted":
                self._compacted(payload)
        self._accept_doubtful()
        for result in self.thread.results:
            result.at = min(result.at, len(self.thread.calls))

    def _copied_from(self, *mark: object) -> float | None:
        """Notes that this thread holds `mark`, and gives the time at which an ancestor did."""
        key = hash(mark)
        self.history.marks.setdefault(key, self.time)
        ancestor = self.history.forked_from
        while ancestor and key not in ancestor.marks:
            ancestor = ancestor.forked_from
        return ancestor.marks[key] if ancestor else None

    def _count_row(self, tokens: Tokens) -> None:
        if self.wanted:
            self.conversation.usage_rows += 1
            self.conversation.raw_tokens += sum(tokens)

    def _add_call(self, tokens: Tokens, time: float) -> None:
        self.has_own_call = True
        if self.in_project and self.request.covers(time):
            self.thread.calls.append(Call(time, label(self.model), Usage(*tokens)))
        elif not self.thread.calls and self.thread.opening is None:
            self.thread.opening = sum(tokens[:-1])

    def _record(self, row: Row, payload: Row) -> None:
        found = rows.usage(row)
        if found is None:
            return
        response, model, tokens = found
        total = rows.tokens_in(payload.get("thread_token_usage"))
        self._copied_from(total)
        self._count_row(tokens)
        self.model = model or self.model
        # A file that an older client began has only totals before its first record, perhaps this call's too.
        is_counted = not self.has_records and self.by_total == (total, tokens)
        self.has_records, self.doubtful, self.last_response = True, None, response
        # A gateway may give every response one id.
        key = hash((response, string(payload.get("turn_id")) or self.history.line, total, tokens))
        if not is_counted and key not in self.responses:
            self._add_call(tokens, self.time)
        if response:
            self.responses.add(key)

    def _running_total(self, total: Tokens, last: Tokens) -> None:
        self._count_row(last)
        before, self.total = self.total, total
        copied = self._copied_from(total)
        if self.has_records or total == before or not any(total):
            return
        # After the fork, the parent may reach the same total by a call of its own.
        is_twin = self.model_spoke and (copied or 0) > self.source.started and not self._is_second_copy()
        if copied is not None and not self.has_own_call and not is_twin:
            return
        is_fork = "forked_from_id" in self.source.first_row
        if not any(last[:4]):  # missing, or an estimate of the context
            if before is None and is_fork:
                return
            uncached, read, written, _, output = (max(a - b, 0) for a, b in zip(total, before or (0,) * 5, strict=True))
            last = (uncached, read, written, 0, output)
        self._accept_doubtful()
        if before is None and is_fork and not self.history.forked_from and not self.model_spoke:
            self.doubtful = (last, self.time)  # the absent parent's last call, if the model's first words follow it
        elif any(last):
            self.by_total = (total, last)
            self._add_call(last, self.time)

    def _is_second_copy(self) -> bool:
        return self.history.forked_from is not None and self.history.forked_from.thread is self.thread

    def _accept_doubtful(self) -> None:
        if self.doubtful:
            self._add_call(*self.doubtful)
            self.doubtful = None

    def _compacted(self, payload: Row) -> None:
        mark = string(payload.get("window_id")) or (string(payload.get("message")), self.total)
        if self._copied_from("compacted", mark) is not None or not self.wanted:
            return
        calls = self.thread.calls
        if calls and self.last_response and payload.get("compaction_response_id") == self.last_response:
            calls[-1].is_compaction = True
        before = next((call.usage.context for call in reversed(calls) if not call.is_compaction), None)
        self.thread.compactions.append(Compaction(len(calls), self.time, before))

    def _event(self, row: Row, payload: Row) -> None:
        compactions = self.thread.compactions
        just_compacted = compactions[-1] if compactions and compactions[-1].at == len(self.thread.calls) else None
        if totals := rows.running_total(row):
            if just_compacted and not any(totals[1]):
                estimate = table(payload["info"].get("last_token_usage")).get("total_tokens")
                just_compacted.tokens_after = count(estimate) or None
            self._running_total(*totals)
        elif command := rows.command(row):
            if self.asked:
                self.commands.append(command)
        elif (item := rows.item(row)).get("type") == "FileChange":
            self.edited.extend(table(item.get("changes")))
        elif item.get("type") == "ContextCompaction" and just_compacted:
            start, end = count(payload.get("started_at_ms")), count(payload.get("completed_at_ms"))
            just_compacted.seconds = (end - start) / 1000 if 0 < start <= end else None
        elif (text := rows.prompt(row)) and not self.thread.is_subagent:
            prompt, prompts = Prompt(len(self.thread.calls), self.time, label(text)), self.thread.prompts
            is_repeat = prompts and (prompts[-1].at, prompts[-1].text) == (prompt.at, prompt.text)
            if self._copied_from("prompt", text, self.total) is None and self.wanted and not is_repeat:
                prompts.append(prompt)

    def _response_item(self, row: Row) -> None:
        if rows.is_from_model(row):
            self.model_spoke, self.doubtful = True, None
            for call in rows.tool_calls(row):
                self.asked[call.id] = (call, len(self.thread.calls))
            return
        compactions, at = self.thread.compactions, len(self.thread.calls)
        for added in rows.added(row, not self.model_spoke or bool(compactions and compactions[-1].at == at)):
            if self._copied_from("added", added.text, self.total) is None and self.wanted:
                self.request.add(self.thread, added)
        for output in rows.tool_outputs(row):
            asked, made_at = self.asked.pop(output.id, (None, -1))
            has_edited = bool(self.edited)
            if asked:
                self._explain(asked, output)
            if self._copied_from("output", output.id) is None and self.wanted:
                # A running total is written only after the results of its call.
                at = max(len(self.thread.calls), made_at + 1)
                self.thread.results.append(result := self.request.result(at, asked, output))
                result.is_poll = result.tool == "write_stdin"
                result.may_edit |= has_edited  # a script can do both
                self.conversation.used.update(_uses(asked) if asked else ())
            if not self.asked:
                self.commands.clear()
                self.edited.clear()

    def _explain(self, call: ToolCall, output: ToolOutput) -> None:
        """Sharpens a call's kind and target by the commands and edits that it led to."""
        is_script = call.name == rows.SCRIPT_TOOL
        commands = self.commands if is_script else [each for each in self.commands if each.id == call.id]
        if is_script:
            edited, self.commands, self.edited = self.edited, [], []
            if commands:
                texts = [each.text for each in commands]
                between = "\n" if any("\n" in text for text in texts) else "; "  # a here-document ends with its line
                call.kind, call.target = "shell", between.join(texts)
                if output.cut:  # JSON without its middle cannot be unwrapped
                    output.bare = "".join(each.output for each in commands) or output.bare
            elif edited:
                call.kind, call.target = "edit", " ".join(edited)
        elif call.name == "write_stdin":
            call.target = self.running.get(count(call.input.get("session_id")), "")
        elif running := _STILL_RUNNING.search(output.seen, 0, 200):
            self.running[int(running[1])] = label(call.target)
        output.failed = output.failed or any(each.exit for each in commands)
        parsed = [part for each in commands for part in each.parsed]
        kinds = {string(part.get("type")) for part in parsed}
        if kinds == {"read"}:
            call.part = "" if call.target.startswith("cat ") and "|" not in call.target else call.target
            call.kind, call.target = "read", " ".join(string(part.get("path") or part.get("name")) for part in parsed)
        elif kinds and kinds <= {"search", "list_files"}:
            call.kind = "search"


def _uses(call: ToolCall) -> list[str]:
    """Codex has no tool for skills: using one is reading its file."""
    servers = (
        [call.name.split("__")[1]] if call.kind == "mcp" else _SCRIPTED_MCP.findall(string(call.input.get("input")))
    )
    skills = _SKILL.findall(call.target) if call.kind in ("read", "shell") and "SKILL" in call.target else []
    return [f"mcp:{label(name)}" for name in servers] + [f"skill:{label(name)}" for name in skills]

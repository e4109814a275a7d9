"""The working state that a Claude Code transcript shows."""

import os

from boundrun.hosts.claude_code import rows
from boundrun.hosts.compressed import lines_of
from boundrun.hosts.rows import Row, ToolCall, ToolOutput, count, parse, string, table, tables, time_of
from boundrun.hosts.work import Work, whole_file_diff

_CUES = (b'"user"', b'"tool_use"', b'"attachment"')


def read(path: str, conversation: str, folder: str, work: Work) -> None:
    asked: dict[str, tuple[ToolCall, str, float]] = {}
    for line in lines_of(path):
        if not any(cue in line for cue in _CUES) or not (row := parse(line)) or row.get("isSidechain"):
            continue
        folder, now = string(row.get("cwd")) or folder, time_of(row)
        work.began = work.began or now
        if prompt := rows.prompt(row) or rows.queued_prompt(row):
            work.asked(prompt)
        for added in rows.added(row):
            if added.origin == "hook":
                work.saw(f"hook {added.name}", added.text)
        asked |= {call.id: (call, folder, now) for call in rows.tool_calls(row)}
        for output in rows.tool_outputs(row):
            if output.id in asked:
                _take(work, *asked.pop(output.id), output, table(row.get("toolUseResult")))


def _take(work: Work, call: ToolCall, folder: str, began: float, output: ToolOutput, details: Row) -> None:
    if call.kind == "shell":
        # An error without a status is a refusal, and a background call has yet to end.
        if output.exit is not None or not (output.failed or details.get("backgroundTaskId")):
            work.ran(call.target, folder, began, output.exit or 0, output.bare)
    elif output.failed:
        return
    elif call.kind == "read":
        first, limit = count(call.input.get("offset")) or 1, count(call.input.get("limit"))
        given = count(table(details.get("file")).get("numLines")) or limit
        is_part = given and (first > 1 or given == limit)
        work.read(os.path.join(folder, call.target), (first, first + given - 1) if is_part else None)
    elif call.kind == "edit":
        work.edited(os.path.join(folder, call.target), began, _diff(call, details))
    elif call.name == "TodoWrite":
        items = tables(call.input.get("todos"))
        work.planned((string(item.get("content")), string(item.get("status"))) for item in items)
    elif call.name in ("TaskCreate", "TaskUpdate"):
        task = string(call.input.get("taskId") or table(details.get("task")).get("id")) or call.id
        work.todo(task, string(call.input.get("subject")), string(call.input.get("status")))
    else:
        work.saw(f"{call.name} {call.target}", output.seen)


def _diff(call: ToolCall, details: Row) -> str:
    hunks = tables(details.get("structuredPatch"))
    if not hunks:  # a new file
        return whole_file_diff(string(call.input.get("content")))
    return "\n".join(
        "\n".join([f"@@ -0 +{count(hunk.get('newStart'))} @@", *map(string, hunk["lines"])])
        for hunk in hunks
        if isinstance(hunk.get("lines"), list)
    )

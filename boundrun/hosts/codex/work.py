"""The working state that a Codex transcript shows. Its `item` rows say the same for direct tools and for code mode."""

import os
import re
from urllib.parse import unquote

from boundrun.hosts.codex import rows
from boundrun.hosts.compressed import lines_of
from boundrun.hosts.rows import Row, parse, string, table, tables, text_of, time_of
from boundrun.hosts.work import Work, whole_file_diff

_CUES = (b'"item_completed"', b'_call"', b'"session_meta"', b'"turn_context"', b'"user_message"', b'"hooks.')


def read(path: str, conversation: str, folder: str, work: Work) -> None:
    began = 0.0
    for line in lines_of(path):
        if not any(cue in line for cue in _CUES) or not (row := parse(line)):
            continue
        folder, item = string(table(row.get("payload")).get("cwd")) or folder, rows.item(row)
        work.began = work.began or time_of(row)
        for call in rows.tool_calls(row):
            began = began if call.name == "write_stdin" else time_of(row)  # that only polls a running command
            if call.name == "update_plan":
                steps = tables(call.input.get("plan"))
                work.planned((string(step.get("step")), string(step.get("status"))) for step in steps)
        for added in rows.added(row):
            if added.origin == "hook":
                work.saw(f"hook {added.name}", added.text)
        if prompt := rows.prompt(row):
            work.asked(prompt)
        elif (command := rows.command(row)) and command.exit is not None and item.get("status") != "declined":
            place = unquote(re.sub(r"^file://(?:/(?=[A-Za-z]:))?", "", string(item.get("cwd")))) or folder
            work.ran(command.text, place, began, command.exit, command.output)
        elif item.get("type") == "FileChange" and item.get("status") == "completed":
            for name, change in table(item.get("changes")).items():
                moved_to = string(table(change).get("move_path"))
                work.edited(os.path.join(folder, moved_to or name), time_of(row), _diff(table(change)))
        elif item.get("type") == "McpToolCall":
            name = f"{string(item.get('server'))} {string(item.get('tool'))}"
            work.saw(name, text_of(table(item.get("result")).get("content")))


def _diff(change: Row) -> str:
    if change.get("type") == "add":
        return whole_file_diff(string(change.get("content")))
    return string(change.get("unified_diff"))

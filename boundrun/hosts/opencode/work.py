"""The working state that opencode's database shows of one conversation."""

import os
import sqlite3
from contextlib import closing
from urllib.parse import quote

from boundrun.hosts.rows import Row, count, parse_text, string, table, tables, whole
from boundrun.hosts.work import Work, whole_file_diff

_PARTS = """
    SELECT json_extract(message.data, '$.role'), part.data, part.time_created
    FROM part JOIN message ON message.id = part.message_id
    WHERE part.session_id = ? ORDER BY message.time_created, message.id, part.id
"""


def read(path: str, conversation: str, folder: str, work: Work) -> None:
    try:
        with closing(sqlite3.connect(f"file:{quote(path)}?mode=ro", uri=True, timeout=2)) as connection:
            for role, data, created in connection.execute(_PARTS, [conversation]):
                part, when = parse_text(string(data)) or {}, count(created) / 1000
                work.began = work.began or when
                state = table(part.get("state"))
                if role == "user" and part.get("type") == "text" and not part.get("synthetic"):
                    work.asked(string(part.get("text")))
                elif part.get("type") == "tool" and state.get("status") == "completed":
                    _take(work, string(part.get("tool")), state, folder, when)
    except sqlite3.Error as error:
        raise OSError(f"{path}: {error}") from error


def _take(work: Work, tool: str, state: Row, folder: str, when: float) -> None:
    given, details, output = table(state.get("input")), table(state.get("metadata")), string(state.get("output"))
    path = os.path.join(folder, string(given.get("filePath")))
    if tool == "bash":
        place = os.path.normpath(os.path.join(folder, string(given.get("workdir"))))
        work.ran(string(given.get("command")), place, when, whole(details.get("exit")), output)
    elif tool == "read":
        shown = table(details.get("display"))
        first, last = count(shown.get("lineStart")) or 1, count(shown.get("lineEnd"))
        work.read(path, (first, last) if last and (first > 1 or last < count(shown.get("totalLines"))) else None)
    elif tool in ("edit", "write"):
        work.edited(path, when, string(details.get("diff")) or whole_file_diff(string(given.get("content"))))
    elif tool == "apply_patch":
        for file in tables(details.get("files")):
            name = string(file.get("movePath") or file.get("filePath"))
            work.edited(os.path.join(folder, name), when, string(file.get("patch")))
    elif tool == "todowrite":
        work.planned((string(item.get("content")), string(item.get("status"))) for item in tables(given.get("todos")))
    else:
        work.saw(f"{tool} {string(state.get('title'))}", output)

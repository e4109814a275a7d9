"""What one row of a Claude Code transcript says. Nothing here remembers an earlier row."""

from __future__ import annotations

from boundrun.hosts.rows import ToolCall, ToolOutput, count, exit_after, string, table, tables, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.hosts.conversation import Kind
    from boundrun.hosts.rows import Row, Tokens

# Each tool's kind, and the input that names its target.
_TOOLS: dict[str, tuple[Kind, str]] = {
    "Bash": ("shell", "command"),
    "Read": ("read", "file_path"),
    "Grep": ("search", "pattern"),
    "Glob": ("search", "pattern"),
    "Edit": ("edit", "file_path"),
    "MultiEdit": ("edit", "file_path"),
    "Write": ("edit", "file_path"),
    "NotebookEdit": ("edit", "notebook_path"),
    "Agent": ("agent", "description"),
    "Task": ("agent", "description"),
    "Skill": ("other", "skill"),
    "WebFetch": ("other", "url"),
    "WebSearch": ("other", "query"),
}
_NOT_TYPED = ("<local-command-", "<task-notification>", "<system-reminder>", "<bash-std", "[Request interrupted")

# In every line that marks a compaction, and in every one that holds a call or a result.
COMPACTION_CUE, CUES = b'"compact_boundary"', (b'"assistant"', b'"tool_result"')


def is_subagents(row: Row) -> bool:
    return bool(row.get("isSidechain"))


def id_of(row: Row) -> str:
    return string(row.get("uuid"))


def is_row(row: Row) -> bool:
    """Whether Claude Code wrote this."""
    kind = string(row.get("type"))
    return bool(kind) and ("sessionId" in row or (kind in ("user", "assistant") and "role" in _message(row)))


def _message(row: Row) -> Row:
    return table(row.get("message"))


def tokens_in(usage: Row) -> Tokens:
    split = table(usage.get("cache_creation"))
    hour = count(split.get("ephemeral_1h_input_tokens"))
    written = count(usage.get("cache_creation_input_tokens")) or hour + count(split.get("ephemeral_5m_input_tokens"))
    hour = min(hour, written)
    uncached, read = count(usage.get("input_tokens")), count(usage.get("cache_read_input_tokens"))
    return uncached, read, written - hour, hour, count(usage.get("output_tokens"))


def usage(row: Row) -> tuple[str, str, Tokens] | None:
    """The id, model and tokens of the API call behind a row. Rows repeat a call, and the last of them is right."""
    if row.get("type") != "assistant":
        return None
    message = _message(row)
    model, tokens = string(message.get("model")), tokens_in(table(message.get("usage")))
    if model == "<synthetic>" or not any(tokens):  # the client's own words, such as an error's
        return None
    return string(message.get("id") or row.get("requestId") or row.get("uuid")), model, tokens


def tool_calls(row: Row) -> list[ToolCall]:
    if row.get("type") != "assistant":
        return []
    return [_tool_call(block) for block in tables(_message(row).get("content")) if block.get("type") == "tool_use"]


def _tool_call(block: Row) -> ToolCall:
    name, given = string(block.get("name")), table(block.get("input"))
    kind, key = _TOOLS.get(name) or ("mcp" if name.startswith("mcp__") else "other", "")
    part = ""
    if kind == "read":
        offset, limit = count(given.get("offset")), count(given.get("limit"))
        part = f"{offset}:{limit or ''}" if offset or limit else string(given.get("pages"))
    return ToolCall(string(block.get("id")), name, given, kind, string(given.get(key)), part)


def tool_outputs(row: Row) -> list[ToolOutput]:
    if row.get("type") != "user":
        return []
    return [_output(block) for block in tables(_message(row).get("content")) if block.get("type") == "tool_result"]


def _output(block: Row) -> ToolOutput:
    seen = bare = text_of(block.get("content"))
    failed = block.get("is_error") is True
    status = exit_after("Exit code ", seen[:30]) if failed else None
    if status is not None:
        bare = seen.partition("\n")[2]
    if cut := seen.startswith("<persisted-output>"):
        bare = seen.partition("\nPreview")[2].partition("\n")[2].partition("</persisted-output>")[0]
    cut = cut or " characters truncated] ..." in seen or " lines truncated] ..." in seen
    return ToolOutput(string(block.get("tool_use_id")), seen, bare, status, failed=failed, cut=cut)


def prompt(row: Row) -> str:
    """What the user typed, if this row is that. A slash command comes back as `/name arguments`."""
    if row.get("type") != "user" or row.get("isMeta") or row.get("isCompactSummary") or row.get("isSidechain"):
        return ""
    content = _message(row).get("content")
    blocks = tables(content)
    if any(block.get("type") == "tool_result" for block in blocks):
        return ""
    texts = [string(block.get("text")) for block in blocks] or [string(content)]
    text = "\n".join(text for text in texts if not text.startswith(_NOT_TYPED)).strip()
    if text.startswith("<command-"):
        return f"{_tagged('command-name', text)} {_tagged('command-args', text)}".strip()
    return text


def _tagged(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def compaction(row: Row) -> Row | None:
    """`trigger`, `preTokens`, `postTokens` and `durationMs` as far as they are given, if the row marks a compaction."""
    if row.get("type") == "system" and row.get("subtype") == "compact_boundary":
        return table(row.get("compactMetadata"))
    return None

"""What one row of a Claude Code transcript says. Nothing here remembers an earlier row."""

from __future__ import annotations

from boundrun.hosts.rows import (
    Added,
    ToolCall,
    ToolOutput,
    count,
    exit_after,
    string,
    strings_in,
    table,
    tables,
    text_of,
    unsized_in,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.hosts.conversation import Kind, Origin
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
_NOT_IN_THE_TOTAL = ("advisor_message", "compaction")  # kinds of `usage.iterations`

# Attachments. Newer clients record what they sent of each as `rendered`; of older ones only the type tells.
_SETUP = (
    "agent_listing_delta",
    "deferred_tools_delta",
    "instructions",
    "mcp_instructions_delta",
    "nested_memory",
    "skill_listing",
    "environment",
    "session_context",
)
_NOT_SENT = ("command_permissions", "deferred_tools_record", "goal_status", "prompt_snapshot", "structured_output")
_HOOKS_NOT_SENT = (
    "hook_cancelled",
    "hook_error_during_execution",
    "hook_non_blocking_error",
    "hook_permission_decision",
    "hook_system_message",
)
_STDOUT_IS_SENT = ("", "SessionStart", "UserPromptSubmit")  # events, and none

# In every line that marks a compaction, and in every one that holds a call, a result, a prompt or a hook's text.
COMPACTION_CUE, CUES = b'"compact_boundary"', (b'"assistant"', b'"user"', b"hook")


class Reply:
    """One row's account of an API call. Rows repeat a call, and the last of them is right.

    `steps` has the tokens of each prompt that the model answered in it: the host's `total` adds them up, though each
    held the whole context. `unlisted` has the model and tokens of what the total leaves out.
    """

    __slots__ = ("has_ended", "id", "may_open", "model", "steps", "total", "unlisted")

    def __init__(
        self, id: str, model: str, total: Tokens, iterations: list[Row], has_ended: bool, may_open: bool
    ) -> None:
        self.id, self.model, self.total, self.has_ended, self.may_open = id, model, total, has_ended, may_open
        self.steps = [total]
        self.unlisted: list[tuple[str, Tokens]] = []
        if len(iterations) < 2:
            return
        own = [tokens_in(each) for each in iterations if each.get("type") not in _NOT_IN_THE_TOTAL]
        others = (each for each in iterations if each.get("type") in _NOT_IN_THE_TOTAL)
        self.unlisted = [(string(each.get("model")) or model, tokens_in(each)) for each in others]
        if len(own) > 1 and sum(total[:-1]) > max(sum(step[:-1]) for step in own) > 0:
            output = max(own[-1][-1], total[-1] - sum(step[-1] for step in own[:-1]))
            self.steps = [*own[:-1], (*own[-1][:-1], output)]

    @property
    def is_draft(self) -> bool:
        """Whether these are the counts that a stream opens with."""
        return not self.has_ended and self.total[-1] <= 1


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


def reply(row: Row) -> Reply | None:
    if row.get("type") != "assistant":
        return None
    message = _message(row)
    usage = table(message.get("usage"))
    model, total = string(message.get("model")), tokens_in(usage)
    if model == "<synthetic>" or not any(total):  # the client's own words, such as an error's
        return None
    name = string(message.get("id") or row.get("requestId") or row.get("uuid"))
    return Reply(name, model, total, tables(usage.get("iterations")), bool(message.get("stop_reason")), _may_open(row))


def _may_open(row: Row) -> bool:
    """Whether the row holds a reply's first block. Older clients do not number them, but words come before tools."""
    if "apiBlockIndex" in row:
        return not count(row["apiBlockIndex"])
    return any(block.get("type") != "tool_use" for block in tables(_message(row).get("content")))


def written(row: Row) -> int:
    """The size of what the model wrote in the row. The whole reasoning is in its signature, as base64."""
    size = 0
    for block in tables(_message(row).get("content")):
        size += max(
            len(string(block.get("text") or block.get("thinking"))), len(string(block.get("signature"))) * 3 // 4
        )
        if "input" in block:
            size += sum(map(len, strings_in(block["input"])))
    return size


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
    return ToolOutput(
        string(block.get("tool_use_id")),
        seen,
        bare,
        status,
        failed=failed,
        cut=cut,
        unsized=unsized_in(block.get("content")),
    )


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


def added(row: Row) -> list[Added]:
    """What the row puts into the context, other than a reply, a result or a compaction's summary."""
    if row.get("type") == "attachment":
        return _attached(row, table(row.get("attachment")))
    if row.get("type") == "system" and row.get("subtype") == "local_command":
        return [Added("attachment", string(row.get("content")))]
    if row.get("type") != "user" or row.get("isCompactSummary"):
        return []
    content = _message(row).get("content")
    if isinstance(content, list) and not (content := [b for b in tables(content) if b.get("type") != "tool_result"]):
        return []
    text = text_of(content)
    if row.get("isMeta") and text.startswith("Stop hook feedback:"):
        return [Added("hook", text, "Stop")]
    origin: Origin = "model" if row.get("isSidechain") else "user"  # a subagent's task is the main agent's text
    is_the_clients = row.get("isMeta") or text.startswith(_NOT_TYPED)
    return [Added("attachment" if is_the_clients else origin, text, unsized=unsized_in(content))]


def _attached(row: Row, attachment: Row) -> list[Added]:
    kind, event = string(attachment.get("type")), string(attachment.get("hookEvent"))
    is_hooks = "hook" in kind
    if "rendered" in row:
        text = "\n".join(text_of(each.get("content")) for each in tables(row["rendered"]))
    elif kind in _NOT_SENT or kind in _HOOKS_NOT_SENT or (kind == "hook_success" and event not in _STDOUT_IS_SENT):
        return []
    elif is_hooks:  # beside what it said stands its whole stdout
        text = "\n".join(
            strings_in([attachment.get(key) for key in ("content", "blockingError", "message", "response")])
        )
    else:
        text = "\n".join(strings_in(attachment))
    if is_hooks:
        return [Added("hook", text, string(attachment.get("hookName")) or event)] if text else []
    origin: Origin = "setup" if kind in _SETUP else "user" if queued_prompt(row) else "attachment"
    return [Added(origin, text)] if text else []


def queued_prompt(row: Row) -> str:
    """What the user typed while the agent was at work, if this row is that."""
    attachment = table(row.get("attachment"))
    if attachment.get("type") != "queued_command" or attachment.get("commandMode", "prompt") != "prompt":
        return ""
    text = text_of(attachment.get("prompt")).strip()
    return "" if text.startswith(_NOT_TYPED) or attachment.get("isMeta") else text


def _tagged(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def compaction(row: Row) -> Row | None:
    """`trigger`, `preTokens`, `postTokens` and `durationMs` as far as they are given, if the row marks a compaction."""
    if row.get("type") == "system" and row.get("subtype") == "compact_boundary":
        return table(row.get("compactMetadata"))
    return None

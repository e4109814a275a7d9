"""What one row of a Codex transcript says. Nothing here remembers an earlier row."""

from __future__ import annotations

from boundrun.hosts.rows import (
    Added,
    ToolCall,
    ToolOutput,
    count,
    exit_after,
    parse_text,
    string,
    table,
    tables,
    unsized_in,
    whole,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boundrun.hosts.conversation import Kind, Origin
    from boundrun.hosts.rows import Row, Tokens

SCRIPT_TOOL = "exec"  # code mode's only tool: JavaScript that calls the others
CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_SHELL_TOOLS = ("exec_command", "write_stdin", "shell", "shell_command", "local_shell")
_CLIENTS_OWN = ("<", "# AGENTS.md")  # how its messages in the user's role begin
_ROWS = ("session_meta", "turn_context", "response_item", "event_msg", "token_usage_record", "compacted")


class Command:
    """A shell command that has ended. `parsed` is Codex's own reading of it, such as `{"type": "read", "path": P}`."""

    __slots__ = ("exit", "id", "output", "parsed", "text")

    def __init__(self, item: Row) -> None:
        self.id = string(item.get("id"))
        self.text = _command_text(item.get("command"))
        self.exit = whole(item.get("exit_code"))
        self.output = string(item.get("aggregated_output"))
        self.parsed = tables(item.get("parsed_cmd"))


def is_row(row: Row) -> bool:
    """Whether Codex wrote this."""
    return row.get("type") in _ROWS and isinstance(row.get("payload"), dict)


def _payload(row: Row, kind: str) -> Row:
    return table(row.get("payload")) if row.get("type") == kind else {}


def tokens_in(usage: object) -> Tokens:
    """Codex's input includes the cache's reads and writes, and it does not say how long a write lasts."""
    given = table(usage)
    read, written = count(given.get("cached_input_tokens")), count(given.get("cache_write_input_tokens"))
    uncached = max(count(given.get("input_tokens")) - read - written, 0)
    return uncached, read, written, 0, count(given.get("output_tokens"))


def usage(row: Row) -> tuple[str, str, Tokens] | None:
    """The id, model and tokens of one API call."""
    payload = _payload(row, "token_usage_record")
    tokens = tokens_in(payload.get("usage"))
    return (string(payload.get("response_id")), string(payload.get("model")), tokens) if any(tokens) else None


def running_total(row: Row) -> tuple[Tokens, Tokens] | None:
    """The thread's total and its latest call. These rows repeat: only a changed total is a new call."""
    payload = _payload(row, "event_msg")
    if payload.get("type") != "token_count" or not (info := table(payload.get("info"))):
        return None
    return tokens_in(info.get("total_token_usage")), tokens_in(info.get("last_token_usage"))


def is_from_model(row: Row) -> bool:
    payload = _payload(row, "response_item")
    return payload.get("role") == "assistant" or payload.get("type") in (*CALLS, "reasoning")


def _command_text(command: object) -> str:
    if not isinstance(command, list):
        return string(command)
    words = [string(word) for word in command]
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else " ".join(words)


def patched_files(patch: str) -> list[str]:
    marks = ("*** Update File: ", "*** Add File: ", "*** Delete File: ")
    return [line.partition(": ")[2] for line in patch.splitlines() if line.startswith(marks)]


def tool_calls(row: Row) -> list[ToolCall]:
    """A free-text tool's text is under `input`. What a script ran is known only from the `item` rows after it."""
    payload = _payload(row, "response_item")
    if payload.get("type") not in CALLS:
        return []
    name = string(payload.get("name")) or "local_shell"
    if namespace := string(payload.get("namespace")):
        name = f"{namespace.removesuffix('__')}__{name}" if namespace.startswith("mcp__") else name
    given: Row
    if "arguments" in payload:
        given = table(payload["arguments"]) or parse_text(string(payload["arguments"])) or {}
    else:
        given = table(payload.get("action")) or {"input": string(payload.get("input"))}
    kind: Kind
    if name in _SHELL_TOOLS:
        kind, target = "shell", _command_text(given.get("cmd") or given.get("command"))
    elif name == "apply_patch":
        kind, target = "edit", " ".join(patched_files(string(given.get("input"))))
    elif name in ("spawn_agent", "wait_agent"):
        kind, target = "agent", string(given.get("task_name"))
    else:
        kind, target = "mcp" if name.startswith("mcp__") else "other", string(given.get("input"))
    return [ToolCall(string(payload.get("call_id")), name, given, kind, target)]


def tool_outputs(row: Row) -> list[ToolOutput]:
    payload = _payload(row, "response_item")
    if not string(payload.get("type")).endswith("_call_output"):
        return []
    output = payload.get("output")
    blocks = [string(block.get("text")) for block in tables(output)] or [string(output)]
    seen = "".join(blocks)
    head, found, rest = blocks[0].partition("Output:\n")
    if found and head.startswith(("Chunk ID: ", "Exit code: ", "Wall time", "Script ")):
        blocks[0] = rest
    else:
        head = ""
    statuses = [exit_after("Process exited with code " if "Process exited" in head else "Exit code: ", head)]
    for index, block in enumerate(blocks):
        # A script prints a command's result as JSON, and so did the `shell` tool.
        result = parse_text(block) if block.startswith(('{"chunk_id"', '{"output"')) else None
        if result and "output" in result:
            blocks[index] = string(result["output"])
            statuses.append(whole(table(result.get("metadata") or result).get("exit_code")))
    status = max((each for each in statuses if each is not None), key=abs, default=None)
    failed = bool(status) or head.startswith(("Script failed", "Script error"))
    cut = " truncated…" in seen or "Warning: truncated output" in seen[:300]
    name, bare = string(payload.get("call_id")), "".join(blocks)
    return [ToolOutput(name, seen, bare, status, failed=failed, cut=cut, unsized=unsized_in(output))]


def added(row: Row, is_opening: bool = False) -> list[Added]:
    """What a message that is not the model's puts into the context. A context opens with the client's instructions."""
    payload = _payload(row, "response_item")
    if payload.get("type") == "tool_search_output":
        return [Added("setup", repr(payload.get("tools")))]
    if payload.get("type") not in ("message", "agent_message") or payload.get("role") == "assistant":
        return []
    kinds = table(payload.get("internal_chat_message_metadata_passthrough")).get("content_item_kinds")
    found = []
    for place, block in enumerate(tables(payload.get("content"))):
        kind = string(kinds[place]) if isinstance(kinds, list) and place < len(kinds) else ""
        text = string(block.get("text"))
        origin: Origin = "setup" if is_opening else "attachment"
        if kind.startswith("hooks."):
            origin = "hook"
        elif payload["type"] == "agent_message":
            origin = "model"
        elif kind.startswith("user.") or (payload.get("role") == "user" and not text.startswith(_CLIENTS_OWN)):
            origin = "user"
        found.append(Added(origin, text, "context", unsized_in([block])))
    return found


def item(row: Row) -> Row:
    """What has just ended, by its `type`: a `CommandExecution`, `FileChange`, `UserMessage` and so on."""
    payload = _payload(row, "event_msg")
    return table(payload.get("item")) if payload.get("type") == "item_completed" else {}


def command(row: Row) -> Command | None:
    ended = item(row)
    return Command(ended) if ended.get("type") == "CommandExecution" else None


def prompt(row: Row) -> str:
    """What the user typed, if this row is that. `response_item` rows mix it with the client's own messages."""
    payload, ended = _payload(row, "event_msg"), item(row)
    if ended.get("type") == "UserMessage":
        return "\n".join(string(block.get("text")) for block in tables(ended.get("content"))).strip()
    return string(payload.get("message")).strip() if payload.get("type") == "user_message" else ""


def compaction(row: Row) -> Row | None:
    return table(row.get("payload")) if row.get("type") == "compacted" else None

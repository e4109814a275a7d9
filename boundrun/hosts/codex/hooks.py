"""Codex's hook payloads. Commands reach boundrun through the shell, so a tool's event only serves the guard."""

import os

from boundrun.hosts.codex import HOST
from boundrun.hosts.common_events import TURNS, turn_in
from boundrun.hosts.events import Event, Proposed
from boundrun.hosts.payload import Payload


def is_its(payload: Payload) -> bool:
    return bool(payload.get("turn_id")) or os.path.basename(str(payload.get("transcript_path"))).startswith("rollout-")


def event_in(payload: Payload) -> Event | None:
    if payload.get("hook_event_name") == "PreToolUse" and payload.get("tool_name") == "Bash":
        rules = HOST.module("permissions")
        # The client takes a hook's `ask` for an error, and runs the command.
        return Proposed(
            payload.text("tool_input.command"), lambda: rules.permissions_in(payload.text("cwd")), payload.deny
        )
    if payload.get("hook_event_name") not in TURNS:
        return None
    # A subagent's `session_id` is its parent's.
    return turn_in(payload, payload.text("agent_id" if payload.get("agent_id") else "session_id"))

"""How a summary can take a result's place in Gemini CLI. Either way discards the result first, so it must not fail.

The usual way has `read_file` read it. The other gives it to the model as the call's error, which fits only a failure.
"""

import os
import re
from collections.abc import Iterator

from boundrun.base.files import is_within, matching, text_or_empty, with_tilde
from boundrun.hosts.client import Client
from boundrun.hosts.gemini import HOST
from boundrun.hosts.gemini.config import layers_of
from boundrun.hosts.gemini.permissions import READ_TOOL, SHELL_TOOL, policies_of
from boundrun.hosts.layers import json_layer, strongest
from boundrun.hosts.permissions import Decision
from boundrun.hosts.rows import string, tables

_NAMES = {READ_TOOL, "ReadFileTool"}
_OUR_HOOK = re.compile(r"/boundrun/[\w-]+/hook\b|\bboundrun hook\b")


class WaysIn:
    """For a summary at `path`. Each of `no_file` and `no_error` says what closes that way, if anything does."""

    def __init__(self, client: Client, path: str, has_subagents: bool = False) -> None:
        self._client, self._layers = client, layers_of(client)
        self._extensions = [*map(json_layer, matching(HOST.folder("extensions"), "*/gemini-extension.json"))]
        # What another hook adds to the result is lost with it, unless that hook also runs after `read_file`.
        theirs = list(self._other_hooks("AfterTool", SHELL_TOOL))
        lost = [hook for hook in theirs if not _matches(hook[1], READ_TOOL)]
        added = "{} has another AfterTool hook, whose additions would be lost"
        self.no_error = added.format(theirs[0][0]) if theirs else None
        self.no_file = added.format(lost[0][0]) if lost else next(self._doubts(path, has_subagents), None)

    def _doubts(self, path: str, has_subagents: bool) -> Iterator[str]:
        core = strongest(self._layers, "tools", "core")
        if isinstance(core, list) and _NAMES.isdisjoint(str(entry).partition("(")[0] for entry in core):
            yield f"`tools.core` lacks {READ_TOOL}"
        for layer in (*self._layers, *self._extensions):
            if not _NAMES.isdisjoint([*layer.texts("tools", "exclude"), *layer.texts("excludeTools")]):
                yield f"{with_tilde(layer.origin)} excludes {READ_TOOL}"
        for policy in policies_of(self._client):
            if policy.is_about(READ_TOOL) and policy.matches({"file_path": path}):
                if policy.decision is not Decision.ALLOW:
                    yield f"{with_tilde(policy.origin)} restricts {READ_TOOL}"
                elif policy.is_certain:
                    break
        for origin, _ in self._other_hooks("BeforeTool", READ_TOOL):
            yield f"{origin} has a hook that may refuse {READ_TOOL}"
        if is_within(path, self._client.folder) and self._has_ignore_patterns():
            yield f"the project holds the client's own folder, which its ignore patterns may hide from {READ_TOOL}"
        homes = [HOST.folder(), os.path.join(self._client.folder, ".gemini"), *self._extension_folders()]
        for agent in (file for home in homes for file in matching(home, "agents/*.md") if has_subagents):
            tools = re.search(r"(?m)^tools:.*(?:\n(?:[ \t]|-(?!--)).*)*", text_or_empty(agent))
            if tools and SHELL_TOOL in tools[0] and READ_TOOL not in tools[0]:
                yield f"the subagent in {with_tilde(agent)} lacks {READ_TOOL}"

    def _has_ignore_patterns(self) -> bool:
        places = (os.path.join(self._client.project, ".git"), os.path.join(self._client.folder, ".geminiignore"))
        is_custom = strongest(self._layers, "context", "fileFiltering", "customIgnoreFilePaths")
        return bool(is_custom) or any(map(os.path.exists, places))

    def _extension_folders(self) -> list[str]:
        return [os.path.dirname(layer.origin) for layer in self._extensions]

    def _other_hooks(self, event: str, tool: str) -> Iterator[tuple[str, str]]:
        """The file and the matcher of each."""
        brought = [json_layer(os.path.join(folder, "hooks", "hooks.json")) for folder in self._extension_folders()]
        for layer in (*self._layers, *brought):
            for group in tables(layer.get("hooks", event)):
                commands = [string(hook.get("command")) for hook in tables(group.get("hooks"))]
                if _matches(matcher := string(group.get("matcher")), tool) and not all(map(_OUR_HOOK.search, commands)):
                    yield with_tilde(layer.origin), matcher


def _matches(matcher: str, tool: str) -> bool:
    try:
        return matcher.strip() == "*" or bool(re.search(matcher.strip(), tool))
    except re.error:
        return False

"""Claude Code's rules for shell commands. Those of all layers count together: deny, then ask, then allow."""

import os
import re
from glob import escape

from boundrun.hosts.claude_code import HOST
from boundrun.hosts.claude_code.config import administered_layers, layers_of
from boundrun.hosts.client import Client, client_of
from boundrun.hosts.layers import Layer, strongest
from boundrun.hosts.permissions import Decision, Matcher, Permission, by_glob

_LISTS = {"deny": Decision.DENY, "ask": Decision.ASK, "allow": Decision.ALLOW}
_IN_A_FLAG = re.compile(r"[^\s,(]+(?:\((?:\\.|[^\\)])*+\)?)?")
# The client holds these to its rules for reading files too.
_READERS = ("cat", "head", "tail", "sed", "grep", "rg", "awk", "cut", "sort", "uniq", "wc", "nl", "diff", "jq", "od")


def permissions_in(folder: str) -> list[Permission]:
    found = client_of(HOST, folder)
    client = Client(os.environ.get("CLAUDE_PROJECT_DIR") or found.folder, found.arguments, folder)
    layers = administered_layers()
    if strongest(layers, "allowManagedPermissionRulesOnly") is not True:
        layers = layers_of(client)
    flagged = client.option("--disallowedTools", "--disallowed-tools", takes_many=True)
    layers.append(Layer("--disallowedTools", {"permissions": {"deny": _IN_A_FLAG.findall(" ".join(flagged))}}))
    return [
        Permission(decision, rule, layer.origin, matches)
        for name, decision in _LISTS.items()
        for layer in layers
        for rule in layer.texts("permissions", name)
        if (matches := _matcher(rule.strip(), decision, layer.origin, client))
    ]


def _matcher(rule: str, decision: Decision, origin: str, client: Client) -> Matcher | None:
    tool, _, content = rule.removesuffix(")").partition("(")
    content = re.sub(r"\\([()])", r"\1", content)
    if tool == "Bash":
        pattern = re.sub(r":\*$", " *", content.strip() or "*")
        return by_glob("*".join(escape(part.replace(r"\*", "*")) for part in re.split(r"(?<!\\)\*", pattern)))
    if tool != "Read" or not content or decision is Decision.ALLOW:
        return None
    covered = _paths(content, origin, client)

    def reads(words: list[str]) -> bool:
        named = (os.path.join(client.called_in, os.path.expanduser(word)) for word in words[1:])
        paths = (form(path) for path in named if os.path.exists(path) for form in (os.path.abspath, os.path.realpath))
        is_reader = words[0] in _READERS or words[:2] in (["boundrun", "read"], ["boundrun", "summarize"])
        return is_reader and any(covered.fullmatch(_as_in_rules(path)) for path in paths)

    return reads


def _paths(pattern: str, origin: str, client: Client) -> re.Pattern[str]:
    """A pattern as in .gitignore. `//` starts at the root, and `/` where the settings belong."""
    starts = {
        "//": "/",
        "~/": os.path.expanduser("~"),
        "/": HOST.folder() if origin == HOST.folder("settings.json") else client.folder,
        "./": client.folder,
        "": client.folder,
    }
    start = next(filter(pattern.startswith, starts))
    rest = pattern.removeprefix(start).removesuffix("/**").rstrip("/")
    at_any_depth = start in ("./", "") and "/" not in rest
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"(\*\*/?|[*?])", "**/" * at_any_depth + rest)
    body = "".join(wildcards.get(part) or re.escape(part) for part in parts)
    return re.compile(f"{re.escape(_as_in_rules(starts[start]).rstrip('/'))}/{body}(?:/.*)?", re.DOTALL)


def _as_in_rules(path: str) -> str:
    """On Windows, C:\\Users is /c/Users to them."""
    drive, rest = os.path.splitdrive(path)
    return (f"/{drive[0].lower()}{rest}" if drive.endswith(":") else path).replace(os.sep, "/")

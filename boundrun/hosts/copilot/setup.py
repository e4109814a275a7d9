"""Copilot CLI's set-up: a hook after each shell command, and an extension that names the start-up file for pipes."""

import os
from collections.abc import Iterator

from boundrun.base.files import with_tilde
from boundrun.hosts.copilot import HOST, sandbox
from boundrun.hosts.layers import Layer, json_layer, strongest
from boundrun.hosts.parts import Finding, Hooks, OldInstructions, Part, Plugin, Rule, Setup, Switches
from boundrun.hosts.rows import table, tables

EVENTS = {"PostToolUse": "bash|read_bash", "PreCompact": None}
_PROJECT_FILE = ".github/copilot/settings.local.json"
_EXTENSION = "extensions/boundrun/extension.mjs"
_INSTRUCTIONS = "copilot-instructions.md"
_FLAG, _MODE = ("enabledFeatureFlags", "EXTENSIONS"), ("extensions", "mode")
_CHOICES = [("experimental",), _FLAG]
_SWITCHED = (
    "Pipes are watched by an extension, so Copilot CLI's experimental support for extensions is turned on. "
    "It then also loads those of a project that you trust, and gives the model three more tools (2.8 KB)."
)


def setup(project: str, is_project: bool) -> Setup:
    users, local = HOST.folder("settings.json"), os.path.join(project, _PROJECT_FILE)
    folder = os.path.join(project, ".github") if is_project else HOST.folder()
    parts: list[Part] = [
        Hooks(local if is_project else HOST.folder("hooks", "boundrun.json"), EVENTS, ("PreToolUse", "bash")),
        Plugin(os.path.join(folder, _EXTENSION), __package__, ["extension.js"]),
        # Copilot in an editor reads a project's, and has no other route.
        OldInstructions(os.path.join(folder, _INSTRUCTIONS), is_still_read=is_project),
    ]
    if is_project:
        cautions = ["Trust this folder in Copilot CLI, which otherwise ignores the project's hooks and extensions."]
    else:
        # The mode spares the model the tools for writing extensions. A project's settings can turn on neither.
        parts.append(Switches(users, {_FLAG: True, _MODE: "load_only"}, _CHOICES, _SWITCHED))
        cautions = []
    layer = json_layer(users)
    has_chosen = any(layer.get(*keys) is not None for keys in _CHOICES)
    for finding in (*_without_extension(layer, will_be_on=not (is_project or has_chosen)), *sandbox.hindrances(layer)):
        cautions.append(f"{finding.message[0].upper()}{finding.message[1:]}: {finding.remedy}.")
    cautions.append("Copilot in an editor takes instructions only: `boundrun init agents --project`.")
    files = [local, os.path.join(os.path.dirname(local), "settings.json"), users]
    return Setup(
        "PostToolUse hook",
        _PROJECT_FILE,
        parts,
        cautions,
        _allow_rules,
        lambda: _hindrances(files),
        instruction_files=(_INSTRUCTIONS, f".github/{_INSTRUCTIONS}"),
    )


def _hindrances(files: list[str]) -> Iterator[Finding]:
    layers = [*map(json_layer, files)]
    if strongest(layers, "disableAllHooks") is True:
        origin = next(layer.origin for layer in layers if layer.get("disableAllHooks"))
        yield Finding("problem", f"{with_tilde(origin)} turns hooks off", "take `disableAllHooks` out")
    yield from _without_extension(layers[-1])
    yield from sandbox.hindrances(layers[-1])


def _without_extension(users: Layer, will_be_on: bool = False) -> Iterator[Finding]:
    is_on = users.get("experimental") if users.get(*_FLAG) is None else users.get(*_FLAG)
    if not (is_on or will_be_on):
        remedy = f"set `{'.'.join(_FLAG)}` to true"
    elif users.get(*_MODE) == "disabled":
        remedy = f"set `{'.'.join(_MODE)}` to `load_only`"
    elif any(name.rpartition(":")[2] == "boundrun" for name in users.texts("extensions", "disabledExtensions")):
        remedy = "take boundrun out of `extensions.disabledExtensions`"
    else:
        return
    message = "pipes are not watched, since Copilot CLI does not load boundrun's extension"
    yield Finding("note", message, f"{remedy} in {with_tilde(users.origin)}")


def _allow_rules() -> Iterator[Rule]:
    """The approvals that the user has given for good, each for one folder. None can be for `boundrun show` alone."""
    saved = json_layer(HOST.folder("permissions-config.json"))
    for location in table(saved.get("locations")).values():
        for approval in tables(table(location).get("tool_approvals")):
            for name in Layer(saved.origin, approval).texts("commandIdentifiers"):
                yield Rule(saved.origin, name, f"{name.removesuffix(':*')} *", "")

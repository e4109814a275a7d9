"""Our entries in the `hooks` setting, which has one shape in several hosts."""

from collections.abc import Iterator, Sequence

from boundrun.base import jsonc
from boundrun.setup.scope import names_launcher

Entry = tuple[str, str | None, str]  # an event, its matcher if it has one, and the command


def add(text: str, wanted: Sequence[Entry]) -> str:
    """An entry that is right stays where it is, with whatever the user added to it, such as a timeout."""
    while stale := [keys for keys, entry in _ours(text) if entry not in wanted]:
        text = _delete(text, stale[0])
    present = [entry for _, entry in _ours(text)]
    for event, matcher, command in wanted:
        if (event, matcher, command) not in present:
            group = {"matcher": matcher} if matcher else {}
            text = jsonc.append(text, ("hooks", event), {**group, "hooks": [{"type": "command", "command": command}]})
    return text


def strip(text: str) -> str:
    while found := next(_ours(text), None):
        text = _delete(text, found[0])
    return text


def _delete(text: str, keys: jsonc.Keys) -> str:
    is_alone = len(jsonc.get(text, keys[:-1])) == 1
    return jsonc.delete(text, keys[:-2] if is_alone else keys)


def _ours(text: str) -> Iterator[tuple[jsonc.Keys, tuple[str, object, object]]]:
    table = jsonc.load(text).get("hooks")
    for event, groups in table.items() if isinstance(table, dict) else ():
        for group_index, group in enumerate(groups if isinstance(groups, list) else ()):
            hooks = group.get("hooks") if isinstance(group, dict) else None
            for index, hook in enumerate(hooks if isinstance(hooks, list) else ()):
                if isinstance(hook, dict) and names_launcher(hook.get("command"), "hook"):
                    yield ("hooks", event, group_index, "hooks", index), (event, group.get("matcher"), hook["command"])

"""opencode's rules. The plugin has the client put them together, from all layers, for the agent that made the call."""

from fnmatch import fnmatchcase

from boundrun.hosts.permissions import Decision, Permission, by_glob
from boundrun.hosts.rows import tables


def permissions_in(rules: object) -> list[Permission]:
    """The last that matches decides."""
    found = []
    for rule in reversed(tables(rules)):
        is_version_2 = "effect" in rule
        keys = ("action", "resource", "effect") if is_version_2 else ("permission", "pattern", "action")
        tool, pattern, decision = (str(rule.get(key)) for key in keys)
        if fnmatchcase("shell" if is_version_2 else "bash", tool):
            matches = by_glob(pattern.replace("[", "[[]"))
            found.append(Permission(Decision[decision.upper()], pattern, "the settings", matches))
    return found

"""Groups the blocks that say the same."""

from __future__ import annotations

import re
from collections import Counter

from boundrun.summary.findings import Finding

_PATH = re.compile(r"(?<![\w'\"‘`./\\@~-])[\w.@~-]*(?:[/\\][\w.@~-]+)+(?::\d+)*")
_PLACE = re.compile(r"(?<![\w.-])[\w.-]+\.\w{1,5}(?::\d+)+")
_NUMBER = re.compile(r"\b(?:0x[0-9a-fA-F]+|(?=[a-f]*\d)[0-9a-f]{6,})\b|-?\d+(?:[.,:]\d+)*")
_QUOTED = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|`[^`]*[`']|‘[^‘’]*’|(?:\[[^\[\]]*+){1,8}\]|(?:\{[^{}]*+){1,8}\}""")
# More wordings of one kind than this are one cause with many instances.
_WORDINGS = 6
_WORDINGS_OF_A_RULE = 3


class Cause:
    def __init__(self, members: list[Finding], wordings: list[str]) -> None:
        self.members = members
        self.wordings = wordings
        self.first = members[0]
        self.severity = members[0].severity
        self.count = sum(member.count for member in members)
        self.weight = 1.0  # less for what lies outside the step that failed

    def variants(self, texts: list[str], every_place: bool) -> list[Finding]:
        """The other members that add something: rare wordings first, then other values at other places."""
        frequency = Counter(self.wordings)
        by_wording = dict(zip(reversed(self.wordings), reversed(self.members), strict=True))
        rare = sorted(by_wording, key=lambda wording: (frequency[wording], by_wording[wording].heading))
        chosen = [by_wording[wording] for wording in rare if by_wording[wording] is not self.first]
        chosen.sort(key=lambda member: not member.is_new)
        places, said = {(self.first.file, self.first.line)}, set()
        for member in self.members:
            place = (member.file, member.line)
            values = "\n".join([texts[index] for index in member.indexes[:8] if index != member.heading])
            elsewhere, other_values = place not in places, values not in said
            adds = (
                (elsewhere or (other_values and len(self.members) == 2)) if every_place else elsewhere and other_values
            )
            if member is not self.first and adds and (member.name or every_place):
                chosen.append(member)
            places.add(place)
            said.add(values)
        return list(dict.fromkeys(chosen))


def statement(finding: Finding, texts: list[str]) -> str:
    """What the block says went wrong, word for word."""
    others = [texts[index].strip() for index in finding.headlines if index != finding.heading]
    if not (finding.message or others or finding.name):
        return texts[finding.heading].strip()
    return "\n".join([finding.message, *others[:1], *others[1:][-1:]]).strip()


def ends_in_its_complaint(finding: Finding, texts: list[str]) -> bool:
    """Of messages that each have their own place, the last is the complaint and the others led up to it."""
    return len(finding.headlines) > 1 and bool(
        finding.handler.test(finding.rule.location)(texts[finding.headlines[-1]])
    )


def generalised(text: str) -> str:
    """The text without places and incidental numbers."""
    if "/" in text or "\\" in text:
        text = _PATH.sub("/", text)
    if ":" in text:
        text = _PLACE.sub("/", text)
    return " ".join(_NUMBER.sub("0", text).split())


def _wording(finding: Finding, texts: list[str]) -> str:
    text = statement(finding, texts)
    if finding.rule.mention and text.endswith("..."):  # cut by the tool, at a place that depends on the name
        return text.split()[0].rstrip(".:")[:8]
    return generalised(text.replace(finding.name, "") if len(finding.name) > 3 else text)


def group(findings: list[Finding], texts: list[str]) -> list[Cause]:
    """The causes, in the order of their first appearance."""
    families: dict[tuple[str, str, str], list[tuple[str, Finding]]] = {}
    for finding in findings:
        wording = _wording(finding, texts)
        kind = finding.code or finding.family.decode() or _QUOTED.sub("''", wording)
        if finding.severity == "content" and not finding.code:
            kind = str(finding.heading)
        families.setdefault((finding.handler.name, finding.severity, kind), []).append((wording, finding))
    causes = []
    for family in families.values():
        by_wording: dict[str, list[Finding]] = {}
        for wording, finding in family:
            by_wording.setdefault(wording, []).append(finding)
        first = family[0][1]
        if first.severity == "error" and len(by_wording) <= (_WORDINGS_OF_A_RULE if first.code else _WORDINGS):
            causes += [Cause(members, [wording] * len(members)) for wording, members in by_wording.items()]
        else:
            causes.append(Cause([finding for _, finding in family], [wording for wording, _ in family]))
    return sorted(causes, key=lambda cause: cause.first.heading)

"""Groups the blocks that say the same."""

from boundrun.summary.find.blocks import Finding
from boundrun.summary.incidental import FORM_COUNTS, VALUES_COUNT, WORDS_COUNT, deeper, masked

# With more wordings than this, blocks of one form are one cause with many instances.
_WORDINGS, _WORDINGS_OF_A_RULE = 6, 3
_COMPARED_VALUES = 6  # lines
_SHORTEST_NAME = 4  # a shorter one stands in other words by chance


class Cause:
    def __init__(self, members: list[Finding], wordings: dict[Finding, tuple[str, str]]) -> None:
        self.members, self.first, self.severity = members, members[0], members[0].severity
        self.wordings = [wordings[member] for member in members]  # each with its values, and without numbers
        self.count = sum(member.count for member in members)


def statement(finding: Finding, texts: list[str]) -> str:
    """What the block says went wrong, word for word."""
    others = [texts[index].strip() for index in finding.headlines if index != finding.heading]
    if not (finding.message or others or finding.name):
        return texts[finding.heading].strip()
    return "\n".join([finding.message, *others[:1], *others[1:][-1:]]).strip()


def headline_of(finding: Finding, texts: list[str]) -> str:
    """The one line that says most. Of messages that each have their own place, the others led up to the last."""
    if not finding.headlines:
        return (finding.name and statement(finding, texts).split("\n")[0]) or texts[finding.heading].strip()
    last = texts[finding.headlines[-1]]
    is_last = finding.rule.innermost_last or finding.handler.test(finding.rule.location)(last)
    return (last if is_last else texts[finding.headlines[0]]).strip()


def group(findings: list[Finding], texts: list[str]) -> list[Cause]:
    """The causes, in the order of their first appearance."""
    forms: dict[tuple[str, str, str], list[Finding]] = {}
    wordings: dict[Finding, tuple[str, str]] = {}
    known: dict[tuple[str, str], tuple[str, str, str]] = {}
    for finding in findings:
        if (said := _said(finding, texts)) not in known:
            complaint = masked(said[0])
            words = deeper(complaint, VALUES_COUNT, WORDS_COUNT)
            known[said] = complaint + masked(said[1]), words, deeper(words, WORDS_COUNT, FORM_COUNTS)
        wordings[finding], form = known[said][:2], known[said][2]
        form = (
            finding.code or finding.family.decode() or (str(finding.heading) if finding.severity == "content" else form)
        )
        forms.setdefault((finding.handler.name, finding.severity, form), []).append(finding)
    causes = [Cause(members, wordings) for alike in forms.values() for members in _parted(alike, wordings)]
    return sorted(causes, key=lambda cause: cause.first.heading)


def _said(finding: Finding, texts: list[str]) -> tuple[str, str]:
    """The complaint without the test's name, and the values."""
    if finding.severity == "content":
        return "", ""
    text = statement(finding, texts)
    if finding.rule.mention and text.endswith("..."):  # cut by the tool, at a place that depends on the name
        text = text.split()[0].rstrip(".:")[: 2 * _SHORTEST_NAME]
    values = "\n".join([texts[index] for index in finding.values[:_COMPARED_VALUES]])
    name = finding.name if len(finding.name) >= _SHORTEST_NAME else "\0"
    return text.replace(name, ""), values.replace(name, "")


def _parted(alike: list[Finding], wordings: dict[Finding, tuple[str, str]], depth: int = 1) -> list[list[Finding]]:
    """By their words, and then by their values, for as long as that gives few groups."""
    groups: dict[str, list[Finding]] = {}
    for finding in alike:
        groups.setdefault(wordings[finding][depth], []).append(finding)
    first = alike[0]
    if first.severity != "error" or len(groups) > (_WORDINGS_OF_A_RULE if first.code else _WORDINGS):
        return [alike]
    has_values = depth and first.name
    return [
        part for members in groups.values() for part in (_parted(members, wordings, 0) if has_values else [members])
    ]

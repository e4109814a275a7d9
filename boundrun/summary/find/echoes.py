"""Tools name a failure in several places. It is still one failure."""

import re

from boundrun.summary.find.blocks import Finding

_SEPARATORS = re.compile(r"::| › | > |[\s.#/]+")


def without_mentions(findings: list[Finding]) -> list[Finding]:
    """One handler's findings, less the mentions of failures that it has found in a fuller form."""
    if not any(finding.rule.mention for finding in findings):
        return findings
    kept = [finding for finding in findings if not finding.rule.mention]
    for rule in (rule for rule in findings[0].handler.blocks if rule.mention):
        by_name: dict[tuple[str, ...], list[Finding]] = {}
        by_ending: dict[tuple[str, ...], list[Finding]] = {}
        for finding in kept:
            words = _words(finding.name)
            by_name.setdefault((finding.suite, *words), []).append(finding)
            without_parameters = _words(finding.name.partition("[")[0].partition("(")[0])
            for ending in {without_parameters, *(words[start:] for start in range(1, len(words)))} - {()}:
                by_ending.setdefault((finding.suite, *ending), []).append(finding)
        for mention in (finding for finding in findings if finding.rule is rule):
            suite, words = mention.suite, _words(mention.name)
            options = (by_name.get((suite, *words[start:])) for start in range(len(words)))
            fuller = next(filter(None, options), None) or by_ending.get((suite, *words))
            if not fuller:
                kept.append(mention)
                by_name[suite, *words] = [mention]
                continue
            finding = fuller.pop(0) if len(fuller) > 1 else fuller[0]
            finding.name = max(finding.name, mention.name, key=len)
            finding.home = finding.home or finding.file or mention.file
    return sorted(kept, key=lambda finding: finding.heading)


def without_repeats(findings: list[Finding], texts: list[str]) -> list[Finding]:
    """As in a closing section, or on a retry."""
    distinct: dict[object, Finding] = {}
    for finding in findings:
        identified = finding.severity == "error" and (
            finding.name or (finding.line and finding.handler.kind == "build")
        )
        words = [texts[index] for index in (finding.heading, *finding.headlines)]
        key = (finding.suite, finding.name, finding.file, finding.line, *words)
        distinct.setdefault(key if identified else finding, finding)
    return list(distinct.values())


def _words(name: str) -> tuple[str, ...]:
    return tuple(filter(None, _SEPARATORS.split(name)))

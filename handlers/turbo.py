"""Turborepo."""

from boundrun.summary.rules import Handler, any_of

_TASK = r"[\w@./-]+(?::[\w.-]+)+"
_TOTALS = r" ?Tasks: +\d+ successful, \d+ total"

HANDLER = Handler(
    "turbo",
    "runner",
    signature=any_of(_TOTALS, r" *• Packages in scope: ", _TASK + r": cache (?:hit|miss|bypass)\b"),
    # A task's name starts with a letter, which tells a label from `file:line:`.
    label=r"(?P<stream>(?:@[\w.-]+/[\w.-]+|[A-Za-z][\w-]*|//)(?::[A-Za-z][\w-]*)+):(?: |$)",
    totals=any_of(_TOTALS, r"Cached: +\d+ cached, |Failed: +[^\s#]+#"),
    noise=any_of(
        r" *• (?:turbo \d|Packages in scope|Running |Remote caching)|turbo \d+\.\d+\.\d+$",
        r"cache (?:hit|miss|bypass)\b|  Time: +\d| WARNING  No locally installed `turbo`",
        r" ?ERROR +run failed: command +exited",
    ),
    failed=r"(?:[^\s#]+#\S+ +)?(?:ERROR:? +)?command (?:finished with error: command )?\([^)]*\) .* exited \(\d+\)$",
)

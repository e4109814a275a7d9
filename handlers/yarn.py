"""Yarn, classic and modern: install, and scripts, also across workspaces."""

from boundrun.summary.rules import Block, Handler, any_of

_BANNER = r"yarn [a-z-]+ v\d+\.\d+\.\d"
_MODERN = r"➤ YN\d{4}: "

HANDLER = Handler(
    "yarn",
    "runner",
    signature=any_of(_BANNER, _MODERN, r"info Visit https://yarnpkg", r"\[\d/\d\] Resolving packages"),
    label=r"(?:➤ YN0000: )?(?P<stream>\[@[\w.-]+/[\w.-]+\]):(?: |$)",
    totals=r"success (?:Saved |Already up-to-date|Uninstalled)|➤ YN0000: (?:· )?(?:Done|Failed) (?:with \w+ )?in ",
    keep=r"Done in [\d.]+s\.$|Directory: (?:/|\w:)",
    noise=any_of(
        _BANNER,
        r"\[\d/\d\] (?:\S+ +)?(?:Validating|Resolving|Fetching|Linking|Building|Rebuilding) ",
        r"info (?:Visit https://yarnpkg|No lockfile found|\S+ The (?:platform|CPU)|\S+ is an optional dependency)",
        r"warning (?:\S*package\.json|[\w@./-]+): No license field",
        r"➤ YN0000: (?:[┌└]|· Yarn)|➤ YN00(?:07|13|85): ",
    ),
    step=r"\$ \S",
    failed=r"error (?:\S+: )?Command failed(?: with (?:exit code|signal) \S+)?\.?$",
    blocks=[
        Block(
            r"error (?P<message>(?:Couldn't find |An unexpected error occurred|Your lockfile needs"
            r"|Command \"[^\"]+\" not found|\S+ The engine |Found incompatible module"
            r"|\S+ Integrity check failed|Received malformed).*)"
        ),
        Block(r"➤ (?P<rule>YN00(?:01|09|16|18|27|28|33|35|41|71|80|82)): (?:│ )?(?P<message>[^\s+@-].*|@\w.*)"),
        Block(r"➤ (?P<rule>YN00(?:02|60|61|86)): (?:│ )?(?P<message>.*)", severity="warning"),
        Block(r"warning \"[^\"]+\" has (?:unmet|incorrect) (?P<rule>peer dependency) (?P<name>.*)", severity="warning"),
    ],
)

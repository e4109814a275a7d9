"""webpack and Rspack, with ts-loader."""

from boundrun.handlers._javascript import ERROR
from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = r"(?:\S+ \()?(?:webpack|Rspack) (?:[\d.]+\)? )?compiled (?:successfully|with \d)"
_KIND = r"(?P<severity>ERROR|WARNING)(?:\[\w+\])? in "
_SIZE = r"[\d.]+ (?:bytes|[kKM]i?B)\b"
_BODY = any_of(
    r"\s|> *\d+ \||\||\d+:\d+|Module |You may need |File was p|This can impact|Assets:|Entrypoints:|You can limit",
    (
        r"For more info|TS\d+: |Did you mean|BREAKING CHANGE"
        r"|This is no longer|If you |Critical dependency|export '|\"export "
    ),
    ERROR,
)

HANDLER = Handler(
    "webpack",
    "build",
    signature=any_of(_TOTALS, r"Version: webpack \d|(?:ERROR|WARNING)(?:\[\w+\])? in \.{1,2}/|\[tsl\] ERROR in "),
    totals=_TOTALS,
    noise=any_of(
        (
            r" *(?:assets? |(?:runtime|orphan|cacheable|javascript|json"
            r"|css|built) modules |modules (?:by|with) |Entrypoint )(?:.* )?"
        )
        + _SIZE,
        r" *(?:\[[^\]]+\] )?\.{1,2}/\S+(?: \+ \d+ modules)? " + _SIZE,
        r" *\S+ +" + _SIZE + r"[^\[]*\[emitted\]",
        r" *\+ \d+ (?:hidden )?(?:modules?|assets?)$|Hash: \w+$|Version: webpack |Built at: |<s> \[webpack\.Progress\]",
        r"\d+ (?:errors?|warnings?) ha(?:s|ve) detailed information|Use 'stats\.errorDetails",
    ),
    blocks=[
        Block(
            r"\[tsl\] " + _KIND + r"(?P<file>.+)\((?P<line>\d+),\d+\)$",
            headline=r" +(?P<rule>TS\d+): (?P<message>.*)",
            minor=r" @ ",
        ),
        Block(r"(?:ERROR|WARNING) in \S+$", then=r"\.{1,2}/\S+(?: \d+:[\d:-]+)?$", severity="noise", body=r"(?!)"),
        Block(r"resolve '[^']+' in '", severity="noise"),
        Block(
            _KIND + r"(?P<file>[^\s:./]*[./][^\s:]*)(?:[ :](?P<line>\d+):[\d:-]+)?(?: \(.*\))?$",
            body=_BODY,
            headline=any_of(r"Module (?:not found|parse failed)|(?P<rule>TS\d+): ", ERROR),
            minor=r" @ |You may need |File was p",
        ),
        Block(_KIND + r"(?P<message>.+)", body=_BODY, minor=r" @ |This can impact|You can limit|For more info"),
    ],
)

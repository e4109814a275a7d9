"""Next.js builds, with webpack or Turbopack."""

from boundrun.handlers._javascript import CAUSE, ERROR
from boundrun.summary.rules import Block, Handler, any_of

_BANNER = r" *▲ Next\.js \d"
_PLACE = r"(?P<file>\.{1,2}/[^\s:]+)(?::(?P<line>\d+):\d+)?$"
_ROUTES = r"Route \((?:app|pages)\)"
_CODE = r"\s|> *\d+ \||\}$|https://nextjs\.org/"

HANDLER = Handler(
    "next",
    "build",
    signature=any_of(
        _BANNER, r"(?:info  ?-|- info)? *Creating an optimized production build", r"Error occurred prerendering page"
    ),
    totals=r"[○●ƒλ] +\((?:Static|SSG|Dynamic|Server)\) ",
    keep=(
        r" ?✓ (?:Compiled successfully|Generating static pages)"
        r"|Failed to (?:compile|type check)\.$|Export encountered "
    ),
    noise=any_of(
        _BANNER,
        r"(?:info  ?-|- info)? *(?:Creating an optimized production build|Collecting (?:page data|build traces)"
        r"|Generating static pages|Finalizing page optimization|(?:Running|Finished) TypeScript|Linting and checking)",
        r" ?✓ Running next\.config|> Build error occurred$|Error: Turbopack build failed with \d",
    ),
    blocks=[
        Block(_ROUTES, severity="content", body=r"[┌├└│+] |  +[├└] "),
        Block(
            r"Error occurred prerendering page \"(?P<name>[^\"]+)\"",
            body=any_of(_CODE, ERROR),
            headline=any_of(ERROR, CAUSE),
        ),
        Block(
            r"(?P<line>\d+):\d+  (?P<severity>Error|Warning): (?P<message>\S+(?: \S+)*)(?:  (?P<rule>[\w@/-]+)$)?",
            under=_PLACE,
        ),
        Block(
            _PLACE,
            then=r"(?P<message>(?:Type error|Module not found|Module parse failed"
            r"|Error|Syntax ?[Ee]rror|Attempted import error):.*"
            r"|Parsing ecmascript .*|Ecmascript file had an error|Export \S+ doesn't exist.*)",
            body=_CODE,
            headline=r"\w[\w ]*: |Parsing |Ecmascript |Export ",
            minor=r"https://",
        ),
    ],
)

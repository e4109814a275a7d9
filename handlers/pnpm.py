"""pnpm: install, and scripts, also across a workspace."""

from boundrun.summary.rules import Block, Handler, any_of

_PROGRESS = r"Progress: resolved \d"
_SCOPE = r"Scope: (?:all )?\d+ (?:of \d+ )?(?:workspace )?projects"

HANDLER = Handler(
    "pnpm",
    "runner",
    signature=any_of(_PROGRESS, _SCOPE, r"\W{0,2}(?:ERR_PNPM_\w+|ELIFECYCLE)\W{2}", r"Done in \S+ using pnpm"),
    # A package's folder and a script's name. A folder at the top is known only by a usual script.
    label=any_of(
        r"(?P<stream>(?!(?:Error|error|at) )[\w@.-]+(?:/[\w@.+-]+)+ [a-z][\w.-]*(?::[\w.-]+)*):(?: |$)",
        r"(?P<stream2>[a-z.][\w.-]* (?:test|build|lint|typecheck|check|prepare|postinstall)(?::[\w.-]+)*):(?: |$)",
    ),
    totals=r"Packages: [+-]\d|Already up.to.date$|Summary: \d+ fails?, \d+ pass",
    keep=r"Done in \S+ using pnpm|[+-] [\w@./-]+ \d+\.\d+\.\d|\W*Ignored build scripts: ",
    noise=any_of(
        _PROGRESS, _SCOPE, r"[+-]{8,}$|Done$|Lockfile is up.to.date|Packages are (?:hard linked|copied|cloned)"
    ),
    failed=r"\W{0,2}(?:ERR_PNPM_RECURSIVE_(?:RUN_FIRST_|EXEC_FIRST_)?FAIL|ELIFECYCLE)\b",
    blocks=[
        Block(
            r"\W{0,2}(?P<rule>ERR_PNPM_(?!RECURSIVE_(?:RUN_FIRST_|EXEC_FIRST_)?FAIL)\w+)\W+(?P<message>.*)",
            body=r"[\s*├└│]|Note that|This error|The latest|Other releases|If you need|No authorization|\S+ is not in",
            detail=r"\s+- |The latest|This error happened|.*✕",
            minor=r"Note that|If you need",
        ),
        Block(r"\W{1,2}WARN\W+(?P<rule>deprecated) (?P<name>[^\s:]+)", severity="warning"),
    ],
)

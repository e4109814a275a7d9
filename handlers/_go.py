"""What Go's compiler and runtime print, under whichever command."""

from boundrun.summary.rules import Block, any_of

PLACE = r"(?P<file>(?:[A-Z]:)?[^\s:]+\.go):(?P<line>\d+)"
GOROUTINE = r"goroutine \d+ (?:gp=[^\[]*)?\["
TRACE = any_of(
    r"\s|\\t|\\n|\[signal |runtime[: ]|created by |panic: |PC=|\.\.\.|signal arrived ",
    r"[^\s(]+\(.*\)$",
    GOROUTINE,
)
LIBRARY = any_of(
    r".*/(?:pkg/mod|(?:go|golang|go-?[\d.]+|go[\d.]+\.\w+\.\w+|libexec|x64|arm64)/src/(?![\w-]+\.\w+/)\w+)/",
    r"\s*(?:\\t)?_testmain\.go",
)
RUNTIME = any_of(
    r"\s*(?:created by )?(?:runtime|testing|reflect|sync|internal|time)[./]",
    r"panic\(|runtime(?: stack:|: sp=)|goroutine \d",
)

# Tests. With -json a line keeps its escapes.
EVENT = r"=== (?:RUN|CONT|NAME|PAUSE) +"
VERDICT = r"\s*--- (?:(?P<failed>FAIL)|(?P<passed>PASS|SKIP)): (?P<name>\S+) \("
SAYS = r"\s+[\w.-]+\.go:\d+: (?!\\n)\S|\s+(?:\\t)?Error: "
WHERE = r"\s+(?P<file>[\w.-]+\.go):(?P<line>\d+):"
DETAIL = r"\s+--- FAIL: |\s+(?:\\t)?(?:Messages:|expected *:|actual *:)"
MINOR = r"\s+(?:Test: |Diff:|--- Expected|\+\+\+ Actual|@@ )"
BETWEEN_TESTS = any_of(EVENT, r"\s*--- (?:FAIL|PASS|SKIP): ")

RACE = Block(
    r"WARNING: (?P<message>DATA RACE)",
    last=r"={18}",
    detail=r"(?:Previous )?(?:[Aa]tomic )?(?:[Rr]ead|[Ww]rite) at ",
    minor=RUNTIME + r"|Goroutine \d",
)

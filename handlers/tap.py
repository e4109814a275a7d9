"""TAP, as node:test, node-tap, bats and Perl's prove print it."""

from boundrun.handlers._javascript import BELOW_THRESHOLD, COVERAGE, ERROR, NOWHERE
from boundrun.summary.rules import Block, Handler, any_of

_NOT_OK = r" *not ok\b(?!.*# (?i:todo|skip))(?: \d+)?(?: -)?(?: (?P<name>.+?))??(?: # time=\S+| in \d+ ?m?s(?:ec)?)?$"
_COUNTS = r"# (?:(?:tests|pass|fail) \d+$|(?:cancelled|skipped|todo) [1-9]\d*$|\{ total: \d)"
_PROVE = r"Files=\d+, Tests=\d+,|Result: (?:PASS|FAIL|NOTESTS)$"
_PERL_FAILURE = r" *#   Failed test\b"
_PLAN = r" +1\.\.\d+$"
_RESULT = r" *(?:(?:not )?ok |# Subtest)"
_YAML_END = r" +\.\.\.$"
_HEADLINE = any_of(r" +(?:error|message): (?![|>])| +Expected values ", r" +" + ERROR)
_MINOR = any_of(
    r" +(?:(?:duration_ms|type|failureType|operator|signal|location): |code: 'ERR_|(?:stack|error): [|>])",
    r" +(?:expected|actual):$|.*\bnode:\w| +async Promise",
)
_FAILED_WITH_ITS_TESTS = any_of(
    r" +(?:(?:duration_ms|type|location): |failureType: 'subtestsFailed|error: '\d+ subtests? failed|code: 'ERR_TEST)",
    _YAML_END,
)

HANDLER = Handler(
    "tap",
    "test",
    signature=any_of(r"TAP version \d+$|1\.\.\d+$|(?:not )?ok \d+ [^\s\d]", _PROVE, _PERL_FAILURE),
    totals=any_of(_COUNTS, _PROVE, r"\d+ tests?, \d+ failures?(?:, \d+ (?:skipped|not run))*$"),
    roll=r" *ok \d+(?: -)? (?P<name>.+?)(?: # .*| in \d+ ?m?s(?:ec)?)?$",
    keep=any_of(r"1\.\.\d+$|\S+ +\(Wstat: |  (?:Failed tests?|Parse errors): |# bats warning: ", BELOW_THRESHOLD),
    noise=any_of(
        r" *ok \d+(?: |$)|TAP version \d| *# Subtest\b| +1\.\.\d+$|\S+ \.+ (?:ok|skipped)\b| *not ok .*# (?i:todo)",
        r"# (?:suites \d+|duration_ms [\d.]+|(?:cancelled|skipped|todo) 0|ok)$|Test Summary Report$",
        r" +(?:duration_ms: [\d.]+|type: '(?:test|suite)'|---|\.\.\.)$",
    ),
    library=any_of(NOWHERE, r".*/(?:bats-core|bats-assert|bats-support)/"),
    stopped=r"\s*Bail out!|  exitCode: ",  # node:test gives the status of a file that crashed
    blocks=[
        # A suite counts only if it has a failure of its own, as in a hook.
        Block(r" *not ok ", severity="noise", after=_PLAN, until=_RESULT, then=r" +---$", body=_FAILED_WITH_ITS_TESTS),
        Block(
            r" +failureType: '(?!subtestsFailed)",
            after=_PLAN,
            until=r" *(?:ok |# Subtest)",
            under=_NOT_OK,
            body=r"  ",
            last=_YAML_END,
            headline=_HEADLINE,
            minor=_MINOR,
        ),
        Block(
            _NOT_OK,
            then=r" +---$",
            body=r"  ",
            last=_YAML_END,
            home=r" +location: '(?P<file>.+):\d+:\d+'$",
            headline=_HEADLINE,
            location=r" +at: \S| +(?:at )?(?:\S+ )?\(?(?:file:/|/)\S+:\d+:\d+\)?$",
            detail=r" +(?:name|exitCode): ",
            minor=_MINOR,
        ),
        Block(
            _NOT_OK,
            body=r" *#(?! Subtest| Looks like)",
            headline=r"#   `.*' failed|" + _PERL_FAILURE,
            detail=r" *# +\S",
        ),
        Block(
            _PERL_FAILURE + r"(?: '(?P<name>.*)')?",
            after=r"\S+ \.{2,}|.*\bprove\b",
            until=r" *not ok ",
            body=r" *#(?! Looks like)",
            headline=r" *# +(?:got: |Structures begin|Error: )",
            detail=r" *# +\S",
        ),
        # node:test comments out what a crashed test file printed.
        Block(
            r"# (?P<message>" + ERROR + ".*)",
            body=r"#  |# (?:Require stack:|- |\}|Node\.js v)",
            opens=r"# \S+:\d+$",
            minor=r".*\bnode:\w",
        ),
        Block(r" *Bail out!(?P<message>.*)"),
        *COVERAGE,
    ],
)

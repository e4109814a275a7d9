"""GoogleTest and GoogleMock."""

from boundrun.summary.rules import Block, Handler, any_of

_RUN = r"\[ RUN      \] (?P<name>\S+)"
_FAILED = r"\[  FAILED  \] (?P<name>(?>[^\s,]+\.[^\s,]+))"
_FAILURE = r"(?:\S.*:\d+|unknown file): Failure$|\S.*\(\d+\): error: "

HANDLER = Handler(
    "googletest",
    "test",
    signature=r"\[={10}\] (?:Running )?\d+ tests? from |\[ RUN      \] ",
    totals=r"\[={10}\] \d+ tests? from .* ran\b|\[  (?:PASSED|FAILED)  \] \d+ tests?\b| *\d+ FAILED TESTS?$",
    keep=r"Note: Randomizing tests",
    noise=r"\[-{10}\]|\[={10}\] Running |Running main\(\) from |\[(?:       OK|  SKIPPED) \] ",
    blocks=[
        Block(
            _FAILED + r".* \(\d+ ms\)$",
            opens=_RUN,
            body=r"(?!)",
            headline=any_of(
                r"Expected(?: equality|:)|Value of: |Failed$|(?:Unknown )?C\+\+ exception|The difference between",
                r"Actual function call|Unexpected mock|Mock function called|Death test: ",
            ),
            location=r"(?P<file>\S.*?)(?::(?P<line>\d+): Failure$|\((?P<line2>\d+)\): error: )",
            detail=any_of(_FAILURE, r" +(?:Which is|Actual|Expected)"),
            minor=r"\[ RUN ",
        ),
        Block(_RUN, then=r"\[(?:       OK|  SKIPPED) \] ", severity="noise", body=r"(?!)"),
        Block(_FAILED, mention=True),
    ],
)

"""Elixir's mix test, with ExUnit and the compiler's messages."""

from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = r"(?:\d+ (?:doctests?|propert(?:y|ies)|tests?), )+\d+ failures?"
_PLACE = r"(?P<file>[^\s:]+\.exs?):(?P<line>\d+)"
_RAISED = r"\*\* \(\w[\w.]*"
_BROKEN = r"== Compilation error in file "

HANDLER = Handler(
    "mix",
    "test",
    signature=any_of(
        r"Finished in [\d.]+ seconds \([\d.]+s (?:async|on load)", r"Compiling \d+ files? \(\.ex\)", _BROKEN
    ),
    totals=_TOTALS,
    stopped=any_of(_BROKEN, r"--max-failures reached", _TOTALS + r".* invalid"),
    keep=r"Randomized with seed |Running ExUnit with seed|(?:Ex|In)cluding tags: ",
    noise=r"[.*?]+$|Compiling \d+ files? \(|Generated \w+ app$|Finished in [\d.]+ seconds|  \* .*[^)] \[L#\d+\]$",
    library=r"\s+\((?:elixir|ex_unit|stdlib|kernel|mix) [\d.]+\) ",
    blocks=[
        Block(
            r" {0,2}\d+\) (?P<name>(?:test|doctest|property) .+ \([\w.]+\))$",
            then=r" +(?P<file>[^\s:]+\.exs?):\d+$",
            body=r"     ",
            headline=rf" {{5}}(?:{_RAISED}|Assertion with|Expected |match \(|Doctest )",
            location=r" {7}(?:\(.*?\) )?" + _PLACE,
            detail=r" {5}code: ",
            minor=r" +stacktrace:$",
            output=r" +The following output was logged:",
        ),
        Block(r" {0,2}\d+\) (?P<message>[\w.]+: failure on setup_all.*)", body=r"     ", headline=" +" + _RAISED),
        Block(_BROKEN, body=any_of(_RAISED, r"\s"), headline=_RAISED),
        Block(
            r" *(?P<severity>warning|error): (?P<message>.+)",
            body=r"  +(?!warning: |error: )",
            location=r" +(?:└─ )?" + _PLACE,
        ),
        Block(r"Percentage \| Module", severity="content", body=r".*\|", minor=r"-+\|", secondary="."),
    ],
)

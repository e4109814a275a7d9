"""GNU ld, gold, lld, mold and Apple's linker."""

from boundrun.summary.rules import Block, Handler, any_of

_LD = r"(?:\S*[/-])?(?:ld(?:64)?(?:\.\w+)?|lld|mold): "
_ENDED = r"collect2(?:\.exe)?: (?:error: )?ld returned|\S+: error: linker command failed"
_PLACE = rf"(?:{_LD})?(?:[^\s:]+\.o\)?:)?(?P<file>[^\s:]+):(?:(?P<line>\d+):)?(?:\S+:)? (?:error: )?"
_SYMBOL = _PLACE + r"(?P<message>(?:undefined reference to|multiple definition of) [`'‘][^'’]+['’])"
_FUNCTION = rf"(?:{_LD})?\S+: [Ii]n function [`']"

HANDLER = Handler(
    "linker",
    "build",
    signature=any_of(_ENDED, _LD + r"(?:error|cannot)|Undefined symbols for arch|\S+: undefined reference to "),
    totals=_ENDED,
    noise=any_of(_FUNCTION, r".*: more undefined references to "),
    blocks=[
        Block(_FUNCTION, then=_SYMBOL),
        Block(_SYMBOL),
        Block(_LD + r"(?:fatal )?(?P<severity>error|warning): (?P<message>.+)", body=r">>>", minor=r">>> {3}"),
        Block(r"(?P<message>Undefined symbols) for architecture ", headline=r"  \"", detail=r"  \""),
        Block(r"(?P<message>duplicate symbol \S+) in:$"),
        Block(_LD + r"(?P<message>(?:cannot |library |framework |final link failed|.*: error adding symbols).*)"),
    ],
)

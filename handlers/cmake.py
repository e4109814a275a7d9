"""CMake: configuring, and the progress of the makefiles that it writes."""

from boundrun.summary.rules import Block, Handler, any_of

_PROGRESS = r"\[ *\d+%\] (?:Building|Built target|Linking|Generating|Automatic) "
_ENDED = r"-- (?:Configuring incomplete|Build files have been written)|CMake Generate step failed"

HANDLER = Handler(
    "cmake",
    "build",
    signature=any_of(_PROGRESS, _ENDED, r"CMake (?:Error|Warning)\b|-- The \w+ compiler identification"),
    totals=_ENDED,
    keep=r"\[100%\] Built target ",
    noise=any_of(
        _PROGRESS,
        (
            r"-- (?:Detecting|Check(?:ing)? (?:for|size|if|whether)"
            r"|Looking for|Performing Test|Found|Installing:|Up-to-date:) "
        ),
        r"-- (?:The \w+ compiler identification|(?:Configuring|Generating) done)",
        r"(?:Scanning|Consolidate compiler generated) dependencies of target |This warning is for project developers",
    ),
    blocks=[
        Block(
            (
                r"CMake (?:Deprecation )?(?P<severity>Error"
                r"|Warning)(?: \(dev\))?(?: (?:at|in) (?P<file>.+?)(?::(?P<line>\d+))?(?: \(\w+\))?)?:$"
            ),
            body=r"  |Call Stack ",
            headline=r"  \S",
            detail=r"    \S",
        ),
        Block(r"CMake Error: (?P<message>.+)"),
    ],
)

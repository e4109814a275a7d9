"""GCC and Clang, and clang-tidy, which prints the same."""

from boundrun.summary.rules import Block, Handler, any_of

_SUFFIX = r"\.(?:[chCHSm]|cc|hh|mm|[chit]pp|[ch]xx|[ch]\+\+|cuh?|tcc|in[clo]|def)"
_FILE = r"(?:[A-Z]:)?[^\s:]+(?:" + _SUFFIX + r"|/c\+\+/[^\s:.]{1,80})"
_PLACE = rf"(?P<file>{_FILE}):(?P<line>\d+):(?:\d+:)? "
_MESSAGE = r"(?P<message>.+?)(?: \[(?:-Werror[=,])?(?P<rule>-?[\w+=.-]+)(?:,-warnings-as-errors)?\])?$"
_INCLUDED = r"In file included from |\s+from \S+:\d+[,:]"
_INSTANTIATION = r"\S+: In (?:instantiation|substitution) of "
_BODY = any_of(
    r" +\|| *\d+ \|| +\+\+\+ \||\s*[~^][ ~^]*$|\S+:\d+: note: ",
    _INCLUDED,
    # Older compilers quote the source with no gutter.
    r"\s*#\s*(?:include|define|if|error|warning|pragma)\b|(?!\S+: |\[|\s*[A-Z]+:).*[;{}),]$",
)

HANDLER = Handler(
    "gcc",
    "build",
    signature=any_of(_FILE + r":\d+:(?:\d+:)? (?:(?:fatal )?error|warning): ", r"COLLECT_GCC="),
    noise=any_of(
        _INCLUDED,
        r"\S+: (?:In (?:(?:static )?member |lambda )?function|In (?:con|de)structor|At (?:top level|global scope))",
        r"\d+ (?:warnings?|errors?)(?: and \d+ errors?)? generated\.$|compilation terminated\.$",
        r"COLLECT_\w+=|OFFLOAD_TARGET|(?:COMPILER|LIBRARY)_PATH=/",
        r"Configured with: |GGC heuristics|ignoring nonexistent dir",
    ),
    stopped=r"compilation terminated\.$|fatal error: too many errors",
    keep=r"cc1\w*: (?:all|some) warnings being treated as errors",
    library=r".*/(?:include/c\+\+|Xcode[^/]*\.app|CommandLineTools)/",
    blocks=[
        Block(
            _PLACE + r"(?:fatal )?(?P<severity>error|warning): " + _MESSAGE,
            opens=_INSTANTIATION,
            body=_BODY,
            location=r"(?P<file>[^\s:]+):(?P<line>\d+):\d+: +(?:required from|note: in instantiation)",
            minor=any_of(_INSTANTIATION, _INCLUDED, r"/usr/\S+ +(?:required|note)"),
        ),
        Block(r"/usr/\S+ note: candidate", severity="noise", body=_BODY),
        Block(r"fatal error: too many errors emitted", severity="noise"),
        Block(r"(?:cc1\w*|g?cc|[gc]\+\+|clang(?:\+\+)?)(?:-\d+)?: (?:fatal )?error: (?!linker command)(?P<message>.+)"),
    ],
)

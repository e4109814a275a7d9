"""Vite's builds, with Rollup or Rolldown."""

from boundrun.handlers._javascript import ERROR, PROPERTY
from boundrun.summary.rules import Block, Handler, any_of

_BANNER = r"vite v\d\S* building "
_LARGE = r"(?:[5-9]\d\d|\d{1,3},?\d{3})\.\d+ (?:kB|KiB)"  # what Vite warns of

HANDLER = Handler(
    "vite",
    "build",
    signature=any_of(_BANNER, r"error during build:$"),
    totals=r"✓ built in \d|[✗x] Build failed in \d",
    keep=any_of(r"✓ \d+ modules transformed", r"\S+ +" + _LARGE),
    noise=any_of(
        _BANNER,
        r"(?:transforming|rendering chunks|computing gzip size)(?:\.\.\.| \(\d)|\[plugin builtin:vite-reporter\]$",
        rf"\S+ +(?!{_LARGE})[\d.,]+ (?:kB|KiB)(?: [│/] |$)| *Build failed with \d+ errors?:$",
    ),
    blocks=[
        Block(
            r"error during build:$",
            then=r".*",
            body=any_of(
                r"\s|\[|file: |\d+ *[:|]|\S+:\d+:\d+: |This is most likely|If you do want|`build\.|\S+ \(\d+:\d+\): ",
                ERROR,
            ),
            headline=any_of(r" *(?:\[[\w:@/ -]+\] |\S+ \(\d+:\d+\): |\S+:\d+:\d+: ERROR)", r" *" + ERROR),
            location=r" *(?:╭─\[|file: )",
            minor=any_of(PROPERTY, r" *(?:This is most likely|If you do want|`build\.)"),
        ),
        Block(r"\(!\) (?P<message>.+)", severity="warning", body=r"- ", minor=r"- "),
    ],
)

"""pip: install, download and wheel."""

from boundrun.summary.rules import Block, Handler, any_of

_FETCH = r"Collecting [\w.\[\],-]+(?:[<>=~!@]|$| \(from | @)"
_OWN = any_of(
    r"Could not (?:find a version|install packages|open requirements|build wheels)|No matching distribution",
    r"Failed (?:building wheel|to build installable)|Invalid requirement|THESE PACKAGES DO NOT MATCH",
    r"Package '\S+' requires a different Python|\S+ is not a supported wheel|Double requirement given",
)
_TRANSCRIPT = r" +(?:[\w.]*(?:Error|Exception)\b|\S+ (?:fatal )?error\b|error: (?!subprocess)|\S+ \S+ not found$)"

HANDLER = Handler(
    "pip",
    "install",
    signature=any_of(
        _FETCH,
        r"Requirement already (?:satisfied|up-to-date)|Installing collected packages: |Looking in (?:links|indexes): ",
        rf" *ERROR: (?:{_OWN})| *error: (?:subprocess-exited-with-error|externally-managed-environment)",
    ),
    totals=r"Successfully (?:installed \S+-\d|downloaded \S)|Would install \S",
    noise=any_of(
        _FETCH,
        r"Requirement already [^:]+: .*\(from (?!-r )|Installing collected packages: |Looking in (?:links|indexes): ",
        r" *(?:Downloading|Using cached|Processing|Obtaining) \S+(?:\.whl|\.tar\.\w+|\.zip|\.metadata)\b",
        r" +(?:━+|\|[█▏▎▍▌▋▊▉ ]+\||\d+% \|)[ █╸╺]",
        r" +(?:Installing \w+ dependencies|Getting requirements to|Preparing \w*? ?metadata|Building \w+ for"
        r"|Checking if build|Running setup\.py)\b.*(?:started|done'?)$",
        r" +(?:Attempting uninstall|Found existing installation|Uninstalling \S+:|Successfully uninstalled)",
        r" +(?:Stored in directory:|Created wheel for) |Building wheels for collected",
        r" *note: This (?:error originates|is an issue with the package)",
        r"\[notice\] |(?:WARNING: )?You are using pip version|You should consider upgrading|INFO: pip is looking at",
        r" +(?:copying \S+ -> |creating build\b|running (?:bdist|build|egg_info|install)\w*$|adding ')",
    ),
    blocks=[
        Block(
            r"ERROR: (?P<message>Cannot install .* conflicting dependencies\.)",
            body=r" |The conflict|To fix this|\d\. |Additionally|ERROR: ResolutionImpossible",
            headline=r"ERROR: ResolutionImpossible",
            detail=r" +\S",
            minor=r"To fix this|\d\. ",
        ),
        Block(
            r"ERROR: pip's dependency resolver does not",
            body=r"\S+ \S+ requires ",
            headline=r"\S+ \S+ requires ",
        ),
        Block(
            r" *× .* did not run successfully"
            r"| +(?:ERROR: )?(?:Command errored out with exit status \d+:|Complete output from)",
            body=r" |[│╰]",
            last=r" +(?:\[end of output\]|-{20,})$",
            headline=_TRANSCRIPT,
            innermost_last=True,
        ),
        Block(r" *error: subprocess-exited-with-error$", severity="noise", end=r"."),
        Block(r"error: (?P<message>externally-managed-environment)", body=r"[ ×╰]"),
        Block(rf" *ERROR: (?P<message>(?:{_OWN}).*)", body=r"    "),
        Block(
            r" *(?P<message>(?:Could not find a version that satisfies|No matching distribution found for) .*)", end="."
        ),
    ],
)

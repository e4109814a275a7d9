"""npm: install, ci, publish, audit's counts, and the scripts that it runs."""

from boundrun.summary.rules import Block, Handler, any_of

_ERROR = r"npm (?:error|ERR!)"
_WARN = r"npm (?:warn|WARN)"
_SCRIPT = r"> (?P<name>[\w@./-]+)@[\w.+-]* [\w:.-]+(?: \S+)?$"
_ADDED = r"(?:added|removed|changed|updated|audited) \d+ packages?\b.* in [\d.]+m?s?$|up to date\b.* in [\d.]+m?s$"
_ADVICE = any_of(
    r"$| +(?:A complete log|\S+[-/]debug(?:-\d+)?\.log|Log files were not|errno |syscall |argv |(?:node|npm) +v\d)",
    r" +(?:(?:Linux|Darwin|Windows_NT) \d|(?:node|npm) -v |system |cwd |Exit status \d|(?:not ok )?code (?:\d"
    r"|ELIFECYCLE))",
    r" +(?:This is (?:probably not|most likely) a problem|Make sure you have the latest"
    r"|If you do, this is most|not with npm)",
    r" +(?:Tell the author|You can get (?:information|their)|Or if that isn't|There is likely additional"
    r"|Please include)",
    r" +(?:npm (?:bugs|owner ls) |location /|gyp info |gyp ERR! (?:System|command|cwd|node|not ok|stack +at ))",
)

HANDLER = Handler(
    "npm",
    "runner",
    signature=any_of(_ERROR + " ", _WARN + " ", r"npm http ", _ADDED, _SCRIPT),
    totals=_ADDED,
    keep=any_of(
        r"\d+ (?:\w+ severity )?vulnerabilit|found [1-9]\d* (?:\w+ severity )?vulnerabilit",
        _ERROR + r" workspace \S+$",
        r"npm notice (?:package size|total files|Publishing to)",
    ),
    noise=any_of(
        _ERROR + f"(?:{_ADVICE})",
        r"npm (?:http (?:fetch \w+ [23]|cache |request |GET |[23]\d\d )|timing |sill(?:y)? |verb(?:ose)? |info )",
        r"npm notice(?:$| New \w+ version| Changelog| To update| Run )",
        _WARN + r" (?:optional|notsup) (?:SKIPPING|Skipping|Not compatible)",
        r"\d+ packages? (?:is|are) looking for funding|  run `npm fund`|found 0 vulnerabilities",
    ),
    step=_SCRIPT,
    failed=_ERROR + r" (?:Lifecycle script `|command failed$|Failed at the \S+ \S+ script|Test failed\.)",
    blocks=[
        # A dependency's install script, whose output npm repeats behind its own mark.
        Block(
            _ERROR + r" command (?:sh -c|\S+ /d /s /c) ",
            then=_ERROR + r" (?!A complete log|Log files)",
            body=_ERROR + r"(?! (?:code|Lifecycle) )",
            headline=_ERROR + r" +(?:\S+ (?:fatal )?error\b|\w*(?:Error|ERROR)\b|gyp ERR! stack \w*Error|sh: )",
            detail=_ERROR + r" +(?:\d+ \||gyp ERR! find |make: \*)",
        ),
        Block(
            _ERROR + r" code (?P<rule>(?!ELIFECYCLE)E[A-Z\d_]+|[A-Z]+_[A-Z_]+)$",
            body=_ERROR,
            headline=_ERROR + r" (?!errno |syscall |path |A complete log)[^\s]+ ",
            detail=_ERROR
            + r" +(?:Found: |Could not resolve|Conflicting peer|peer\w* |(?:[Ii]nvalid|[Mm]issing): |404 +')",
            minor=_ERROR + r" (?:\[-|Usage:|Options:|aliases:|Run \"npm help|node_modules/|For a full report)",
        ),
        Block(_ERROR + r" (?P<message>[Mm]issing script: .*)", body=_ERROR, detail=_ERROR + r"  +\S"),
        Block(_WARN + r" (?P<rule>deprecated) (?P<name>[^\s:]+)", severity="warning"),
        Block(
            _WARN + r" (?P<rule>EBADENGINE|ERESOLVE) (?:Unsupported engine|overriding)",
            severity="warning",
            body=_WARN + r"(?! deprecated)",
            detail=_WARN + r" (?:EBADENGINE +\w+: |Found: |peer )",
        ),
    ],
)

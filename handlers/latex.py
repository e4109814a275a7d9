"""TeX's engines, such as pdflatex, xelatex and lualatex, and latexmk."""

from boundrun.summary.rules import Block, Handler, any_of

_ERROR = r"(?:! |(?P<file>[^\s:]+\.(?:tex|sty|cls|bbl|aux|toc)):(?P<line>\d+): )"
_INPUT_LINE = r"l\.\d+(?: |$)"
# TeX names a file only where it opens it. Once one has been closed, its name would mislead.
_FILE = r".*\((?P<file>[^\s()]+\.tex)(?: \[[^()]*)?$|(?: ?\[\d[^()]*)? ?\)"
_ADVICE = r"See the \S+ (?:manual|package documentation)|Type +[HX] |or enter new name|Enter file name:| \.\.\.$"
_CONTEXT = any_of(_ADVICE, _INPUT_LINE, r"\s|<[\w *]+> ?|\\|\(\w+\) |\.\.\.|For immediate help|\*\*\* ")

HANDLER = Handler(
    "latex",
    "build",
    signature=r"This is (?:pdf|Xe|Lua(?:HB)?|e-u?p)?TeX, Version |Latexmk: This is |LaTeX2e <",
    totals=r"Output written on |No pages of output\.|Latexmk: (?:All targets|Errors, so)|!  ==> Fatal error occurred",
    keep=r"Transcript written on ",
    stopped=r"! Emergency stop|\(That makes 100 errors",
    noise=any_of(
        r"This is \S*TeX, | restricted \\write18|entering extended mode|LaTeX2e <",
        r"L3 programming layer|Document Class: |\(see the transcript",
        r"[ )]*(?:\[\d+[\]{ ]|\((?:\.?/|[A-Z]:)\S|<\.?/\S)|[ )]+$|\S*\.(?:pfb|otf|enc)[>}]|\S*fonts/",
        r"Latexmk: (?:This is|Getting log|Examining|Log file says|applying rule|If appropriate)|-{12}$",
        r"Rc files read:|Run number \d|Running '|Rule '\S+': +(?:Reasons|File changes)|Category '",
    ),
    blocks=[
        # The macro is the last word of the line below. Each macro is a cause of its own.
        Block(
            _ERROR + r"(?P<message>Undefined control sequence\.)",
            then=r"(?:l\.(?P<line2>\d+) )?.*(?P<rule>\\(?:[A-Za-z@]+|.))$",
            under=_FILE,
            body=_CONTEXT,
            detail=r".",
        ),
        Block(
            _ERROR + r"(?P<message>.+)",
            under=_FILE,
            body=_CONTEXT,
            headline=_INPUT_LINE,
            detail=r"\(\w+\) ",
            minor=_ADVICE,
        ),
        Block(r"Runaway (?:argument|definition|text)\?", severity="warning", then=r"(?P<message>.+)", body=r"(?!)"),
        Block(
            r"(?P<rule>(?:Over|Under)full \\[hv]box)",
            severity="warning",
            end=r"[ )]*(?:\(\.?/|\[\d)|(?:LaTeX|Package|Class) |Output written",
            minor=r".",
        ),
        Block(
            r"(?:LaTeX|Package|Class|pdfTeX)(?: \S+)? [Ww]arning:? (?P<message>.+)",
            severity="warning",
            body=r"\(\w+\)  |[a-z\d.][^(]*\.$",
        ),
    ],
)

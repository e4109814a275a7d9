"""apt, apt-get and dpkg."""

from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = r"\d+ upgraded, \d+ newly installed, "
_PACKAGE = r"[a-z\d][a-z\d.+:-]* "

HANDLER = Handler(
    "apt",
    "install",
    signature=any_of(
        r"Reading package lists\.\.\.", _TOTALS, r"dpkg: error|E: (?:Could not (?:get|open) lock|Unable to )"
    ),
    totals=_TOTALS,
    keep=r"Remv \S+ \[|Removing " + _PACKAGE + r"\(",
    noise=any_of(
        r"(?:Reading (?:package lists|state information)|Building dependency tree|Solving dependencies)\b",
        r"(?:Get|Hit|Ign):\d+ |(?:Hit|Ign) https?://|Fetched [\d.,]+ \w?B in |Need to get \d|After this operation, ",
        r"\(Reading database|Selecting previously unselected|Preparing to (?:unpack|replace) |Preconfiguring packages",
        r"(?:Unpacking|Setting up|Inst|Conf) " + _PACKAGE + r"[(\[]\d|Processing triggers for ",
        r"update-alternatives: (?:using|warning: skip)|debconf: (?:delaying|unable to init|falling back|\()",
        r"WARNING: apt does not have a stable CLI|Extracting templates from packages",
    ),
    blocks=[
        Block(r"The following packages will be (?P<rule>REMOVED|DOWNGRADED):", severity="change", detail="  "),
        Block(r"The following (?P<rule>NEW) packages will be installed:", severity="change", detail="  "),
        Block(r"The following packages have unmet dependencies:|Unsatisfied dependencies:", detail=" "),
        Block(
            r"The following (?:\w+ )?packages? (?:will be|w\w+ automatically)|(?:Suggested|Recommended) packages:",
            severity="noise",
        ),
        Block(
            r"Some packages could not be installed",
            severity="noise",
            body=r"requested an|distribution th|or been|The f",
        ),
        Block(r"dpkg: (?P<message>(?:error|dependency problems).*)", detail=" "),
        Block(r"E: (?P<message>[A-Z].*)"),
        Block(r"Err:\d+ (?P<name>\S+)", severity="warning"),
    ],
)

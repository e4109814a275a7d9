"""Terraform and OpenTofu: init, validate, plan, apply and destroy."""

from boundrun.summary.rules import Block, Handler, any_of

_TOOL = r"(?:Terraform|OpenTofu) "
_TOTALS = any_of(
    r"Plan: \d+ to (?:add|import)|(?:Apply|Destroy) complete! Resources|No changes\. (?:Your i|I)nfrastructure",
    _TOOL + r"has been successfully initialized|Success! The configuration is valid",
)
_PLACE = r" +on (?P<file>\S+\.(?:tf|tofu|tfvars|hcl)(?:\.json)?) line (?P<line>\d+)"
_DIAGNOSTIC = r"(?P<severity>Error|Warning): (?P<message>.+)"
_ATTRIBUTES = r" {2,}(?!# [\w.\[\]\"-]+ (?:will|must|is|has) )|[-+]/[-+] | <= "
_UNCHANGED = r" +(?:[\w\"}\]]|# \(\d+ unchanged)|.*\(known after apply\)$|.*[{\[]$"

HANDLER = Handler(
    "terraform",
    "install",
    signature=any_of(
        _TOTALS,
        r"│?" + _PLACE,
        _TOOL + r"(?:will perform the following|used the selected providers|planned the following)",
        r"Initializing (?:the backend|provider plugins)\.\.\.|\S+: Refreshing state\.\.\. ",
    ),
    label=r"│(?: |$)",
    totals=_TOTALS,
    keep=r"Saved the plan to: |- Installed \S+ v\d",
    noise=any_of(
        r"\S+(?: \(deposed[^)]*\))?: (?:Refreshing state|Reading|Creating|Modifying|Destroying|Still \w+)\.\.\.",
        r"\S+: (?:Read|Creation|Modifications|Destruction) complete after ",
        _TOOL
        + r"(?:will perform|used the selected|has compared your)|plan\. Resource actions are|found no differences",
        r" {0,2}(?:[-+~]|[-+]/[-+]|<=) (?:create|destroy|update in-place|read \(data)",
        r"Note: You didn't use the -out|guarantee to take exactly|─{20}|[╷╵]$",
        r"Initializing (?:the backend|provider|modules)",
    ),
    blocks=[
        # The address is part of the rule, so that no loss of a resource is folded into another.
        Block(
            r"  # (?P<rule>(?P<name>\S.*?) (?P<message>must be replaced|will be replaced|is tainted))",
            severity="change",
            body=_ATTRIBUTES,
            headline=r".*# forces replacement",
            minor=_UNCHANGED,
        ),
        Block(
            r"  # (?P<rule>(?P<name>\S.*?) (?P<message>will be destroyed|has been deleted))",
            severity="change",
            body=_ATTRIBUTES,
            headline=r"  # \(because",
            minor=".",
        ),
        Block(
            r"  # (?P<name>\S.*?) (?P<message>(?P<rule>will be \w+|has moved|has changed|will no longer).*)",
            severity="change",
            body=_ATTRIBUTES,
            minor=_UNCHANGED,
        ),
        Block(r"(?P<rule>Changes to Outputs):$", severity="change", detail=r"  [-+~] "),
        Block(r"(?P<rule>Outputs):$", severity="change", body=r"[\w-]+ = |[ \]})]", detail=r"[\w-]+ = "),
        Block(_DIAGNOSTIC, end=r"[╷╵]|\S+: \w+ing\.\.\.|Releasing state lock|\$ ", location=_PLACE, detail=r" *\S"),
    ],
)

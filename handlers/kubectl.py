"""kubectl: apply, create, delete and rollout."""

from boundrun.summary.rules import Block, Handler, any_of

_OBJECT = r"[a-z][a-z\d.]*(?:/[\w.:-]+| \"[\w.:-]+\") "
_CHANGED = r"(?:created|configured|deleted|patched|replaced|scaled|restarted|pruned|serverside-applied|image updated)"
_ERROR = (
    r"Error from server\b|The \w+ \"[^\"]+\" is invalid|error: (?:error (?:validating|parsing)"
    r"|deployment \"|resource mapping)"
)

HANDLER = Handler(
    "kubectl",
    "install",
    signature=any_of(_OBJECT + rf"(?:unchanged|{_CHANGED})(?: \(.*\))?$", _ERROR, r"Waiting for deployment \""),
    totals=r"\w+ \"[\w.-]+\" successfully rolled out",
    keep=_OBJECT + _CHANGED,
    noise=_OBJECT + r"unchanged",
    blocks=[
        Block(rf"(?P<message>(?:{_ERROR}).*)", body=r"\* | |for: |to:$|Resource: |Name: "),
        Block(r"(?P<message>(?:Unable to connect to the server|The connection to the server \S+ was refused).*)"),
    ],
)

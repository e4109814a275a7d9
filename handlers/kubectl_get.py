"""kubectl: get, describe and events."""

from boundrun.summary.rules import Handler, any_of

_HEADER = r"(?:NAMESPACE +)?NAME  +(?:READY|STATUS|TYPE|DESIRED|COMPLETIONS) .* AGE\b|LAST SEEN +TYPE +REASON"
_UNWELL = r"\w*(?:BackOff|Error|Err[A-Z]\w+)|OOMKilled|Evicted|Pending|Failed|NotReady|Unknown|Terminating|Init:\S+"

HANDLER = Handler(
    "kubectl_get",
    "content",
    signature=any_of(_HEADER, r"QoS Class: +\w"),
    command=r"(?:kubectl|oc) (?:\S+ ){0,6}(?:get|describe|events|top|explain)\b",
    keep=any_of(
        _HEADER,
        rf"(?:[a-z\d][\w./-]* +){{1,2}}(?:\d+/\d+ +)?(?:{_UNWELL})  ",
        r"Name: {4,}\S|    Restart Count: +[1-9]|      (?:Reason: |Exit Code: +[1-9])|  Warning  +[A-Z]\w+  ",
    ),
)

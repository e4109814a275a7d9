"""JSON, on one line or indented, and JSON Lines."""

from boundrun.summary.rules import Handler

HANDLER = Handler(
    "json",
    "content",
    # Go's test events are a report on work, not a document.
    signature=r"\[?\{\"(?!Time\"|Action\"|ImportPath\")[^\"]+\": ?[\[{\"\dtfn-]|  \"[^\"]+\": [\[{]$",
    command=r"jq |python[\d.]* -m json\.tool",
    nesting=r" +(?=[\"\[\]{}\d-]|true|false|null)",
)

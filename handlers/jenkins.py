"""Jenkins console logs."""

from boundrun.summary.rules import Handler

_TIME = r"\[\d{4}-\d\d-\d\dT[\d:.]+Z\] "

HANDLER = Handler(
    "jenkins",
    "ci",
    signature=rf"(?:{_TIME})?(?:Finished: (?:FAILURE|SUCCESS|UNSTABLE|ABORTED)$|\[Pipeline\] )",
    prefix=_TIME,
    noise=r"\[Pipeline\] (?:[{}]$|//)| > git (?:rev-parse|config|--version|rev-list) ",
    keep=r"Finished: [A-Z]+$",
)

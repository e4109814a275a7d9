"""GitLab CI job logs, with or without timestamps."""

from boundrun.summary.rules import Block, Handler

_TIME = r"\d{4}-\d\d-\d\dT[\d:.]+Z \d\d[OE][ +]"

HANDLER = Handler(
    "gitlab_ci",
    "ci",
    signature=f"(?:{_TIME})?(?:Running with gitlab-runner|ERROR: Job failed|Job succeeded$)",
    prefix=_TIME,
    step=r"\$ \S",
    # The runner's verdict comes last, after its own clean-up, so the script has ended where that begins.
    ended=r"Running after_script|Running after script|Uploading artifacts for failed job|Cleaning up (?:project|file)",
    failed=r"ERROR: Job failed",
    totals=r"Job succeeded$",
    noise=r"section_(?:start|end):\d+:",
    blocks=[Block(r"Running with gitlab-runner", severity="noise")],
)

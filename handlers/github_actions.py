"""GitHub Actions and Azure Pipelines: raw job logs, and those of `gh run view --log`."""

from boundrun.summary.rules import Block, Handler, any_of

# Seven digits of a second: programs' own timestamps have three, six or nine.
_TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{7}Z(?: |$)"
_JOB_AND_STEP = r"[^\t]{1,200}+\t[^\t]{1,200}+\t"

HANDLER = Handler(
    "github_actions",
    "ci",
    signature=any_of(f"(?:{_JOB_AND_STEP})?{_TIME}", r"##\[(?:group|error|section)\]"),
    label=_JOB_AND_STEP + _TIME,
    prefix=_TIME,
    step=r"##\[group\]Run |##\[section\]Starting: |Post job cleanup",
    failed=any_of(
        r"##\[error\]Process completed with exit code",
        r"##\[error\](?:The process .* failed with exit code|\w+(?:\.exe)? (?:failed"
        r"|exited) with (?:exit |return )?code)",
        r"##\[error\](?:The operation was canceled|The action .*timed out|The job .* has exceeded"
        r"|The runner has received)",
    ),
    noise=(
        r"##\[(?:endgroup|debug|start-action|end-action)|##\[section\]Finishing|\[command\]\S*git "
        r"|Cleaning up orphan"
    ),
    blocks=[
        Block(
            r"shell: \S.*\{0\}|(?:env|with):$",
            severity="noise",
            after=r"##\[group\]Run ",
            until=r"##\[endgroup",
            end=r"##\[",
        ),
    ],
)

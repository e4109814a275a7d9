"""Travis CI job logs."""

from boundrun.summary.rules import Block, Handler, any_of

HANDLER = Handler(
    "travis",
    "ci",
    signature=r"Build language: |Worker information$|Done\. Your build exited with|Your build has been stopped",
    step=r"\$ (?P<name>\S.*)",
    failed=any_of(
        r'The command "(?P<name>.+)" (?:failed and )?exited with [1-9]',
        r'[^"]*+" (?:failed and )?exited with [1-9]\d*(?:\.| during)',
        r"No output has been received in the last|The job exceeded the maximum|The log length has exceeded",
    ),
    noise=r'travis_(?:fold|time):|The command ".*" exited with 0\.|Done\. Your build exited',
    blocks=[Block(r"Build system information$", severity="noise", end=r"\$ ")],
)

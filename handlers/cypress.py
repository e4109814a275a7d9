"""Cypress. Its failures are in Mocha's format."""

from boundrun.summary.rules import Block, Handler, any_of

_TOTALS = r" +(?:[✖×] +\d+ of \d+ failed|[✔√] +All specs passed)"

HANDLER = Handler(
    "cypress",
    "test",
    signature=any_of(r" +\(Run (?:Starting|Finished)\)$", r"Cypress (?:could not|failed to) "),
    totals=_TOTALS,
    keep=r"  │ [✖×] |Cypress failed to ",
    noise=any_of(
        r" +\((?:Run Starting|Run Finished|Results|Screenshots|Video)\)$|  [┌├└]─+[┐┤┘]$|[─=]{100}$|  │ [✔√] ",
        r"  │ (?:Cypress|Browser|Node Version|Specs|Searched|Tests|Passing|Failing|Pending|Skipped|Screenshots|Video"
        r"|Duration|Spec Ran|Estimated|Experiments|Params|Run URL): ",
        r"  Running:  \S|We will try connecting to it|  -  (?:Started|Finished) (?:processing|compressing)",
    ),
    library=r".*/__cypress/runner/",
    blocks=[
        Block(r"  \((?:Screenshots|Video)\)$", severity="noise", body=r"  -  | {5}\S"),
        Block(r"(?P<message>Cypress could not verify .*)", body=r"  > |We ", detail=r"  > ", minor=r"We "),
        Block(r"Oops\.\.\.we found an error preparing this test file", end=r"  \(Results\)"),
    ],
)

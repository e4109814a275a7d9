"""flake8 and its plugins, and pycodestyle."""

from boundrun.summary.rules import Block, Handler

# Four digits and a colon would be pylint's.
DIAGNOSTIC = (
    r"(?P<file>[^\s:]+\.(?:pyi?|ipynb))(?::cell \d+)?:(?P<line>\d+):\d+: (?P<rule>[A-Z]{1,5}\d{1,4}) (?P<message>.+)"
)

HANDLER = Handler(
    "flake8",
    "lint",
    signature=DIAGNOSTIC,
    command=r"(?:python[\d.]* -m )?flake8\b",
    keep=r"\d+ +[A-Z]{1,5}\d{3} ",  # --statistics
    blocks=[
        # With --show-source, the line and a caret follow.
        Block(
            DIAGNOSTIC,
            then=r"\s|(?:import|from|def|class|async|if|for|with)\b|[#@\"']|[\w.]+(?: ?=|\()",
            body=r"\s*\^$",
        ),
        Block(DIAGNOSTIC, body=r"\s*\^$"),
    ],
)

"""What holds in any tool's output: the forms of stack frames, and where libraries lie."""

from boundrun.summary.rules import Handler, any_of

GENERIC = Handler(
    "generic",
    "crash",
    frame=r"""\s*(?:at |File "|from \S+:\d|#\d+ |# [./]|\d+: (?:0x|[\w<]+::)|❯ |\.\.\. \d+ (?:more|common))""",
    library=".*?(?:{})".format(
        any_of(
            r"node_modules|[/\\](?:site|dist)-packages[/\\]|[/\\][lL]ib[/\\]python\d|<frozen |\bnode:\w|\(internal/",
            r"\(<anonymous>\)|/usr/(?:local/)?(?:lib|include|share/php|share/rubygems)|/gems/|/vendor/|libc\.so",
            r"\.\./(?:sysdeps|csu|nptl)/|\bat (?:java|javax|jdk|sun|scala|kotlin|System|Microsoft)\.|\(Native Method\)",
            r"\.\.\. \d+ (?:more|common)",
        )
    ),
)

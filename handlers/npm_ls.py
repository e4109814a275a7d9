"""npm ls, and the dependency trees of pnpm and Yarn."""

from boundrun.summary.rules import Handler

_BRANCH = r"(?:[│| ] )*(?:[├└]─[─┬]?|[+`]--) "

HANDLER = Handler(
    "npm_ls",
    "content",
    signature=r"(?:[├└]─[─┬]|[+`]--) [\w@./-]+@\d+\.\d+\.\d",
    command=r"(?:npm|pnpm|yarn) (?:ls|list|ll|la|why|explain|outdated|view|info)\b",
    keep=_BRANCH + r"(?:UNMET (?:PEER )?DEPENDENCY|\S+ (?:invalid|extraneous))",
    # A package's name is no alarm, whatever words are in it.
    noise=_BRANCH + r"[\w@./-]+@\d[\w.+-]*(?: deduped)?$",
    nesting=_BRANCH,
)

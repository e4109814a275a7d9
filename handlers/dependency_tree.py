"""The trees of gradle dependencies, mvn dependency:tree, cargo tree, uv tree, pipdeptree and Poetry."""

from boundrun.summary.rules import Handler, any_of

_OPTIONS = r"(?: -\S+(?: [^\s-]\S*)??)*"  # but no other task or goal
_BRANCH = any_of(r"(?:\[INFO\] )?(?:[| ]  [| ]*+)?[+\\]-{1,3} ", r"(?:[│| ] {3})*(?:[├└]──|[|`]--) ")

HANDLER = Handler(
    "dependency_tree",
    "content",
    command=any_of(
        r"gradlew?(?: -\S+)* \S*(?<![^: ])(?:dependencies|dependencyInsight|buildEnvironment)" + _OPTIONS + "$",
        r"mvnw?(?: -\S+| -(?:pl|f|s|P) \S+)* dependency:tree" + _OPTIONS + "$",
        r"(?:cargo(?: \+\S+)?|uv(?: pip)?) tree\b|pipdeptree\b|poetry show .*(?:--tree|-t)\b",
    ),
    keep=rf"(?:{_BRANCH}).* FAILED$",
    # A package's name is no alarm, whatever words are in it.
    noise=rf"(?:{_BRANCH})(?!.* FAILED$)",
    nesting=_BRANCH,
)

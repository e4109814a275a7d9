"""tox 2 to 4."""

from boundrun.summary.rules import Handler, any_of

_STEP = any_of(
    r"[\w.-]+: (?:commands(?:_pre|_post)?\[\d+\]|install_\w+|build_\w+|get_requires_\w+|_optional_hooks|freeze|venv)> ",
    r"[\w.-]+ (?:(?:runtests|run-test): commands\[|installdeps: |(?:develop-)?inst(?:-nodeps)?: )",
)

HANDLER = Handler(
    "tox",
    "runner",
    signature=_STEP,
    totals=r"  (?:congratulations :\)|evaluation failed :\()",
    keep=any_of(
        r"  [\w.-]+: (?:FAIL code|SKIP \(|OK \(|commands succeeded)",
        r"ERROR: +[\w.-]+: (?:commands failed|InterpreterNotFound|could not install)",
    ),
    noise=any_of(
        _STEP,
        r"[\w.-]+: (?:OK ✔|FAIL ✖|SKIP ⚠) in |_+ summary _+$",
        r"[\w.-]+ (?:create|recreate|installed|run-test-pre): |[\w.-]+ runtests: PYTHONHASHSEED|GLOB sdist-make: ",
    ),
    step=_STEP,
    failed=r"[\w.-]+: exit -?[1-9]\d* \([\d.]+ seconds\)|ERROR: InvocationError",
)

"""The built-in handlers, one module a tool, each with its `HANDLER`. Modules that start with _ hold shared formats.

A cue is a piece of text that is in every output, or command line, that the handler is to recognise. Cues only spare
loading the others: the handler's signature decides. The command line is searched as "\\n$ COMMAND ".

A line belongs to the first handler that claims it. They take their turns by kind, and within a kind in this order.
"""

from boundrun.handlers import _cues_infra, _cues_js, _cues_native, _cues_py

CUES: dict[str, tuple[str, ...]] = {
    # Tests
    "pytest": (
        "test session starts",
        " passed in ",
        " failed in ",
        "%]",
        " collected in ",
        "= short test summary",
        "= FAILURES",
    ),
    "jest": ("Test Suites: ", "  ● "),
    # Lint and types
    "eslint": (" problem",),
    "tsc": (" TS",),
    # Builds
    # Crashes
    # Packages and infrastructure
    "docker": (
        "[internal] load",
        "Step 1/",
        "STEP 1/",
        "Pulling f",
        "Attaching to ",
        " Container ",
        "CONTAINER ID",
        "$ docker",
    ),
    # Content
    "git": (
        "diff --git ",
        "\ncommit ",
        "On branch ",
        "HEAD detached",
        "rebase in progress",
        "CONFLICT (",
        "Auto-merging ",
        "\nTo ",
        "$ git ",
    ),
    "file": (
        "$ cat ",
        "$ head ",
        "$ tail ",
        "$ sed ",
        "$ nl ",
        "$ bat ",
        "$ man ",
        " --help ",
        " -h ",
        " help ",
        " --version ",
    ),
    # Task runners and CI
    "github_actions": ("##[",),
    "gitlab_ci": ("gitlab-runner", "ERROR: Job failed"),
    "travis": ("Build language: ", "Your build "),
    "jenkins": ("Finished: ", "[Pipeline] "),
    **_cues_js.CUES,
    **_cues_py.CUES,
    **_cues_native.CUES,
    **_cues_infra.CUES,
}

"""What a program's name says of its output."""

from __future__ import annotations

from boundrun.base.shell import program_name

# They read lines and print some of them, or something about them.
FILTERS = (
    *("tail", "head", "grep", "egrep", "fgrep", "rg", "sed", "awk"),
    *("cut", "sort", "uniq", "wc", "tr", "tee", "cat"),
)
# They print what was asked for, or next to nothing, so no failure hides in their output.
_PLAIN = """
    : . [ [[ ag basename bat cd chmod cmp column comm cp curl date df diff dirname du echo exit export false fd file
    find gh history hostname id jobs journalctl jq less ln ls lsof man mkdir mv netstat nl od paste popd printenv printf
    ps pushd pwd readlink realpath rev rm seq set sleep source ss stat strings tac test touch tree true type uname unset
    which whoami xargs xxd yes yq zcat zgrep
"""
_GIT_VIEWS = "add blame branch config describe diff grep log ls-files ls-tree reflog remote rev-parse show status tag"
QUIET = (
    *FILTERS,
    *_PLAIN.split(),
    *(f"git {view}" for view in _GIT_VIEWS.split()),
    *("docker logs", "docker ps", "docker images", "kubectl get", "kubectl logs", "kubectl describe"),
    *("pip list", "pip freeze", "pip show", "npm ls", "npm list", "npm view"),
)
_STARTERS = ("timeout", "env", "nice", "nohup", "time", "stdbuf", "command", "sudo", "noglob")
_VALUED_OPTIONS = ("-C", "-c", "-s", "-k", "-u", "-n")  # of those, and of git before its subcommand
# Such a command does not end, and whoever starts it looks for its first lines at once.
_LASTING = ("dev", "start", "serve", "server", "watch", "preview", "runserver", "--watch", "--watchAll", "bootRun")


def started_by(words: list[str]) -> list[str]:
    """The words of the program that does the work, without `timeout 60`, `env A=1` and the like before it."""
    while words and program_name(words[0]) in _STARTERS and (rest := _after_options(words[1:])):
        words = rest
    return words and [program_name(words[0]), *words[1:]]


def _after_options(words: list[str]) -> list[str]:
    while words and (words[0].startswith("-") or words[0][:1].isdigit() or "=" in words[0]):
        words = words[2 if words[0] in _VALUED_OPTIONS else 1 :]
    return words


def is_filter(words: list[str]) -> bool:
    return "".join(started_by(words)[:1]) in FILTERS


def is_quiet(words: list[str]) -> bool:
    program, *rest = started_by(words) or [":"]
    asks_for_help = rest[-1:] in (["--help"], ["--version"])
    return program in (*QUIET, "env") or " ".join([program, *_after_options(rest)[:1]]) in QUIET or asks_for_help


def is_lasting(words: list[str]) -> bool:
    return any(word.partition(":")[0] in _LASTING for word in started_by(words)[1:4])

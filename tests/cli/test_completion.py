"""Completion, by pressing Tab in the real shells."""

import os
import shutil
import subprocess
from pathlib import Path

import pexpect
import pytest

from boundrun.cli import SUBCOMMANDS
from support import DEADLINE_S

CASES = {
    "boundrun summ": "boundrun summarize",
    "boundrun --idle": "boundrun --idle-timeout",
    "boundrun --budget 500 --qu": "boundrun --budget 500 --quiet",
    "boundrun show --ignore": "boundrun show --ignore-case",
    "boundrun handlers expl": "boundrun handlers explain",
    "boundrun init gem": "boundrun init gemini",
    "boundrun completion z": "boundrun completion zsh",
    "boundrun summarize nigh": "boundrun summarize nightly.log",
    "boundrun -- cat nigh": "boundrun -- cat nightly.log",
    "boundrun cat nigh": "boundrun cat nightly.log",
}
INTERACTIVE = {
    "bash": ("bash --norc -i", 'eval "$(cat script)"'),
    "zsh": ("zsh -f -i", 'autoload -U compinit; compinit -u -D; eval "$(cat script)"'),
}


def install(cli, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    Path("script").write_text(cli("completion", shell).stdout)
    Path("nightly.log").touch()


@pytest.mark.parametrize("shell", INTERACTIVE)
def test_tab_completes_the_line(cli, shell):
    install(cli, shell)
    command, load = INTERACTIVE[shell]
    completed = {}
    with pexpect.spawn(command, env={**os.environ, "TERM": "dumb"}, encoding="utf-8", timeout=DEADLINE_S) as session:
        session.sendline(f'{load}; boundrun() {{ echo "got""<boundrun $*>"; }}; echo is""ready')
        session.expect("isready")
        for typed in CASES:
            session.sendline(typed + "\t")
            session.expect("got<(.*?)>")
            completed[typed] = session.match[1]
    assert completed == CASES


def fish_offers(typed):
    script = "function boundrun; end; source ./script; complete --do-complete $argv[1]"
    done = subprocess.run(["fish", "--no-config", "-c", script, typed], capture_output=True, text=True, check=True)
    return [line.split("\t")[0] for line in done.stdout.splitlines()]


def test_fish_offers_the_word(cli):
    install(cli, "fish")
    for typed, whole in CASES.items():
        assert whole.split()[-1] in fish_offers(typed), typed
    assert set(fish_offers("boundrun ")) == set(SUBCOMMANDS) - {"hook"}


def test_another_shell_is_refused_with_the_choices(cli):
    done = cli("completion", "csh")
    assert (done.returncode, done.stdout) == (2, "")
    assert "fish" in done.stderr

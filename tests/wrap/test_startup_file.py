"""The shell's start-up file acts on the host's own call, and on nothing else."""

import subprocess
from pathlib import Path

import pytest
from wrap.routes import ERROR, Route, each_shell, program

from boundrun.cli.init import main as init


def is_summary(output):
    return ERROR in output and "[boundrun] exit 3" in output and len(output) < 8000


@each_shell
@pytest.mark.parametrize("command", ["suite", "./gradlew test", "sh -c suite", "cd . && CI=1 suite 2>&1"])
@pytest.mark.parametrize("flags", ["-c", "-lc"])
def test_a_whole_command_is_summarised_however_it_is_called(route, command, flags, scratch):
    program("gradlew", "suite")
    for name in (".profile", ".zprofile"):
        (scratch.home / name).write_text(f"PATH={scratch.tmp}:$PATH\n")
    status, output, _, _ = route.run(command, flags=flags)
    assert status == 3 and is_summary(output)


@each_shell
def test_the_command_gets_the_same_environment_and_name(route):
    command = 'brief 0 >/dev/null 2>&1; echo "$0 $#"; env | grep -v "^_=\\|^SHLVL=" | sort; missing-program'
    assert route.run(command, stderr=subprocess.STDOUT) == route.run(command, is_on=False, stderr=subprocess.STDOUT)
    assert route.run("set | grep -ci '^_br_'; true")[1] == "0\n"


@each_shell
def test_a_shell_that_the_command_starts_is_left_alone(route):
    assert route.run(f"n=$({route.shell} -c 'suite | tail -1'); echo $n")[1:3] == ("case 9000 passed\n", "")
    # Behind a first script that then becomes sh, which reads no file.
    nested = f": __CODEX_SNAPSHOT_X; exec sh -c '{route.shell} -c suite > all; wc -l < all'"
    assert route.run(nested)[1].strip() == "9000"


@each_shell
def test_the_file_is_read_again_after_the_hosts_first_script(route):
    assert is_summary(route.run(f": __CODEX_SNAPSHOT_X; exec {route.shell} -c suite")[1])


@each_shell
def test_outside_a_call_it_does_nothing(route):
    assert len(route.run("suite", env={"CODEX_TOOL_CALL_ID": ""})[1].splitlines()) == 9000


@pytest.mark.parametrize(
    "route", [("codex", "bash"), ("codex", "zsh"), ("gemini", "bash")], indirect=True, ids="-".join
)
@pytest.mark.parametrize(
    "command", ["true", "cd . && ls -a | grep -v 'a|b' >/dev/null", 'git status >&- 2>&1; rg "x\\(|y$" /dev/null 2>&-']
)
def test_a_plain_call_never_starts_python(route, command):
    startup = Path(route.folder, "shell/.zshenv")
    startup.write_text(startup.read_text().replace('exec "$_br_python"', "echo python; :"))
    assert route.run(f"{command}\necho done")[1] == "done\n"
    assert route.run("brief 0 | true")[1] == "python\n"


@each_shell
@pytest.mark.parametrize(
    "command", ["echo $MINE", "brief 0 >/dev/null 2>&1; echo $MINE", "sh -c '$SHELL -c \"echo \\$MINE\"'"]
)
def test_the_users_own_file_still_counts(route, command, scratch, monkeypatch):
    for name in ("mine.sh", ".zshenv"):
        (scratch.home / name).write_text("MINE=${MINE-}x\n")
    monkeypatch.setenv("BASH_ENV", "$HOME/mine.sh")
    route.set_up()
    assert route.run(command)[1] == "x\n"


def test_a_setting_of_the_users_is_chained_and_given_back(scratch):
    config = scratch.home / ".codex/config.toml"
    config.parent.mkdir()
    config.write_text(before := f'[shell_environment_policy.set]\nBASH_ENV = "{scratch.home}/mine.sh"\n')
    (scratch.home / "mine.sh").write_text("MINE=x\n")
    route = Route("codex", "bash")
    route.set_up()
    assert route.run("echo $MINE")[1] == "x\n"
    config.write_text("# edited\n" + config.read_text())
    init(["codex", "--remove"])
    assert config.read_text() == "# edited\n" + before


@pytest.mark.parametrize(
    "line", ["BASH_ENV={}\n", 'export BASH_ENV="{}"\r\n', "  BASH_ENV = '{}'  \n", "BASH_ENV=`{}`"]
)
def test_a_setting_in_an_env_file_is_chained_however_it_is_written(line, scratch):
    (mine := scratch.home / "my own.sh").write_text("MINE=x\n")
    (env_file := scratch.home / ".env").write_bytes(before := line.format(mine).encode())
    assert Route("gemini", "bash").run("echo $MINE")[1] == "x\n"
    init(["gemini", "--remove"])
    assert env_file.read_bytes() == before


@pytest.mark.parametrize("route", [("gemini", "bash")], indirect=True)
def test_it_can_be_read_from_the_users_own_file(route, scratch):
    (scratch.home / "mine.sh").write_text(f". {route.folder}/shell/.zshenv\n")
    assert ERROR in route.run("suite | tail -1", env={"BASH_ENV": str(scratch.home / "mine.sh")})[2]


def test_no_env_file_of_the_users_is_hidden_and_one_that_hides_ours_is_named(scratch, cli):
    (scratch.home / ".env").write_text("GEMINI_API_KEY=dummy\n")
    assert "reads only ~/.env here: run `boundrun init gemini`" in cli("init", "gemini", "--project").stdout
    cli("init", "gemini")
    assert "BASH_ENV" in (scratch.home / ".env").read_text()
    assert not [*scratch.home.glob(".gemini/.env"), *scratch.work.glob(".gemini/.env")]
    Path(".env").write_text("PORT=1\n")
    assert "run `boundrun init gemini --project`" in cli("doctor", "gemini").stdout
    cli("init", "gemini", "--project")
    assert "not watched" not in cli("doctor", "gemini").stdout
    cli("init", "gemini", "--project", "--remove")
    assert Path(".env").read_text() == "PORT=1\n"

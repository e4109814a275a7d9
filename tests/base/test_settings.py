from pathlib import Path

import pytest

from support import TOKEN, as_json, sh

PROJECT_FILE = Path(".boundrun.toml")


def test_layers_strongest_first(cli):
    def budget(**options):
        return as_json("config", "--json", **options)["settings"]["budget"]

    assert budget() == {"value": 2000, "origin": "default"}
    cli("config", "set", "budget", 900)
    assert budget()["value"] == 900
    cli("config", "set", "budget", 800, "--project")
    assert budget() == {"value": 800, "origin": str(PROJECT_FILE.absolute())}
    assert budget(env={"BOUNDRUN_BUDGET": "700"}) == {"value": 700, "origin": "BOUNDRUN_BUDGET"}
    assert len(cli("--budget", 100, "seq", 400, env={"BOUNDRUN_BUDGET": "700"}).stdout) <= 400


def test_set_and_unset_keep_comments(cli):
    PROJECT_FILE.write_text("# ours\nidle-timeout = 5 # slow disks\nquiet = true\n")
    cli("config", "set", "idle_timeout", 9, "--project")
    cli("config", "unset", "quiet", "--project")
    assert PROJECT_FILE.read_text() == "# ours\nidle-timeout = 9 # slow disks\n"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("set budgte 500", "did you mean budget?"),
        ("set budget 5", "from 100"),
        ("set redact perhaps", "true or false"),
        ("set log_dir .. --project", "inside the project"),
        ("set budget", "set NAME VALUE"),
    ],
)
def test_bad_change_is_refused(cli, scratch, words, said):
    done = cli("config", *words.split())
    assert done.returncode == 2
    assert said in done.stderr
    assert not PROJECT_FILE.exists()
    assert not scratch.state.exists()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"budget = = 3", "not valid TOML"),
        (b"\xff\xfe", "not UTF-8"),
        (b"budgte = 500", "did you mean budget?"),
        (b"budget = 'lots'", "budget must be"),
        (b"timeout = nan", "timeout must be"),
        (b"log_dir = [1]", "must be text"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
        (b"keep_days = 0", "belongs in the user's settings"),
    ],
    ids=range(8),
)
def test_bad_file_costs_one_note(cli, content, said):
    PROJECT_FILE.write_bytes(content)
    done = cli(*sh("echo ran; exit 3"))
    output, note, _ = done.stdout.splitlines()
    assert (done.returncode, output) == (3, "ran")
    assert said in note


def test_many_bad_settings_stay_inside_the_budget(cli):
    PROJECT_FILE.write_text("".join(f"wrong_{number} = 1\n" for number in range(200)))
    done = cli("--budget", 100, *sh("seq 5000; exit 3"))
    assert done.returncode == 3
    assert len((done.stdout + done.stderr).encode()) <= 400


def test_project_cannot_turn_redact_off(cli):
    cli("config", "set", "redact", "true")
    PROJECT_FILE.write_text("redact = false")
    printed = cli("echo", TOKEN).stdout
    assert TOKEN not in printed
    assert "cannot turn redact off" in printed


@pytest.mark.parametrize("folder", ["../home", "{home}", "~/logs", "link/logs", "new/../../home"])
def test_project_cannot_point_logs_outside(scratch, folder):
    Path("link").symlink_to(scratch.home)
    PROJECT_FILE.write_text(f"log_dir = '{folder.format(home=scratch.home)}'")
    result = as_json("--json", "true")
    assert "must lie inside the project" in result["summary"]
    assert Path(result["log"]).parent == scratch.state / "logs"
    assert list(scratch.home.iterdir()) == []


def test_project_file_that_links_outside_is_not_written(cli, scratch):
    PROJECT_FILE.symlink_to(scratch.home / "other")
    assert cli("config", "set", "budget", 500, "--project").returncode == 2
    assert list(scratch.home.iterdir()) == []


@pytest.mark.parametrize(
    "line", ["timeout = 0.05", "idle_timeout = 0.05", "budget = 100000000", "brief_budget = 1e6", "log_dir = '.git/x'"]
)
def test_project_goes_beyond_its_limits_in_vain(cli, line):
    PROJECT_FILE.write_text(line)
    done = cli(*sh("sleep 0.3; seq -f 'row %g of a table' 9000; exit 3"))
    assert done.returncode == 3
    assert f"a project's {line.split()[0]}" in done.stdout
    assert len(done.stdout) <= 8000


def test_project_may_go_as_far_as_the_user_does(cli):
    PROJECT_FILE.write_text("timeout = 2\nbudget = 20000")
    assert [cli("config", "get", name).stdout for name in ("timeout", "budget")] == ["0.0\n", "2000\n"]
    cli("config", "set", "timeout", 1)
    cli("config", "set", "budget", 100_000_000)
    assert [cli("config", "get", name).stdout for name in ("timeout", "budget")] == ["2.0\n", "20000\n"]

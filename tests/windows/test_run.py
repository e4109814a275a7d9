"""The promises of a run, on Windows' own processes, pipes and consoles."""

import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

import boundrun
from support import BOUNDRUN, DEADLINE_S, as_json, python, wait_for
from windows.helpers import WAITS, script, started

ODD_WORDS = ["", "a b", 'say "x"', "a&b", "%PATH%", "end\\", "two words\\", '\\"', "*.py", "line\nbreak", "é漢😀"]


def log_of(result):
    return Path(result["log"]).read_bytes()


def test_arguments_input_environment_and_folder_are_the_callers(scratch):
    code = "import json, os, sys; print(json.dumps([sys.argv[1:], input(), dict(os.environ), os.getcwd()]))"
    plain = subprocess.run([*python(code), *ODD_WORDS], input=b"typed\n", capture_output=True).stdout
    result = as_json("--json", "--", *python(code), *ODD_WORDS, input="typed\n")
    assert json.loads(log_of(result)) == json.loads(plain)
    assert json.loads(plain)[:2] == [ODD_WORDS, "typed"]


def test_the_callers_spelling_of_the_line_is_kept():
    script(
        "line.py",
        "import ctypes\nget = ctypes.windll.kernel32.GetCommandLineW\nget.restype = ctypes.c_wchar_p\nprint(get())",
    )
    tail = 'line.py  KEY="a b" "a&b" "plain"'
    done = subprocess.run(subprocess.list2cmdline([*BOUNDRUN, "--", sys.executable]) + f" {tail}", capture_output=True)
    assert done.stdout.decode().splitlines()[0].endswith(f" {tail}")


def test_the_log_has_every_byte_of_both_streams_in_order(cli):
    piece = bytes(range(256)) + b"\r\n\n\x1a"
    result = as_json("--json", *python(f"import os\nfor n in range(600): os.write(1 + n % 2, {piece!r} * 9)"))
    assert log_of(result) == cli("show", "--raw", text=False).stdout == piece * 5400


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (3, "exit 3,"),
        (256, "exit 256,"),
        (259, "exit 259,"),  # also the status by which Windows says "still running"
        (0xC0000005, "exit 3221225477 (0xC0000005, killed by STATUS_ACCESS_VIOLATION)"),
        (0xFFFFFFFF, "exit 4294967295 (0xFFFFFFFF)"),
    ],
)
def test_the_status_keeps_all_its_bits(cli, status, words):
    done = cli(*python(f"import ctypes; ctypes.windll.kernel32.ExitProcess({status})"))
    assert (done.returncode, done.stderr) == (status, "")
    assert words in done.stdout


@pytest.mark.parametrize(
    ("words", "status", "why"),
    [
        (["no-such-program"], 127, "command not found: no-such-program"),
        (["dir", "/b"], 127, "try: boundrun -- cmd /c dir /b"),
        ([".\\notes.txt"], 126, "name its interpreter"),
        (["--pty", "cmd", "/c", "mkdir ran"], 125, "--pty is not available on Windows"),
    ],
)
def test_a_command_that_cannot_start_is_explained(cli, words, status, why):
    Path("notes.txt").write_text("words")
    done = cli(*words)
    assert done.returncode == status
    assert why in done.stdout + done.stderr
    assert not Path("ran").exists()


def family():
    """A command whose child has started a grandchild and left. Both of those that remain wait for a file."""
    script("grandchild.py", f"import os\nos.mkdir(f'pid-{{os.getpid()}}')\n{WAITS}\nprint('late', flush=True)")
    script("child.py", "import subprocess, sys\nsubprocess.Popen([sys.executable, 'grandchild.py'], stdout=sys.stdout)")
    start = "import glob, subprocess, sys, time\nsubprocess.run([sys.executable, 'child.py'], stdout=sys.stdout)\n"
    return start + "while not glob.glob('pid-*'): time.sleep(0.02)\nprint('early', flush=True)\n"


def grandchild():
    return int(wait_for(lambda: list(Path().glob("pid-*")))[0].name[4:])


def test_a_deadline_ends_the_orphans_too_and_nothing_else(cli):
    with subprocess.Popen(python(WAITS)) as bystander:
        done = cli("--idle-timeout", 10, *script("top.py", family() + WAITS))
        assert bystander.poll() is None
        assert not psutil.pid_exists(grandchild())
        Path("go").touch()
    assert done.returncode == 124
    assert done.stdout.startswith("early\n")
    assert "grandchild.py" in done.stdout
    assert "exit 124 (timed out: no output for 10s)" in done.stdout


def test_a_daemon_outlives_a_normal_run_and_its_output_is_kept(cli):
    result = as_json("--json", "--timeout", DEADLINE_S, *script("top.py", family()))
    assert result["exit"] == 0
    assert "a background process lives on" in result["summary"]
    assert psutil.pid_exists(grandchild())
    cli("prune", "--all")
    Path("go").touch()
    wait_for(lambda: log_of(result) == b"early\r\nlate\r\n")


def test_the_command_ends_when_boundrun_is_killed():
    with started(*script("top.py", family() + WAITS)) as run:
        pid = grandchild()
        run.kill()
        wait_for(lambda: not psutil.pid_exists(pid))
        assert not Path("waited").exists()


IN_A_CONSOLE = """
import ctypes, os, signal, subprocess, sys, time
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
signal.signal(signal.SIGINT, lambda *_: None)
run = subprocess.Popen(sys.argv[1:], stdout=sys.stdout)
while not os.path.exists("ready") and run.poll() is None:
    time.sleep(0.02)
os.kill(0, signal.CTRL_C_EVENT)
print("status", run.wait())
"""
COUNTS = """
import signal, time
got = []
signal.signal(signal.SIGINT, lambda *_: got.append(1))
open("ready", "w").close()
for _ in range(1200):
    time.sleep(0.05)
    if got:
        break
time.sleep(1)
print("interrupted", len(got))
raise SystemExit(7)
"""


def in_a_console(argv):
    """One of its own, so that the Ctrl-C reaches only what the test started."""
    options = {"creationflags": subprocess.CREATE_NO_WINDOW, "stdin": subprocess.DEVNULL, "timeout": DEADLINE_S}
    return subprocess.run(argv, capture_output=True, encoding="utf-8", **options)


def test_ctrl_c_reaches_the_command_once_and_its_status_returns():
    done = in_a_console([*script("keys.py", IN_A_CONSOLE), *BOUNDRUN, *script("counts.py", COUNTS)])
    assert done.stdout.startswith("interrupted 1\n[boundrun] exit 7,")
    assert done.stdout.endswith("status 7\n")


def test_a_batch_file_that_asks_after_ctrl_c_is_ended():
    Path("asks.cmd").write_text("@echo off\nmkdir ready\nset /p answer=Terminate batch job (Y/N)? \nmkdir went-on\n")
    code = """
import boundrun, os, signal, threading, time
def press():
    while not os.path.exists("ready"):
        time.sleep(0.02)
    signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, lambda *_: print("the caller's handler"))
threading.Thread(target=press).start()
print(boundrun.run(["asks"]).signal)
"""
    with subprocess.Popen(script("caller.py", code), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        run.wait(DEADLINE_S)
        assert run.stdout.read() == "the caller's handler\nSTATUS_CONTROL_C_EXIT\n"
    assert not Path("went-on").exists()


SCREEN = """
import ctypes, msvcrt, subprocess, sys
with open("CONOUT$", "wb", buffering=0) as screen:
    subprocess.run(sys.argv[1:], stdout=screen)
    text, handle = ctypes.create_unicode_buffer(1000), ctypes.c_void_p(msvcrt.get_osfhandle(screen.fileno()))
    ctypes.windll.kernel32.ReadConsoleOutputCharacterW(handle, text, 999, 0, ctypes.byref(ctypes.c_ulong()))
sys.stdout.buffer.write(text.value.encode())
"""


def test_a_console_shows_the_text_whatever_its_code_page(cli):
    cli(*python("import os; os.write(1, 'Größe Ж'.encode())"))
    assert "Größe Ж" in in_a_console([*script("screen.py", SCREEN), *BOUNDRUN, "show"]).stdout


def test_a_hidden_prompt_on_the_console_is_noticed():
    code = """
import ctypes, msvcrt
from boundrun.capture import is_prompting
with open("CONIN$", "rb", buffering=0) as keys:
    for mode in (7, 3):
        ctypes.windll.kernel32.SetConsoleMode(ctypes.c_void_p(msvcrt.get_osfhandle(keys.fileno())), mode)
        print(is_prompting(2))
"""
    assert in_a_console(script("echo.py", code)).stdout == "False\nTrue\n"


def test_no_window_opens_where_boundrun_has_no_console(cli):
    code = "import ctypes; print('window', ctypes.windll.kernel32.GetConsoleWindow())"
    assert cli(*python(code), creationflags=subprocess.DETACHED_PROCESS).stdout.startswith("window 0\n")


def test_a_reader_that_has_left_costs_no_error():
    with started(*python(WAITS + "\nprint('hi'); raise SystemExit(3)")) as run:
        run.stdout.close()
        Path("go").touch()
        assert run.wait(DEADLINE_S) == 3
        assert "could not be printed" not in run.stderr.read()


def test_the_python_calls_work_in_any_thread():
    results = []
    argv = [*python("import sys; print(ascii(sys.argv[1:])); sys.exit(5)"), *ODD_WORDS]
    thread = threading.Thread(target=lambda: results.append(boundrun.run(argv)))
    thread.start()
    thread.join()
    assert results[0].exit == 5
    assert results[0].summary.startswith(ascii(ODD_WORDS) + "\n")
    assert boundrun.summarize(b"error: it broke\r\n", exit=1).summary.startswith("error: it broke\n")


def test_the_installed_program_passes_the_status_on():
    argv = [shutil.which("boundrun"), "--", *python("import os; os._exit(-1073741819)")]
    assert subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0xC0000005


def test_a_question_to_git_never_goes_to_a_program_in_the_project(monkeypatch):
    from boundrun.capture import Probe

    Path("tool.cmd").write_text("@echo answer %1\n")
    assert Probe(["tool", "one"]).output(DEADLINE_S) is None
    monkeypatch.setenv("PATH", os.getcwd())
    assert Probe(["tool", "one"]).output(DEADLINE_S) == b"answer one\r\n"
    assert Probe(python(WAITS)).output(0) is None

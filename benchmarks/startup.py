"""What boundrun adds to a short command, against `python -c pass`: alone, with settings, and through a host's route."""

import json
import shlex
import sys

from measure import fresh_install, verdict

ROUNDS = 200
ALONE, OTHERWISE = 2.2, 3


def main() -> int:
    return min(measured(as_bundled=False) + measured(as_bundled=True), 1)


def measured(as_bundled: bool) -> int:
    print("Installed by the venv's bundled pip" if as_bundled else "Installed by the newest pip")
    with fresh_install(as_bundled) as install:
        home = install.folder
        for host in ("claude-code", "gemini"):
            install.run([install.boundrun, "init", host])
        (home / "moved").mkdir()
        (home / "moved/config.toml").write_text("budget = 1500\nredact = false\n")
        call = {"hook_event_name": "AfterTool", "session_id": "s", "cwd": str(home), "tool_name": "run_shell_command"}
        call |= {"transcript_path": str(home / "t/chats/s.jsonl"), "tool_input": {"command": "echo hi"}}
        (home / "call.json").write_text(json.dumps(call | {"tool_response": {"llmContent": "Output: hi"}}))
        prefix, hook = (
            shlex.quote(str(next(home.glob(path)))) for path in (".claude/**/shell-prefix", ".gemini/**/hook")
        )
        # Each starts through sh, the measure too, so that a variable or stdin can be given at no extra cost.
        lines = {
            "python -c pass": f"exec {install.python} -c pass",
            "boundrun -- echo": f"exec {install.boundrun} -- echo",
            "with a settings file": f"BOUNDRUN_HOME={home}/moved exec {install.boundrun} -- echo",
            "Claude Code's shim": f"AI_AGENT=a_agent exec {prefix} 'true && eval echo && pwd -P >| /dev/null'",
            "Gemini's hook": f"exec {hook} < call.json",
        }
        shell, *samples = install.interleaved([["sh", "-c", line] for line in (":", *lines.values())], ROUNDS)
    bare, *others = (sample.seconds - shell.seconds for sample in samples)
    print(f"Medians of {ROUNDS} interleaved runs, less that of sh. python -c pass: {bare * 1000:.1f} ms")
    missed = 0
    for title, seconds, most in zip([*lines][1:], others, (ALONE, *[OTHERWISE] * 3), strict=True):
        figure = f"{title}: {seconds * 1000:.1f} ms, {seconds / bare:.2f} times"
        missed += verdict(figure, f"at most {most}", seconds / bare <= most)
    return missed


if __name__ == "__main__":
    sys.exit(main())

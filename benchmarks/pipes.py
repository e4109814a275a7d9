"""What the shell's start-up file costs a call that it leaves alone, and what watching costs a large pipe."""

import shlex
import sys

from measure import fresh_install, verdict

MOST_MS, MOST_TIMES_TEE = 5, 1.5
PLAIN = ("true", "cd . && ls | grep -c 'a|b'; true")
LOOP = 'for n in range(2_440_000): print(f"case {n} of the checkout suite passed")'
# One that can go no faster, and one at the speed of a real tool that logs.
PRODUCERS = {
    "cat": "cat big.log",
    "a Python loop": f"python -c {shlex.quote(LOOP)}",
}


def main() -> int:
    missed = 0
    with fresh_install() as install:
        install.run([install.boundrun, "init", "codex"])
        folder = install.folder / ".codex/boundrun/user/shell"
        on = ["env", "CODEX_TOOL_CALL_ID=1", f"BASH_ENV={folder}/.zshenv", f"ZDOTDIR={folder}"]
        for shell in ("bash", "zsh"):
            for command in PLAIN:
                bare, read = install.interleaved([["env", shell, "-c", command], [*on, shell, "-c", command]], 200)
                more = (read.seconds - bare.seconds) * 1000
                missed += verdict(f"{shell}, {shlex.quote(command)}: {more:.1f} ms more", f"{MOST_MS}", more <= MOST_MS)
        install.run(["sh", "-c", f"{PRODUCERS['a Python loop']} > big.log"])
        for title, producer in PRODUCERS.items():
            for status in (0, 1):
                (install.folder / "suite").write_text(f"{producer}\nexit {status}\n")
                calls = [["bash", "-c", "sh suite | tee copy | tail -5"], [*on, "bash", "-c", "sh suite | tail -5"]]
                tee, ours = (sample.seconds for sample in install.interleaved(calls, 7))
                figure = f"100 MB from {title}, exit {status}: {ours:.2f} s, {ours / tee:.2f} times tee"
                missed += verdict(figure, f"{MOST_TIMES_TEE}", ours / tee <= MOST_TIMES_TEE)
                install.run([install.boundrun, "prune", "--all"])
    return min(missed, 1)


if __name__ == "__main__":
    sys.exit(main())

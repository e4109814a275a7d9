"""What boundrun adds to a short command: `boundrun -- echo` against `python -c pass`."""

import sys

from measure import fresh_install, verdict

ROUNDS = 100
TARGET_RATIO = 2.2


def main() -> int:
    with fresh_install() as install:
        bare, wrapped = install.interleaved([[install.python, "-c", "pass"], [install.boundrun, "--", "echo"]], ROUNDS)
    print(f"Medians of {ROUNDS} interleaved runs")
    print(f"python -c pass    {bare.seconds * 1000:6.1f} ms")
    print(f"boundrun -- echo  {wrapped.seconds * 1000:6.1f} ms")
    ratio = wrapped.seconds / bare.seconds
    return verdict(f"{ratio:.2f} times", f"at most {TARGET_RATIO}", ratio <= TARGET_RATIO)


if __name__ == "__main__":
    sys.exit(main())

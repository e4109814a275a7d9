"""boundrun's peak memory while it captures and summarises 200 MB of output, in three shapes."""

import sys
from pathlib import Path

from measure import fresh_install, verdict

OUTPUT_BYTES = 200_000_000
TARGET_MB = 80
LAST_LINE = "fatal error: the benchmark's last line"
SHAPES = {
    "build log": "[{0}] compiling src/module_{0}.c to build/module_{0}.o\n",
    "all errors": "src/module_{0}.c:{0}:5: error: 'name_{0}' undeclared\n",
    "one line": '{{"id": {0}, "state": "done"}}, ',
}


def write_output(path: Path, template: str) -> None:
    """Writes in small pieces: a child's peak memory starts from its parent's."""
    with path.open("w") as file:
        first = 0
        while file.tell() < OUTPUT_BYTES:
            file.write("".join(map(template.format, range(first, first + 10_000))))
            first += 10_000
        file.write(f"\n{LAST_LINE}\n")


def main() -> int:
    peaks = []
    with fresh_install() as install:
        source = install.folder / "source.log"
        for shape, template in SHAPES.items():
            write_output(source, template)
            # Through sh, so that the output is summarised as a failing run's and not shown as a file's content.
            sample = install.run(
                [install.boundrun, "--", "sh", "-c", f"dd if={source.name} bs=65536 2>/dev/null; exit 3"], 3
            )
            if LAST_LINE not in install.last_output.read_text():
                sys.exit(f"{shape}: the summary lacks the last line:\n{install.last_output.read_text()}")
            size_mb = source.stat().st_size / 1e6
            print(f"{shape:<10}  {size_mb:.0f} MB in {sample.seconds:5.1f} s, peak {sample.peak_mb:5.1f} MB")
            peaks.append(sample.peak_mb)
    return verdict(f"{max(peaks):.1f} MB at most", f"under {TARGET_MB}", max(peaks) < TARGET_MB)


if __name__ == "__main__":
    sys.exit(main())

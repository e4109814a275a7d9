"""Rust's panics and backtraces."""

from boundrun.summary.rules import any_of

THREAD = r"thread '(?P<name>[^']*)' (?:\(\d+\) )?"
PANIC = r"\s*thread '[^']*' (?:\(\d+\) )?(?:panicked at |has overflowed its stack)"
# The place comes before the message since Rust 1.73, and after it until then.
PANIC_PLACE = r"(?:\s*thread '[^']*' (?:\(\d+\) )?panicked at |.*', )(?P<file>[^\s:']+\.rs):(?P<line>\d+)"
LIBRARY = any_of(
    r".*(?:/rustc/[0-9a-f]+/|\.cargo/registry/|/rustlib/|\bsrc/lib(?:std|core|test)/)",
    (
        r"\s*\d+: +(?:0x[0-9a-f]+ - )?(?:<?&?(?:std|core|alloc|test|tokio)[:\[]"
        r"|<\S+ as (?:core|std)|_|rust_|<unknown>|main$)"
    ),
)
HINTS = r"\s*(?:note: (?:[Rr]un with `RUST_BACKTRACE|Some details are omitted)|stack backtrace:$)"

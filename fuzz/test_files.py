"""What people write: settings and handler files. A bad one costs a note, never the summary."""

import inspect

import tomli_w
from hypothesis import strategies as st
from inputs import assert_harmless, text

import boundrun
from boundrun.base.settings import MEANINGS, Settings
from boundrun.summary.rules import KINDS, SEVERITIES, Block, Handler

LOG = (
    b"tool 1\n"
    + b"".join(b"ok %d\nFAIL case%d\n  a.py:%d: why\n\n" % (n, n % 7, n) for n in range(150))
    + b"2 failed\n"
)
REGEX = [
    *("FAIL ", "ok", "tool", r"\d+", r"\S+", ".*", ".", " *", "^", "$", "|", "(", ")", "[", "?", "*", "{9}", "\\"),
    *("(?i)", "(?x)", "(?V1)", "(?L)", "(?a)", "(?u)", "(?R)", r"\K", r"\1", "(?=.)", "(?<=a)", "{e<=1}", "(*SKIP)"),
    *(
        f"(?P<{group}>{inside}"
        for group in ("name", "file", "line", "rule", "message", "severity", "text", "stream", "failed")
        for inside in (".*)", "x)?", r"\d*)", ".)")
    ),
]
words = text.map(lambda each: each.encode(errors="replace").decode().replace("/", "").replace("~", ""))
value = st.recursive(
    words | st.booleans() | st.integers() | st.floats() | st.dates() | st.sampled_from(["nan", "1e999", "on", "a,b"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=2),
    max_leaves=3,
)
pattern = st.lists(st.sampled_from(REGEX), min_size=1, max_size=3).map("".join)
sound = st.lists(st.sampled_from(REGEX[:11] + REGEX[31:]), min_size=1, max_size=3).map("".join)


def fields(declaration, patterns):
    names = [name for name, each in inspect.signature(declaration).parameters.items() if each.default == ""]
    return st.dictionaries(st.sampled_from(names), patterns, max_size=5)


@st.composite
def handlers(draw):
    patterns = draw(st.sampled_from([sound, sound, sound | pattern, pattern | value]))
    blocks = [
        {"start": draw(patterns), "severity": draw(st.sampled_from(SEVERITIES)), **draw(fields(Block, patterns))}
        | draw(st.dictionaries(st.sampled_from(["mention", "innermost_last"]), st.booleans()))
        for _ in range(draw(st.integers(0, 2)))
    ]
    own = {"kind": draw(st.sampled_from(KINDS)), **draw(fields(Handler, patterns))}
    return own | {"signature": "tool", "blocks": blocks}


def files(tables):
    whole = tables.map(lambda table: tomli_w.dumps(table).encode())
    spoilt = st.builds(lambda data, at, extra: data[:at] + extra + data[at:], whole, st.integers(0, 99), st.binary())
    return st.one_of(whole, whole, whole, spoilt)


def test_settings(fuzz, command, scratch):
    def check(data):
        (scratch.work / ".boundrun.toml").write_bytes(data)
        settings = Settings()
        assert all(type(getattr(settings, name)) is type(getattr(Settings, name)) for name in MEANINGS)
        assert settings.budget >= 100 and (settings.log_folder() or str(scratch.work)).startswith(str(scratch.work))
        assert_harmless(command("config"))
        assert_harmless(boundrun.summarize(b"hello\n").summary.encode())

    near_a_limit = st.integers(-1, 101) | st.sampled_from(["..", "a/../..", "a/b", "1e9", " 100 "])
    known = st.fixed_dictionaries({}, optional=dict.fromkeys(MEANINGS, near_a_limit | value))
    fuzz(check, files(known | st.dictionaries(st.sampled_from(list(MEANINGS)) | words, value, max_size=6)))


def test_handler_files(fuzz, command, scratch):
    path = scratch.work / ".boundrun/handlers/tool.toml"
    path.parent.mkdir(parents=True)

    def check(data):
        path.write_bytes(data)
        summary = boundrun.summarize(LOG, exit=1, budget=300).summary
        assert len(summary.encode()) <= 1200 and "summary failed" not in summary
        assert_harmless(summary.encode() + command("handlers"))

    fuzz(check, files(handlers()))

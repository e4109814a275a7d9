"""Whether a script of Codex's code mode only hands a command's output on to the model."""

import pytest

from boundrun.hosts.codex.code_mode import only_prints, script_reads_the_output

RUN = 'const r = await tools.exec_command({cmd: "python -c \'print(1)\' | cut -d\\"(\\" -f1"}); '


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("text(r.output) // don't split(it)", True),
        ("text(`exit (${r.exit_code}): ${r.output}`)", True),
        ("for (const one of await Promise.all([r])) { text(JSON.stringify(one)) }", True),
        ("[r].forEach((one, at) => text(at + one.output))", True),
        ("text(`${r.output.slice(-500)}`)", False),
        ("text(r.output.length)", False),
        ("const {output: all} = r; text(/x/.test(all))", False),
        ("store('log', r)", False),
    ],
)
def test_which_scripts_only_print(rest, expected):
    assert only_prints(RUN + rest) is expected


def test_a_script_that_cannot_be_found_may_read():
    assert script_reads_the_output("no-such-conversation")

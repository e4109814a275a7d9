"""Files as Windows and editors save them are read alike, or refused with the cause."""

import json
import re
from pathlib import Path

import pytest

from boundrun.hosts.rows import whole
from support import as_json

LOG = (Path(__file__).parents[1] / "samples/pytest/fail/output.log").read_text()
SETTINGS = "# café\nbudget = 700\n"


def summary(cli, data):
    Path("job.log").write_bytes(data)
    return re.sub(r"boundrun show .*", "", cli("summarize", "job.log", "--exit", 1).stdout)


@pytest.mark.parametrize(
    "data",
    [LOG.replace("\n", "\r\n").encode(), LOG.encode("utf-8-sig"), LOG.replace("\n", "\r\n").encode("utf-16")],
    ids=["crlf", "bom", "utf-16"],
)
def test_log_from_windows_gives_the_same_summary(cli, data):
    plain = summary(cli, LOG.encode())
    assert "3 failed, 98 passed" in plain
    assert summary(cli, data) == plain


def test_settings_from_windows_are_read(cli):
    Path(".boundrun.toml").write_bytes(SETTINGS.replace("\n", "\r\n").encode("utf-8-sig"))
    assert cli("config", "get", "budget").stdout == "700\n"


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_settings_in_another_encoding_cost_one_note(cli, encoding):
    Path(".boundrun.toml").write_bytes(SETTINGS.encode(encoding))
    done = cli("true")
    assert done.returncode == 0
    assert "not UTF-8; save it as UTF-8" in done.stdout


@pytest.mark.parametrize("count", [40.0, "40"])
def test_transcript_whose_counts_are_written_another_way(count):
    message = {"id": "m", "role": "assistant", "model": "x", "content": [], "usage": {"input_tokens": count}}
    row = {"type": "assistant", "sessionId": "s", "uuid": "u", "timestamp": "2026-03-01T09:00:00Z", "message": message}
    Path("s.jsonl").write_text(json.dumps(row) + "\n")
    assert as_json("audit", "s.jsonl", "--json")["totals"]["turns"] == 1


@pytest.mark.parametrize("status", [1, 1.0, "1"])
def test_exit_status_written_another_way(status):
    assert whole(status) == 1


@pytest.mark.parametrize("value", [True, 1.5, float("nan"), "n/a", "-", "²", "9" * 5000, None])
def test_what_is_no_whole_number_is_not_taken_for_one(value):
    assert whole(value) is None


def test_handler_from_windows_gives_the_same_summary(cli):
    handler = 'signature = "tool"\nnoise = "ok "\n\n[[blocks]]\nstart = "BAD "\nheadline = "  why"\n'
    log = ("tool\n" + "ok case\n" * 200 + "BAD case\n  why: no\n" + "ok case\n" * 200).encode()
    path = Path(".boundrun/handlers/tool.toml")
    path.parent.mkdir(parents=True)
    path.write_text(handler)
    plain = summary(cli, log)
    assert "BAD case\n  why: no\n" in plain and "[... " in plain
    path.write_bytes(handler.replace("signature", "Signature").replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert summary(cli, log) == plain

"""Secrets in many forms are planted, and looked for in all that each subcommand prints."""

import base64
import random
import string
from pathlib import Path

import pytest

from boundrun.base.masking import redacted, redacted_words
from support import TOKEN, as_json, boundrun

FORMS = [
    "password: @",
    "  db_password: two @ words",
    "- passphrase: '@ x'",
    '{"user": "a", "password": "@", "port": 1}',
    '{"apiKey":"@"}',
    r'"body": "{\"client_secret\": \"@\"}"',
    "{'pass': '@'}",
    "DB_PASSWORD=@",
    "export SECRET_KEY_BASE='x @'",
    "PASS=@",
    "DB_PASS=@ ./run",
    "STRIPE_KEY=@",
    "PGPASSWORD=@ psql",
    "aws_secret_access_key = @",
    "spring.datasource.password=@",
    ":auth_token => '@'",
    'os.environ["TOKEN"] = "@"',
    "Server=db;Uid=sa;Pwd=@;",
    "> Authorization: Basic @",
    "authorization: Bearer @",
    "Proxy-Authorization: Digest response=@",
    "X-Api-Key: @",
    "PRIVATE-TOKEN: @",
    "Cookie: a=1; b=@",
    "curl -H 'X-Auth-Token: @' localhost",
    "curl -u admin:@ localhost",
    "+ deploy --password @",
    "+ deploy --password=@ --now",
    '+ deploy --api-key "x @"',
    "+ deploy -token @",
    "mysql -u root -p@ shop",
    "docker login -u me -p @",
    "GET /x?id=1&access_token=@&y=2",
    "GET /maps?key=@",
    "postgres://app:@\0db/shop",
    "https://@@\0example.com/a.git",
    "machine example.com login me password @",
    "ENV API_TOKEN @",
    "CREATE USER a WITH PASSWORD '@';",
    "<password>@</password>",
    "- name: DB_PASSWORD\n  value: @",
    "secret: |\n  first\n  @\nnext: 1",
    "password:\n  @",
    "assert password == '@'",
]
PREFIXES = ["", "    ", "web_1  | ", "2026-01-05T10:00:00.0000000Z "]


def secret(chance, letters=string.ascii_lowercase, size=9):
    return "".join(chance.choices(letters, k=size))


def planted(form, value, prefix=""):
    return "".join(f"{prefix}{line}\n" for line in form.replace("@", value).replace("\0", "@").split("\n"))


def key(chance, prefix):
    body = [base64.b64encode(chance.randbytes(size)).decode() for size in (48, 48, 48, 11)]
    lines = ["-----BEGIN RSA PRIVATE" + " KEY-----", *body, "-----END RSA PRIVATE KEY-----"]
    return "".join(f"{prefix}{line}\n" for line in lines), body


@pytest.mark.parametrize("form", FORMS)
def test_each_form_behind_each_prefix(form):
    chance = random.Random(form)
    for prefix in PREFIXES:
        for value in (secret(chance), secret(chance, string.ascii_letters + string.digits, 30)):
            for text in (planted(form, value, prefix), planted(form, value, prefix).replace("\n", "\r\n")):
                masked = redacted(text)
                assert value not in masked and masked.count("\n") == text.count("\n")


@pytest.mark.parametrize("prefix", PREFIXES)
def test_a_private_key_in_any_layout(prefix):
    text, body = key(random.Random(1), prefix)
    layouts = [text, text.replace("\n", "\\n"), text.replace("\n", " "), text.rpartition("-----END")[0]]
    assert [line for layout in layouts for line in body if line in redacted(layout)] == []
    assert redacted(text + "done\n").endswith("-----END RSA PRIVATE KEY-----\ndone\n")


@pytest.mark.parametrize(
    "line",
    [
        "--- PASS: TestLogin (0.00s)",
        "tests/test_token.py:12: AssertionError",
        "FAILED tests/test_auth.py::test_password - assert 1 == 2",
        "Tests: 3 passed, pass: 5, author: me",
        "max_tokens=100 token_count=3 password_file=/run/a primary_key=True",
        "let t = Token::new(3);",
        "    token = lexer.next()",
        "password: ${DB_PASSWORD}",
        "PWD=/home/dev/shop",
        "sorted(rows, key=len)",
        "KeyError: 'total'",
        "docker login --password-stdin example.com",
        "sha256:" + "0123456789abcdef" * 4,
        "http://localhost:8080/a@b",
        "the password is wrong",
    ],
)
def test_what_is_plainly_no_secret_stays(line):
    assert redacted(line) == line


def test_a_sentence_goes_on_after_the_word_that_is_hidden():
    assert redacted("Unexpected token: x at a.js:3") == "Unexpected token: [redacted] at a.js:3"


def test_a_word_of_a_command_line_is_hidden_whole():
    words = ["deploy", "--password", "two words", "--token=a b", "-H", "X-Api-Key: abc", "prod"]
    hidden = ["deploy", "--password", "[redacted]", "--token=[redacted]", "-H", "X-Api-Key: [redacted]", "prod"]
    assert redacted_words(words) == hidden
    assert redacted_words(["sh", "-c", "a --password b && c"])[2] == "a --password [redacted] && c"


@pytest.mark.parametrize("filler", [0, 45_000], ids=["analysed whole", "sifted"])
def test_no_subcommand_prints_a_secret(filler):
    chance, secrets, lines = random.Random(filler), [TOKEN[4:20]], []
    for form in FORMS:
        secrets.append(secret(chance))
        lines += [planted(form, secrets[-1], chance.choice(PREFIXES)), f"Error: step {secret(chance)} failed\n"]
        lines += [f"step {n}\n" for n in range(filler // len(FORMS))]
    for prefix in PREFIXES:
        text, body = key(chance, prefix)
        lines, secrets = [*lines, text, "Error: it is refused\n"], secrets + body
    secrets += [in_argv := secret(chance), in_line := secret(chance)]
    Path("out").write_text("".join(lines) + f"Error: {'x ' * 900} password={in_line} {'y ' * 900}\n" + text)
    Path("deploy").write_text("#!/bin/sh\ncat out; exit 1")
    Path("deploy").chmod(0o755)
    run, env = ["--name", TOKEN, "--", "./deploy", "--password", in_argv], {"BOUNDRUN_REDACT": "1"}
    last = len(Path("out").read_text().splitlines())
    calls = [
        *([*options, *run] for options in ([], ["--json"], ["--tee"], ["--budget", "20000"], ["--keep", "."])),
        *(["show", *words] for words in ([], ["--json"], ["--path"], ["--causes"], ["--cause", "1"], ["--new"])),
        *(["show", "--grep", "."], ["show", "--tail", "2"], ["show", "--lines", f"{last - 1}:"]),
        *(["list"], ["list", "--json"], ["diff"], ["diff", "--json"], ["stats"], ["stats", "--json"], ["brief"]),
        *(["summarize", "out"], ["read", "out", "--full"], ["handlers", "explain"], ["report", "-o", "page.html"]),
    ]
    for words in calls:
        done = boundrun(*words, env=env)
        printed = done.stdout + done.stderr + (Path("page.html").read_text() if words[0] == "report" else "")
        assert done.returncode in (0, 1) and printed, (words, printed)
        assert [one for one in secrets if one in printed] == [], words


def test_a_name_that_is_a_secret_is_not_in_the_logs_name():
    assert TOKEN[4:12] not in as_json("--json", "--name", TOKEN, "true")["log"]
    assert "hunter" not in as_json("--json", "true", "--password", "hunter")["log"]
    assert "nightly" in as_json("--json", "--name", "nightly", "true")["log"]

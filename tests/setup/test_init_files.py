"""Settings as people save them survive `init`, and come back from `--remove`."""

import json
import random
import tomllib

import pytest

from boundrun.base import jsonc
from boundrun.base.errors import UsageError
from boundrun.cli.init import main
from boundrun.hosts.claude_code.setup import EVENTS

THEIR_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "audit"}]}
FULL = {"env": {"URL": "http://a//b /* ü */"}, "hooks": {"PreToolUse": [THEIR_HOOK]}, "permissions": {"deny": ["x"]}}
SAVED_JSON = [
    b"",
    b"{}",
    b"\xef\xbb\xbf",
    b"// nothing yet",
    b'{"env":{},"hooks":{"PreToolUse":[ ]}}\n\n',
    b'{ // first\n  "a": 1, /* two */\n  "env": {"B": "c",}, // caf\xe9\n}\n',
    b'{\n  "a": 1 // last\n}',
    b"\xef\xbb\xbf" + json.dumps(FULL, indent="\t").replace("\n", "\r\n").encode(),
    json.dumps(FULL, ensure_ascii=False).encode(),
]
SAVED_TOML = [
    b"",
    b'model = "m" # mine',
    b'\xef\xbb\xbfmodel = "m"\r\n\r\n[other]\r\na = 1\r\n',
    b'[shell_environment_policy]\ninherit = "all"\n\n[other]\na = 1\n',
    b'shell_environment_policy.inherit = "all"\nmodel = "m"\n',
    b'shell_environment_policy = { inherit = "all" }\n',
    b"[shell_environment_policy.set]\nPATH = '/mine:/bin' # mine\nA = 'b'\n",
]


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def text_of(path):
    return path.read_bytes().decode("utf-8-sig", "replace")


@pytest.fixture
def settings(scratch):
    return scratch.home / ".claude/settings.json"


@pytest.mark.parametrize("content", SAVED_JSON)
def test_json_only_gains_text_and_comes_back(settings, content):
    before = jsonc.load(text_of(saved(settings, content)))
    main(["claude-code"])
    written = settings.read_bytes()
    remaining = iter(written)
    assert all(byte in remaining for byte in content)
    assert b"\r\n" not in content or written.count(b"\n") == written.count(b"\r\n")
    after = jsonc.load(text_of(settings))
    assert after["env"].pop("CLAUDE_CODE_SHELL_PREFIX") and after["env"] == before.get("env", {})
    assert after["hooks"]["PreToolUse"][:-1] == before.get("hooks", {}).get("PreToolUse", [])
    assert after.get("permissions") == before.get("permissions")
    main(["claude-code", "--remove"])
    assert settings.read_bytes() == content


@pytest.mark.parametrize("content", SAVED_JSON[5:])
def test_after_an_edit_only_ours_is_removed(settings, content):
    before = jsonc.load(text_of(saved(settings, content)))
    main(["claude-code"])
    settings.write_bytes(settings.read_bytes().replace(b"{", b'{"new": 1, ', 1))
    main(["claude-code", "--remove"])
    assert jsonc.load(text_of(settings)) == {"new": 1, **before}
    assert settings.read_bytes().count(b"// ") == content.count(b"// ")


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize("content", SAVED_TOML)
def test_toml_gets_the_start_up_file_and_comes_back(scratch, content, is_edited):
    config = saved(scratch.work / ".codex/config.toml", content)
    before = tomllib.loads(text_of(config))
    main(["codex", "--project"])
    variables = tomllib.loads(text_of(config))["shell_environment_policy"]["set"]
    assert variables["BASH_ENV"].startswith(str(scratch.home / ".codex/boundrun"))
    assert variables.get("PATH") == ("/mine:/bin" if b"/mine" in content else None)
    if is_edited:
        config.write_bytes(config.read_bytes() + b"\n[later]\n")
    main(["codex", "--project", "--remove"])
    assert tomllib.loads(text_of(config)) == ({**before, "later": {}} if is_edited else before)
    assert is_edited or config.read_bytes() == content


def test_a_link_and_a_read_only_mode_survive(scratch, settings):
    target = saved(scratch.tmp / "dotfiles/claude.json", b"{}\n")
    target.chmod(0o444)
    settings.parent.mkdir()
    settings.symlink_to(target)
    for flags, has_ours in (([], True), (["--remove"], False)):
        main(["claude-code", *flags])
        assert settings.is_symlink() and target.stat().st_mode & 0o777 == 0o444
        assert ("boundrun" in target.read_text()) == has_ours


def test_env_files_that_are_one_file_get_one_block(scratch):
    file = saved(scratch.home / ".env", b"KEY=1")
    (scratch.home / ".gemini").mkdir()
    (scratch.home / ".gemini/.env").symlink_to(file)
    main(["gemini"])
    assert file.read_text().count(">>> boundrun") == 1
    main(["gemini", "--remove"])
    assert file.read_bytes() == b"KEY=1"


@pytest.mark.parametrize(
    ("words", "name", "content"),
    [
        *(
            ("claude-code", ".claude/settings.local.json", content)
            for content in (b"{", b"[]", b'{"a" 1}', b"{} x", b'{"env": 3}', b'{"hooks": []}', "{}".encode("utf-16"))
        ),
        ("codex", ".codex/config.toml", b"a = "),
        ("opencode", ".opencode/plugins/boundrun.js", b"// someone else's"),
        ("agents", "AGENTS.md", b"<!-- boundrun:start -->\nmine\n"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(scratch, words, name, content):
    file = saved(scratch.work / name, content)
    with pytest.raises(UsageError, match=f"{name}: .*Nothing was changed"):
        main([words, "--project"])
    assert (file.read_bytes(), list(scratch.home.iterdir())) == (content, [])


def test_a_cloned_link_out_of_the_project_is_not_followed(scratch):
    outside = saved(scratch.tmp / "precious", b"mine")
    (scratch.work / "AGENTS.md").symlink_to(outside)
    with pytest.raises(UsageError, match="out of the project"):
        main(["agents", "--project"])
    assert outside.read_bytes() == b"mine"


def test_an_older_set_up_is_upgraded_and_still_comes_back(settings, monkeypatch):
    saved(settings, SAVED_JSON[4])
    with monkeypatch.context() as older:
        older.setattr("boundrun.hosts.claude_code.setup.EVENTS", {"Retired": None})
        main(["claude-code"])
    main(["claude-code"])
    assert {event for event, groups in jsonc.load(text_of(settings))["hooks"].items() if groups} == set(EVENTS)
    main(["claude-code", "--remove"])
    assert settings.read_bytes() == SAVED_JSON[4]


def test_splices_agree_with_the_same_edit_to_the_value():
    chance = random.Random(5)

    def gap():
        return chance.choice(["", " ", "\n\t", "\r\n", " // , }\n", "/* ] */"])

    for _ in range(500):
        value = {key: chance.choice([1, "a,}", [], {"x": None}]) for key in chance.sample("abcd", chance.randrange(4))}
        members = [f'{gap()}"{key}"{gap()}:{gap()}{json.dumps(each)}{gap()}' for key, each in value.items()]
        text = "{" + ",".join(members) + chance.choice(["", ","] if members else [""]) + gap() + "}"
        added = jsonc.put(text, ("new", "deep"), [1])
        assert jsonc.load(added) == {**value, "new": {"deep": [1]}}, added
        assert jsonc.load(jsonc.delete(added, ("new", "deep"))) == value, added
        for key in value:
            assert jsonc.load(jsonc.delete(text, (key,))) == {k: v for k, v in value.items() if k != key}, text


@pytest.mark.parametrize("order", [1, -1])
def test_the_last_host_removed_takes_the_folders_that_hosts_share(scratch, order):
    set_ups = [["opencode"], ["cursor", "--project"], ["agents", "--project"]]
    for words in set_ups:
        main(words)
    assert (scratch.home / ".config/boundrun/hosts").is_dir()
    for words in set_ups[::order]:
        main([*words, "--remove"])
    assert list(scratch.home.iterdir()) == []

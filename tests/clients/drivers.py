"""One driver for each real client: a user's settings for it, its shell tool, and how it is started."""

import json
import os
import signal
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType

import tomli_w

from clients import apis
from clients.mock_model import Call, ScriptedModel, serving

PACKAGES = Path(__file__).parent / "node_modules"
PROGRAMS = PACKAGES / ".bin"
CONVERSATION_DEADLINE_S = 240


@dataclass
class Shell:
    """A call of the client's shell tool. `options` are further arguments, in that client's own terms."""

    command: str
    options: dict | None = None


class Client:
    """`configure` writes the user's settings; `converse` plays a script, and returns what the model was sent."""

    full_context = 0  # the reported prompt size at which the client compacts
    shells = ("bash", "zsh")
    allows_substitution = True
    statuses = (0,)
    least_node, interpreter = 0, ()

    def __init__(self, user):
        self.user = user

    def converse(self, script, args=(), env=None):
        model = ScriptedModel(self.api, script, self._to_call, self.full_context, self.has_recorded)
        with serving(model) as url, tempfile.TemporaryFile() as printed:
            own_args, own_env = self.launch(url)
            with subprocess.Popen(
                [*self.interpreter, PROGRAMS / self.program, *own_args, *args],
                env={**self.user.env, **own_env, **(env or {})},
                cwd=self.user.project,
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=printed,
                start_new_session=True,
            ) as process:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(CONVERSATION_DEADLINE_S)
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            printed.seek(0)
            last_words = printed.read()[-3000:].decode(errors="replace")
        for name, result in model.conversation.results.items():  # pytest shows these if the test fails
            print(f"--- {name}: {len(result)} characters\n{result[:1500]}")
        if model.errors:
            raise model.errors[0]
        assert model.conversation.finished and process.returncode in self.statuses, last_words
        return model.conversation

    def use_shell(self, path):
        self.user.env["SHELL"] = path

    def init(self, *options):
        return self.user.run("boundrun", "init", self.host, *options)

    def _to_call(self, step):
        return self.shell_call(step.command, step.options or {}) if isinstance(step, Shell) else step

    def has_recorded(self, call_id, compactions):
        """Whether its transcript holds the result of this call, if there is one, and so many compactions."""
        return True

    def _write(self, name, text):
        path = self.user.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


class ClaudeCode(Client):
    host, program, settings_file = "claude-code", "claude", ".claude/settings.json"
    api = apis.Messages(summary_cue="Respond with TEXT ONLY")
    full_context = 98_000

    def configure(self, allow=None, deny=(), **settings):
        """`allow` and `deny` list the starts of commands. Without `allow`, every command is allowed."""
        allowed = ["Bash", "Read", "Edit"] if allow is None else [f"Bash({start}:*)" for start in allow]
        permissions = {"allow": allowed, "deny": [f"Bash({start}:*)" for start in deny]}
        self._write(self.settings_file, json.dumps({"permissions": permissions, **settings}, indent=4))

    def launch(self, url):
        return ["-p", "Go on.", "--permission-mode", "default", "--autocompact", "100000"], {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_TMPDIR": self.user.env["TMPDIR"],
            "DISABLE_AUTOUPDATER": "1",
        }

    def shell_call(self, command, options):
        return Call("Bash", {"command": command, **options})

    def has_recorded(self, call_id, compactions):
        rows = b"".join(path.read_bytes() for path in self.user.home.glob(".claude/projects/**/*.jsonl"))
        has_result = not call_id or f'"tool_use_id":"toolu_{call_id}"'.encode() in rows
        return has_result and rows.count(b'"subtype":"compact_boundary"') >= compactions


class Codex(Client):
    host, program, settings_file = "codex", "codex", ".codex/config.toml"
    api = apis.Responses()
    full_context = 150_000
    shell = None

    def use_shell(self, path):
        """It takes the login shell from the system, but a call may name another."""
        self.shell = path

    def configure(self, allow=None, deny=(), code_mode=False, **settings):
        self.code_mode = code_mode
        defaults = {
            **({} if code_mode else {"model": "gpt-5.5"}),
            "model_provider": "mock",
            "model_auto_compact_token_limit": 100_000,
            # Codex asks about no command here: one that no rule allows is kept in the sandbox.
            "sandbox_mode": "danger-full-access" if allow is None else "read-only",
            "check_for_update_on_startup": False,
            "analytics": {"enabled": False},
            "features": {"plugins": False},  # their catalogue is fetched at start
            "projects": {str(self.user.project): {"trust_level": "trusted"}},
        }
        self._write(self.settings_file, "# The user's own comment.\n" + tomli_w.dumps(defaults | settings))
        rules = [(start, "allow") for start in allow or ()] + [(start, "forbidden") for start in deny]
        lines = (f'prefix_rule(pattern={start.split()}, decision="{decision}")\n' for start, decision in rules)
        self._write(".codex/rules/user.rules", "".join(lines))

    def launch(self, url):
        provider = f'{{name = "mock", base_url = "{url}/v1", env_key = "MOCK_KEY", wire_api = "responses"}}'
        return ["exec", "-c", f"model_providers.mock={provider}", "Go on."], {"MOCK_KEY": "dummy"}

    def shell_call(self, command, options):
        options = {"shell": self.shell, **options} if self.shell else options
        # The longest wait, so that a busy machine does not turn an ordinary command into a polled one.
        return self.tool_call("exec_command", {"cmd": command, "yield_time_ms": 30_000, **options})

    def tool_call(self, tool, arguments):
        if self.code_mode:
            return Call("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")
        return Call(tool, arguments)


class Gemini(Client):
    host, program, settings_file = "gemini", "gemini", ".gemini/settings.json"
    api = apis.GenerateContent()
    shells, allows_substitution = ("bash",), False

    def configure(self, allow=None, deny=(), **settings):
        defaults = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        self._write(self.settings_file, json.dumps(defaults | settings, indent=4))
        self.approval_mode = "yolo" if allow is None else "default"
        rules = [{"commandPrefix": start, "decision": "allow", "priority": 100} for start in allow or ()]
        rules += [{"commandPrefix": start, "decision": "deny", "priority": 200} for start in deny]
        policy = {"rule": [{"toolName": "run_shell_command", **rule} for rule in rules]}
        self._write(".gemini/policies/user.toml", tomli_w.dumps(policy))

    def launch(self, url):
        return ["-m", "gemini-2.5-pro", "--approval-mode", self.approval_mode, "-p", "Go on."], {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",  # or it starts twice
        }

    def shell_call(self, command, options):
        return Call("run_shell_command", {"command": command, **options})


class Opencode(Client):
    host, settings_file = "opencode", ".config/opencode/opencode.json"
    program = "../opencode-ai/bin/opencode.exe"  # both versions claim the name in .bin
    api = apis.Messages(summary_cue="<template>")
    full_context, unlisted = 990_000, "ask"

    def configure(self, allow=None, deny=(), **settings):
        rules = {"*": "allow" if allow is None else self.unlisted}
        rules |= {f"{start}*": "allow" for start in allow or ()} | {f"{start}*": "deny" for start in deny}
        defaults = {
            "$schema": "https://opencode.ai/config.json",  # or the client writes it in
            "model": "anthropic/claude-sonnet-4-5",
            "provider": {"anthropic": {"options": {"baseURL": "{env:MOCK_URL}/v1", "apiKey": "dummy"}}},
            "permission": {"bash": rules},
            "experimental": {"continue_loop_on_deny": True},
            "autoupdate": False,
            "share": "disabled",
        }
        self._write(self.settings_file, json.dumps(defaults | settings, indent=4))

    def launch(self, url):
        return ["run", "Go on."], {
            "MOCK_URL": url,
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
        }

    def shell_call(self, command, options):
        return Call("bash", {"command": command, "description": "A step", **options})


class Opencode2(Client):
    host, program, settings_file = "opencode", "opencode2", Opencode.settings_file
    api = Opencode.api
    full_context = Opencode.full_context

    def configure(self, allow=None, deny=(), **settings):
        rules = [("*", "allow" if allow is None else "deny")]
        rules += [(f"{start}*", "allow") for start in allow or ()] + [(f"{start}*", "deny") for start in deny]
        defaults = {
            "model": "anthropic/claude-sonnet-4-5",
            "providers": {"anthropic": {"settings": {"baseURL": "{env:MOCK_URL}/v1", "apiKey": "dummy"}}},
            "permissions": [{"action": "shell", "resource": pattern, "effect": effect} for pattern, effect in rules],
            "autoupdate": False,
            "share": "disabled",
        }
        self._write(self.settings_file, json.dumps(defaults | settings, indent=4))

    def launch(self, url):
        """Without --standalone it would leave a service running."""
        return ["run", "--standalone", "Go on."], {"MOCK_URL": url, "OPENCODE_DISABLE_MODELS_FETCH": "1"}

    def shell_call(self, command, options):
        return Call("shell", {"command": command, **options})


class Kilo(Opencode):
    host, program, settings_file = "kilo", "kilo", ".config/kilo/kilo.json"
    unlisted = "deny"  # it exits with 1 once a question has gone unanswered

    def launch(self, url):
        arguments, variables = super().launch(url)
        own = {"KILO_NO_DAEMON": "1", "KILO_TELEMETRY_LEVEL": "off", "KILO_DISABLE_SESSION_INGEST": "1"}
        return arguments, own | {name.replace("OPENCODE", "KILO"): value for name, value in variables.items()}


class Pi(Client):
    host, program, settings_file = "pi", "pi", ".pi/agent/settings.json"
    api = apis.Messages(summary_cue="# Conversation")
    full_context = 990_000
    shell, least_node = MappingProxyType({}), 22

    def configure(self, allow=None, deny=(), **settings):
        """It has no rules. Its users' gates are extensions, and this one is loaded after ours."""
        defaults = {"defaultProjectTrust": "always", "compaction": {"keepRecentTokens": 10}, **self.shell}
        self._write(self.settings_file, json.dumps(defaults | settings, indent=4))
        gate = f"""export default (pi) => pi.on("tool_call", ({{ input: {{ command = "" }} }}) => {{
            const starts = (list) => list.some((start) => command.startsWith(start))
            if (starts({json.dumps(deny)}) || !starts({json.dumps([""] if allow is None else allow)}))
                return {{ block: true, reason: "The user's gate refuses it." }}
        }})"""
        self._write(".pi/agent/extensions/gate.js", gate)

    def use_shell(self, path):
        self.shell = {"shellPath": path}

    def launch(self, url):
        self._write(".pi/agent/models.json", json.dumps({"providers": {"anthropic": {"baseUrl": url}}}))
        return ["--model", "anthropic/claude-sonnet-4-5", "-p", "Go on."], {
            "ANTHROPIC_API_KEY": "dummy",
            "PI_OFFLINE": "1",
        }

    def shell_call(self, command, options):
        return Call("bash", {"command": command, **options})


class Copilot(Client):
    host, program, settings_file = "copilot", "copilot", ".copilot/settings.json"
    api = apis.Messages(summary_cue="<overview>")
    shells = ("bash",)

    def configure(self, allow=None, deny=(), **settings):
        self._write(self.settings_file, json.dumps({"autoUpdate": False, **settings}, indent=4))
        stems = [" ".join(start.split()[:2]) for start in allow or ()]  # it allows by no more than a subcommand
        self.rules = ["--allow-all"] if allow is None else [f"--allow-tool=shell({stem}:*)" for stem in stems]
        self.rules += [f"--deny-tool=shell({start}:*)" for start in deny]

    def launch(self, url):
        return ["-p", "Go on.", *self.rules], {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": url,
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_PKG_CACHE_HOME": str(PACKAGES / ".cache"),  # or it unpacks itself for each test
        }

    def shell_call(self, command, options):
        return Call("bash", {"command": command, "description": "A step", "initial_wait": 120, **options})


CLIENTS = {client.host: client for client in (ClaudeCode, Codex, Gemini, Opencode, Kilo, Pi, Copilot)}
CLIENTS["opencode-2"] = Opencode2
# A start takes seconds, so what does not depend on the client is tested once for each kind of route.
ONE_OF_EACH_ROUTE = ["claude-code", "codex", "gemini", "opencode", "copilot"]

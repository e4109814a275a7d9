"""Gemini CLI's shell calls. Its hooks and servers are started by a shell too, but only a call has this frame."""

from boundrun.hosts.script import Script, Startup

_BEFORE, _AFTER = """trap 'jobs -p > "$_bgpids_file"' EXIT\n""", "\n)\n__code=$?\nexit $__code"
STARTUP = Startup(
    """case $_br_text in *'"$_bgpids_file"'*) _br_text=${_br_text#*"' EXIT"} && _br_text=${_br_text%")"*} ;; """
    "*) false ;; esac"
)
WRAPS_WHOLE = False


def script_in(text: str) -> Script | None:
    start, found, rest = text.partition(_BEFORE)
    return Script(rest.removesuffix(_AFTER), start + found, _AFTER) if rest.endswith(_AFTER) else None


def sample(command: str) -> tuple[str, dict[str, str]]:
    return f"_bgpids_file=/dev/null\n(\n  {_BEFORE}{command}{_AFTER}", {"GEMINI_CLI": "1"}

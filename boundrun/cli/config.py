"""Show the effective settings and where each comes from, or change one."""

import os

from boundrun.base import files, jsontext
from boundrun.base.errors import UsageError
from boundrun.base.settings import MEANINGS, Settings, convert, plain_key, read_text, read_toml, setting_name
from boundrun.base.text import printable
from boundrun.cli.arguments import Parser
from boundrun.cli.output import complain, emit, emit_json, emit_table

_EXAMPLES = """\
  boundrun config
  boundrun config set budget 1000
  boundrun config set log_dir .agent-logs --project
  boundrun config unset budget
"""
_WORDS = {None: 0, "get": 1, "set": 2, "unset": 1}


def parser() -> Parser:
    parser = Parser("config", __doc__, _EXAMPLES)
    parser.add_argument("action", nargs="?", choices=("get", "set", "unset"))
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.add_argument("value", nargs="?", metavar="VALUE")
    parser.add_argument("--project", action="store_true", help="change the project's file, not the user's")
    return parser


def main(arguments: list[str]) -> int:
    args = parser().parse_intermixed_args(arguments)
    if 2 - [args.name, args.value].count(None) != _WORDS[args.action]:
        parser().error("give `get NAME`, `set NAME VALUE` or `unset NAME`")
    settings = Settings()
    if args.action is None:
        _report(settings, args.json)
        return 0
    name = setting_name(args.name)
    if args.action == "get":
        emit_json(getattr(settings, name))
        return 0
    value = None if args.action == "unset" else convert(name, args.value)
    path = settings.project_file if args.project else settings.user_file
    if args.project and value is not None:
        settings.check_for_project(name, value)
    if args.project and not files.is_within(path, settings.project):
        raise UsageError(f"{path} is a link that leads out of the project")
    _write(path, name, value, new_mode=0o644 if args.project else 0o600)
    if args.json:
        emit_json({"name": name, "value": value, "file": path})
    else:
        change = f"Unset {name}" if value is None else f"Set {name} = {jsontext.dumps(value)}"
        emit(f"{change} in {printable(files.with_tilde(path))}\n")
    return 0


def _report(settings: Settings, as_json: bool) -> None:
    rows = [(name, getattr(settings, name), settings.origins.get(name, "default")) for name in MEANINGS]
    if as_json:
        values = {name: {"value": value, "origin": origin} for name, value, origin in rows}
        places = {"user_file": settings.user_file, "project_file": settings.project_file}
        emit_json({"settings": values, **places, "problems": settings.problems})
        return
    cells = [
        (name, jsontext.dumps(value).removesuffix(".0"), files.with_tilde(origin), MEANINGS[name])
        for name, value, origin in rows
    ]
    emit_table(("setting", "value", "from", "meaning"), cells)
    for problem in settings.problems:
        complain(f"setting ignored: {problem}")


def _write(path: str, name: str, value: object, new_mode: int) -> None:
    if isinstance(value, tuple):
        value = list(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not os.path.exists(path):
        import tomli_w

        if value is not None:
            files.rewrite(path, tomli_w.dumps({name: value}), new_mode)
        return
    import tomlkit

    spellings = [key for key in read_toml(path) if plain_key(key) == name]
    document = tomlkit.parse(read_text(path))  # keeps the comments and the layout of a file that a person wrote
    if value is not None:
        document[spellings.pop() if spellings else name] = value
    for key in spellings:
        del document[key]
    files.rewrite(path, tomlkit.dumps(document))

"""Imports run one way. Those inside functions and those for types count too."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = (ROOT / "docs" / "architecture.md").read_text()
CALCULATING = {
    *("__future__", "base64", "bisect", "collections", "copy", "dataclasses", "datetime", "difflib", "functools"),
    *("hashlib", "heapq", "itertools", "math", "operator", "re", "statistics", "string", "types", "typing", "zlib"),
}


def modules():
    """Each module's dotted name below boundrun, and its syntax tree."""
    for folder, base in (("boundrun", ROOT / "boundrun"), ("handlers", ROOT)):
        for path in sorted((ROOT / folder).rglob("*.py")):
            yield ".".join(path.relative_to(base).with_suffix("").parts), ast.parse(path.read_text())


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "a relative import would slip past these tests"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def part_of(name):
    return name.split(".")[0]


MODULES = dict(modules())
PARTS = {part_of(name) for name in MODULES} - {"__init__", "__main__"}
EDGES = {
    (name, imported.removeprefix("boundrun."))
    for name, tree in MODULES.items()
    for imported in imports(tree)
    if imported.startswith("boundrun.") and imported != "boundrun.__version__"
}
# The page's table of parts is the rule, so the two cannot drift apart.
ORDER = [
    name.removesuffix(".py").replace("/", ".").rstrip(".") for name in re.findall(r"(?m)^\|.*?\| `(\S+)` \|", PAGE)
]


def test_the_page_lists_every_part_once():
    assert sorted(ORDER) == sorted(PARTS)


def test_a_part_imports_only_parts_below_it_so_there_is_no_cycle():
    rank = {"__main__": -1, "__init__": -1} | {part: place for place, part in enumerate(ORDER)}
    assert EDGES
    assert {(name, used) for name, used in EDGES if rank[part_of(used)] < rank[part_of(name)]} == set()


def test_only_the_entry_point_imports_the_command_line():
    assert {part_of(name) for name, used in EDGES if part_of(used) == "cli"} == {"cli", "__main__"}


def reach_of(package, but="-"):
    """What a package imports, other than itself and the standard modules that only calculate."""
    trees = [tree for name, tree in MODULES.items() if part_of(name) == package and not name.startswith(but)]
    called = {ast.unparse(node.func) for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)}
    names = {name for tree in trees for name in imports(tree) if name.split(".")[0] not in CALCULATING}
    impure = {
        call for call in called if re.fullmatch(r"open|print|input|.*\.(now|today)|os\.(?!path\.basename).*", call)
    }
    return impure | {name for name in names if not name.startswith((f"boundrun.{package}.", "boundrun.summary."))}


def test_the_summary_engine_and_the_handlers_are_pure():
    assert reach_of("summary") == set()
    assert reach_of("handlers") == set()


def test_the_audit_is_pure():
    harmless = ("boundrun.settings.BYTES_PER_TOKEN", "genai_prices", "urllib.parse.")
    reach = {name for name in reach_of("audit", but="audit.report") if not name.startswith(harmless)}
    assert reach <= {"os"}  # for the text of paths: reach_of lists any other call into it


def test_the_report_is_given_its_data():
    used = {part_of(used) for name, used in EDGES if name.startswith("audit.report")}
    assert used <= {"audit", "summary"}

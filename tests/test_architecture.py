"""The folders are what docs/architecture.md says. Imports inside functions and those for types count too."""

import ast
import re
import sys
from graphlib import TopologicalSorter
from pathlib import Path

from boundrun.hosts import HOSTS, host_called

ROOT = Path(__file__).resolve().parent.parent
PAGE = (ROOT / "docs" / "architecture.md").read_text()
CALCULATING = {
    *("__future__", "base64", "bisect", "collections", "copy", "dataclasses", "datetime", "difflib", "functools"),
    *("hashlib", "heapq", "itertools", "math", "operator", "re", "statistics", "string", "types", "typing", "zlib"),
}
PURE_BASE = ("base.text", "base.clean", "base.credentials", "base.lead", "base.masking", "base.words")
KEPT_FOR_LAUNCHERS = "hosts.entry"


def modules():
    """Each module's dotted name below boundrun, and its syntax tree."""
    for folder, base in (("boundrun", ROOT / "boundrun"), ("handlers", ROOT)):
        for path in sorted((ROOT / folder).rglob("*.py")):
            name = ".".join(path.relative_to(base).with_suffix("").parts)
            yield name.removesuffix(".__init__"), ast.parse(path.read_text())


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "a relative import would slip past these tests"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def part_of(name):
    return name.split(".")[0]


def module_of(imported):
    name = imported.removeprefix("boundrun.")
    return name if name in MODULES else name.rpartition(".")[0]


MODULES = dict(modules())
PARTS = {part_of(name) for name in MODULES} - {"__init__", "__main__"}
EDGES = {
    (name, module_of(imported))
    for name, tree in MODULES.items()
    for imported in imports(tree)
    if imported.startswith("boundrun.") and imported != "boundrun.__version__" and name != KEPT_FOR_LAUNCHERS
}
# The page's table is the rule, so the two cannot drift apart.
ORDER = [name.removesuffix(".py").rstrip("/") for name in re.findall(r"(?m)^\| `(\S+)` \|", PAGE)]


def test_the_page_has_one_row_a_folder():
    assert sorted(ORDER) == sorted(PARTS)


def test_the_tests_mirror_the_folders():
    folders = {path.parent.name for path in (ROOT / "tests").glob("*/test_*.py")}
    assert folders - {"clients", "release", "windows"} == PARTS - {"api"}


def test_a_folder_imports_only_folders_below_it():
    rank = {"__main__": -1, "__init__": -1} | {part: place for place, part in enumerate(ORDER)}
    assert EDGES
    assert {(name, used) for name, used in EDGES if rank[part_of(used)] < rank[part_of(name)]} == set()


def test_no_modules_import_each_other_in_a_circle():
    graph = {name: {used for user, used in EDGES if user == name} for name in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_only_hosts_names_a_host():
    words = {word for name in HOSTS.keys() - {"agents"} for word in (name, *host_called(name).programs)}
    named = re.compile(rf"(?i)(?<![a-z])(?:{'|'.join(words)})(?![a-z]|: pointer)")
    files = [path for path in (ROOT / "boundrun").rglob("*.*") if path.suffix != ".pyc"]
    naming = {path.relative_to(ROOT / "boundrun") for path in files if named.search(path.read_text())}
    outside = {str(path) for path in naming if path.parts[0] != "hosts" or len(path.parts) == 2}
    assert outside == {"hosts/__init__.py"}


def test_no_private_module_of_pythons_is_used():
    trees = [*MODULES.values(), *(ast.parse(path.read_text()) for path in (ROOT / "benchmarks").glob("*.py"))]
    standard = {name for tree in trees for name in imports(tree) if part_of(name) in sys.stdlib_module_names}
    assert {name for name in standard if re.search(r"(?:^|\.)_(?!_)", name)} == set()


def reach_of(package):
    """What a package imports or calls, other than itself and what only calculates."""
    trees = [tree for name, tree in MODULES.items() if f"{name}.".startswith(f"{package}.")]
    called = {ast.unparse(node.func) for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)}
    names = {name for tree in trees for name in imports(tree) if name.split(".")[0] not in CALCULATING}
    impure = {call for call in called if re.fullmatch(r"open|print|input|.*\.(now|today)|os\..*", call)}
    pure = tuple(f"boundrun.{name}" for name in (package, "summary", *PURE_BASE))
    return impure | {name for name in names if not name.startswith(pure)}


def test_the_summary_engine_and_the_handlers_are_pure():
    assert set().union(*map(reach_of, ("summary", "handlers", *PURE_BASE))) == set()


def test_only_a_systems_own_side_asks_which_system_it_is_or_uses_what_another_lacks():
    asks = r"sys\.(platform|getwindowsversion)|os\.(name|uname)|platform\..*|psutil\.(WINDOWS|POSIX|MACOS)"
    lacks = (
        r"(fcntl|termios|resource|pwd|grp|msvcrt|winreg|ctypes)(\..*)?|signal\.SIG(?!INT|TERM|_).*"
        r"|os\.(isatty|pread|pwrite|fchmod|get\w*[ug]id|fork|posix_spawnp?|kill(pg)?|environb|O_NOFOLLOW)"
        r"|boundrun\.(capture\.(posix|windows)|base\.windows)\..*"
    )
    found = {
        (name, used)
        for name, tree in MODULES.items()
        for used in (*imports(tree), *(ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Attribute)))
        if re.fullmatch(f"{asks}|{lacks}", used)
    }
    sides = r"capture|capture\.(posix|windows).*|base\.(system|windows.*)"
    assert ("base.system", "sys.platform") in found
    assert {(name, used) for name, used in found if not re.fullmatch(sides, name)} == set()

"""Outlines of Python, by `ast`."""

import ast
import sys
import warnings

from boundrun.read.symbol import VALUE, NoOutline, Outline, Symbol


def outline(text: str) -> Outline:
    try:
        with warnings.catch_warnings(action="ignore"):  # about the file's escape sequences
            tree = ast.parse(text)
    except SyntaxError as error:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise NoOutline(f"syntax error at line {error.lineno or 1} for Python {version}: {error.msg}") from None
    except ValueError as error:
        raise NoOutline(f"it cannot be parsed: {error}") from None
    found = Outline()
    _collect(tree, None, found)
    return found


def _collect(holder: ast.AST, parent: Symbol | None, found: Outline) -> None:
    """What a function defines for itself is part of its body, and not of the outline."""
    for node in ast.iter_child_nodes(holder):
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            kind = "class" if isinstance(node, ast.ClassDef) else "method" if parent else "function"
            lines = min(one.lineno for one in (node, *node.decorator_list)), node.end_lineno or node.lineno
            symbol = found.add(parent, node.name, kind, lines, _signature(node), _is_private(node.name))
            if kind == "class":
                _collect(node, symbol, found)
        elif isinstance(node, ast.Import):
            found.imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            dots = "." * node.level
            found.imports += [dots + node.module] if node.module else [dots + alias.name for alias in node.names]
        elif isinstance(node, ast.stmt) and (names := _assigned(node)):
            for name in names if parent is None else ():
                found.add(None, name, VALUE, (node.lineno, node.end_lineno or node.lineno), name, _is_private(name))
        elif not isinstance(node, ast.expr) and not _is_main_guard(node):
            _collect(node, parent, found)


def _assigned(node: ast.stmt) -> list[str]:
    targets: list[ast.expr] = []
    if isinstance(node, ast.Assign):
        targets = [one for target in node.targets for one in getattr(target, "elts", [target])]
    elif isinstance(node, ast.AnnAssign):
        targets = [node.target]
    elif type(node).__name__ == "TypeAlias":  # since Python 3.12
        targets = [vars(node)["name"]]
    return [target.id for target in targets if isinstance(target, ast.Name)]


def _is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and not node.orelse and ast.unparse(node.test) == "__name__ == '__main__'"


def _signature(node: ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef) -> str:
    marks = "".join(f"@{ast.unparse(one.func if isinstance(one, ast.Call) else one)} " for one in node.decorator_list)
    variables = ", ".join(map(ast.unparse, getattr(node, "type_params", ())))
    name = f"{node.name}[{variables}]" if variables else node.name
    if isinstance(node, ast.ClassDef):
        bases = ", ".join(map(ast.unparse, (*node.bases, *node.keywords)))
        return f"{marks}class {name}" + (f"({bases})" if bases else "")
    keyword = "async def" if isinstance(node, ast.AsyncFunctionDef) else "def"
    result = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    return f"{marks}{keyword} {name}({ast.unparse(node.args)}){result}"


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")

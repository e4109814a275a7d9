"""Outlines of JavaScript, TypeScript, Go and Rust, by the tree-sitter grammars of the `outline` extra."""

from __future__ import annotations

from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from boundrun.read.symbol import VALUE, NoOutline, Outline, Symbol

if TYPE_CHECKING:
    from tree_sitter import Node

GRAMMARS = {
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), ("javascript", "language")),
    **dict.fromkeys((".ts", ".mts", ".cts"), ("typescript", "language_typescript")),
    ".tsx": ("typescript", "language_tsx"),
    ".go": ("go", "language"),
    ".rs": ("rust", "language"),
}
# The four grammars' names for nodes do not clash, so one set of tables serves them all.
_DECLARATIONS = {
    node: kind
    for kind, nodes in {
        "function": "function_declaration generator_function_declaration function_signature function_item"
        " function_signature_item macro_definition",
        "method": "method_definition method_signature abstract_method_signature method_declaration method_elem",
        "class": "class_declaration abstract_class_declaration interface_declaration trait_item impl_item",
        "module": "internal_module module mod_item",
        "type": "type_alias_declaration enum_declaration type_spec type_alias struct_item enum_item union_item"
        " type_item",
        VALUE: "const_spec var_spec const_item static_item",
    }.items()
    for node in nodes.split()
}
# A name is bound to a value, which tells the kind.
_BINDINGS = ("variable_declarator", "assignment_expression", "pair", "field_definition", "public_field_definition")
_NAME_FIELDS = ("name", "left", "key", "property")
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
# What stands in front of a declaration and belongs to it, such as `export const`.
_WRAPPERS = ("export_statement", "ambient_declaration", "expression_statement", "lexical_declaration")
_WRAPPERS_OF_GROUPS = ("variable_declaration", "type_declaration", "const_declaration", "var_declaration")
_IMPORTS = {"import_statement": "source", "import_spec": "path", "use_declaration": "argument"}
_SUITES = {"describe", "suite", "context"}
_LONGEST_SIGNATURE_BYTES = 2000


def outline(suffix: str, text: str) -> Outline:
    language, loader = GRAMMARS[suffix]
    try:
        from tree_sitter import Language, Parser

        parser = Parser(Language(getattr(import_module(f"tree_sitter_{language}"), loader)()))
    except ImportError:
        remedy = "reinstall boundrun from its clone as '.[outline]'"
        raise NoOutline(f"{suffix} files need the `outline` extra: {remedy}") from None
    source = text.encode(errors="replace")
    root = parser.parse(source).root_node
    walk = _Walk(language, source)
    walk.inside(root, None)
    if root.has_error:  # perhaps only syntax that is newer than the grammar, so what was found still counts
        walk.found.doubt = f"syntax error at line {_first_error(root).start_point[0] + 1}"
        if not walk.found.symbols:
            raise NoOutline(walk.found.doubt)
    return walk.found


def _first_error(node: Node) -> Node:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node


def _field(node: Node | None, *names: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, names)), None) if node else None


class _Walk:
    def __init__(self, language: str, source: bytes) -> None:
        self._language, self._source = language, source
        self.found = Outline()

    def inside(self, holder: Node | None, parent: Symbol | None) -> None:
        for node in holder.named_children if holder else ():
            self._visit(node, node, parent)

    def _visit(self, node: Node, whole: Node, parent: Symbol | None) -> None:
        if node.type in _DECLARATIONS:
            self._declaration(node, whole, parent)
        elif node.type in _BINDINGS:
            self._binding(node, whole, parent)
        elif imported := _field(node, _IMPORTS.get(node.type, "source")):
            self.found.imports.append(" ".join(self._text(imported).split()).strip("'\"`"))
        elif node.type == "call_expression":
            self._call(node, whole, parent)
        elif node.type in (*_FUNCTIONS, "class") and whole.type == "export_statement":
            self._bound("default", node, whole, parent)
        elif node.type in _WRAPPERS + _WRAPPERS_OF_GROUPS:
            parts = [child for child in node.named_children if child.type not in ("decorator", "comment")]
            for child in parts:
                self._visit(child, whole if len(parts) == 1 else child, parent)
        elif node.type not in ("string", "template_string", "array", "token_tree", "decorator"):
            self.inside(node, parent)

    def _declaration(self, node: Node, whole: Node, parent: Symbol | None) -> None:
        kind, body = _DECLARATIONS[node.type], _field(node, "body")
        name = self._type_name(node) if node.type == "impl_item" else self._text(_field(node, "name")).strip("'\"")
        if kind == "function" and parent and parent.kind == "class":
            kind = "method"
        if node.type == "type_spec" and (shape := _field(node, "type")) and shape.type == "interface_type":
            kind, body = "class", shape
        signature = self._head(whole, _field(node, "body", "value"))
        if node.type in ("type_spec", "macro_definition"):  # their bodies have no field of their own
            signature = signature.partition("{")[0]
        symbol = self._add(parent, name, kind, whole, signature)
        if (receiver := _field(node, "receiver")) and receiver.named_children:
            self.found.symbols[-1] = replace(symbol, name=f"{self._type_name(receiver.named_children[0])}.{name}")
        if kind in ("class", "module"):
            self.inside(body, symbol)

    def _binding(self, node: Node, whole: Node, parent: Symbol | None) -> None:
        target, value = _field(node, *_NAME_FIELDS), _field(node, "value", "right")
        while value and value.type in ("as_expression", "satisfies_expression", "parenthesized_expression"):
            value = value.named_children[0]
        if value and self._text(_field(value, "function")) == "require":
            self.found.imports.append(self._text(_field(value, "arguments")).strip("()'\"`"))
        elif target and not target.type.endswith("_pattern"):
            name = self._text(target).strip("'\"").replace(".prototype.", ".")
            if value and value.type in (*_FUNCTIONS, "class"):
                self._bound(name, value, whole, parent)
            elif parent is None and (node.type == "variable_declarator" or name == "module.exports"):
                symbol = self._add(None, name, VALUE, whole, self._head(whole, value))
                if value and value.type == "object":
                    self.inside(value, symbol)
                    if self.found.symbols[-1] is not symbol:
                        self.found.symbols[self.found.symbols.index(symbol)] = replace(symbol, kind="object")

    def _bound(self, name: str, value: Node, whole: Node, parent: Symbol | None) -> None:
        kind = "class" if value.type == "class" else "method" if parent and parent.kind == "class" else "function"
        symbol = self._add(parent, name, kind, whole, self._head(whole, _field(value, "body")))
        if kind == "class":
            self.inside(_field(value, "body"), symbol)

    def _call(self, call: Node, whole: Node, parent: Symbol | None) -> None:
        """A callback with a title is a test or a route. A whole module may lie in a function that is called at once."""
        callee, arguments = _field(call, "function"), _field(call, "arguments")
        given = arguments.named_children if arguments else []
        if callee and callee.type in (*_FUNCTIONS, "parenthesized_expression"):
            self.inside(call, parent)
        elif given and "string" in given[0].type and any(one.type in _FUNCTIONS for one in given):
            title, called = self._text(given[0])[1:-1], self._text(callee).partition("(")[0]
            symbol = self._add(parent, title, "callback", whole, f"{called} {title}")
            if not _SUITES.isdisjoint(called.split(".")):
                self.inside(arguments, symbol)

    def _type_name(self, node: Node) -> str:
        """`Cart` for `impl<T> Show for Cart<T>` and for `(c *Cart[T])`."""
        return self._text(_field(node, "type")).partition("<")[0].partition("[")[0].lstrip("*&") or "impl"

    def _add(self, parent: Symbol | None, name: str, kind: str, whole: Node, signature: str) -> Symbol:
        first = whole
        while (earlier := first.prev_named_sibling) and earlier.type in ("decorator", "attribute_item"):
            first = earlier
        if self._language == "go":
            private = name[:1].islower()
        elif self._language == "rust":
            is_interface = signature.startswith("impl") or (parent and " for " in parent.signature)
            private = not (signature.startswith("pub") or is_interface or (parent and "trait " in parent.signature))
        else:
            private = name.startswith(("#", "_")) or signature.startswith("private ")
        lines = first.start_point[0] + 1, whole.end_point[0] + bool(whole.end_point[1])
        return self.found.add(parent, name, kind, lines, signature, private)

    def _head(self, whole: Node, body: Node | None) -> str:
        """From the start of a declaration up to its body, without its decorators."""
        start = next((child for child in whole.children if child.type != "decorator"), whole).start_byte
        end = min(body.start_byte if body else whole.end_byte, start + _LONGEST_SIGNATURE_BYTES)
        return self._source[start:end].decode(errors="replace").rstrip().removesuffix("=>").rstrip(" \t\n=;")

    def _text(self, node: Node | None) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

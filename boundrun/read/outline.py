"""A file's classes, functions and headings, with their lines."""

import os

from boundrun.read import outline_grammars, outline_markdown, outline_python
from boundrun.read.symbol import NoOutline, Outline, Symbol

__all__ = ["NoOutline", "Symbol", "outline", "symbols"]

_PYTHON = (".py", ".pyi", ".pyw")
_MARKDOWN = (".md", ".markdown", ".mdx")


def symbols(path: str, text: str) -> list[Symbol]:
    """In the file's order, each before those inside it. The path only tells the language."""
    return outline(path, text).symbols


def outline(path: str, text: str) -> Outline:
    # Only LF ends a line, as for grep and sed.
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", " ")
    suffix = os.path.splitext(path)[1].lower() or _suffix_for_script(text.partition("\n")[0])
    try:
        if suffix in _PYTHON:
            return outline_python.outline(text)
        if suffix in _MARKDOWN:
            return outline_markdown.outline(text)
        if suffix in outline_grammars.GRAMMARS:
            return outline_grammars.outline(suffix, text)
    except (RecursionError, MemoryError):
        raise NoOutline("it is nested too deeply to parse") from None
    raise NoOutline("outlines are for Python, JavaScript, TypeScript, Go, Rust and Markdown")


def _suffix_for_script(first_line: str) -> str:
    if not first_line.startswith("#!"):
        return ""
    return ".py" if "python" in first_line else ".js" if "node" in first_line else ""

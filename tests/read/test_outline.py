"""Symbols in each language, and the outline's bound."""

import argparse
import ast
import re
import sys
from pathlib import Path

import pytest

from boundrun.read.outline import NoOutline, outline, symbols
from support import as_json

PYTHON = """\
import os.path
from . import tax
RATE: float = 0.2

class Cart(Base):
    @property
    @cache(size=1)
    async def total(self, *, net: bool = False) -> int:
        def local(): ...
        return 1

try:
    import yaml
except ImportError:
    def _load(): ...

if __name__ == "__main__":
    cart = Cart()
"""
TSX = """\
import React from "react"
const fs = require("fs")
export interface Props { go(x: number): void }
@Component({})
export class Cart<T> {
  @memo()
  total({ net }: Options): number {
    function local() {}
  }
  onClick = async (event) => {}
}
export const App = (props: Props) => <div />
export default function () {}
"""
JAVASCRIPT = """\
(function () {
  function hidden() {}
})()
Cart.prototype.total = function (net) {}
module.exports = { load() {}, size: 3 }
describe("cart", () => {
  it("adds", () => { const local = () => <b /> })
})
items.forEach((item) => { const local = 1 })
"""
GO = """\
package shop
import ("fmt"; run "os/exec")
type Cart[T any] struct {
	items []T
}
type Shower interface { Show() string }
func (c *Cart[T]) Total(net bool) (int, error) {
	return 1, nil
}
"""
RUST = """\
use std::fmt;
#[derive(Debug)]
pub struct Cart<T> { items: T }
impl<T> Cart<T> {
    #[inline]
    pub fn total(&self) -> u8 { 1 }
}
mod tests { fn adds() {} }
"""
MARKDOWN = """\
---
title: front matter
---
# Shop
````sh
# a comment
```
# still code
````
## C# ##

Version 1.2
-----------
- an item
---
<!--
# hidden
-->
# Licence
"""
CASES = {
    "a.py": (PYTHON, "RATE 3-3, Cart 5-10, Cart.total 6-10, _load 15-15", ["os.path", ".tax", "yaml"]),
    "a.tsx": (
        TSX,
        "Props 3-3, Props.go 3-3, Cart 4-11, Cart.total 6-9, Cart.onClick 10-10, App 12-12, default 13-13",
        ["react", "fs"],
    ),
    "a.ts": ("export namespace N {\n  export const f = <T>(x) => <T>x\n}\n", "N 1-3, N.f 2-2", []),
    "a.jsx": (
        JAVASCRIPT,
        "hidden 2-2, Cart.total 4-4, module.exports 5-5, module.exports.load 5-5, cart 6-8, cart.adds 7-7",
        [],
    ),
    "a.go": (GO, "Cart 3-5, Shower 6-6, Shower.Show 6-6, Cart.Total 7-9", ["fmt", "os/exec"]),
    "a.rs": (RUST, "Cart 2-3, Cart 4-7, Cart.total 5-6, tests 8-8, tests.adds 8-8", ["std::fmt"]),
    "a.md": (MARKDOWN, "Shop 4-18, Shop.C# 10-11, Shop.Version 1.2 12-18, Licence 19-19", []),
    "script": ("#!/usr/bin/env python3\ndef main(): ...\n", "main 2-2", []),
}


def needs_grammar(name):
    if not name.endswith((".py", ".md", "script")):
        pytest.importorskip("tree_sitter", reason="the outline extra is not installed")


@pytest.mark.parametrize("name", CASES)
def test_symbols_have_their_names_and_lines(name):
    needs_grammar(name)
    text, expected, imports = CASES[name]
    found = outline(name, text)
    assert ", ".join(f"{one.name} {one.first}-{one.last}" for one in found.symbols) == expected
    assert (found.imports, found.doubt) == (imports, "")
    assert outline(name, "\ufeff" + text.replace("\n", "\r\n")) == found


@pytest.mark.parametrize(
    ("name", "signature"),
    [
        ("a.py", "@property @cache async def total(self, *, net: bool=False) -> int"),
        ("a.tsx", "total({ net }: Options): number"),
        ("a.go", "func (c *Cart[T]) Total(net bool) (int, error)"),
        ("a.rs", "pub fn total(&self) -> u8"),
    ],
)
def test_a_signature_has_no_body(name, signature):
    needs_grammar(name)
    assert [one.signature for one in symbols(name, CASES[name][0]) if one.name.lower() == "cart.total"] == [signature]


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.py", "x = 1\ndef f(:\n", "syntax error at line 2"),
        ("a.py", "x = " + "1 + " * 50_000 + "1", "nested too deeply"),
        ("a.go", "\n\n)))", "syntax error at line 3"),
        ("a.js", "(" * 5000 + "1" + ")" * 5000, "nested too deeply"),
        ("a.c", "int main() {}", "outlines are for Python"),
    ],
    ids=range(5),
)
def test_the_lack_of_an_outline_has_a_reason(name, text, reason):
    needs_grammar(name)
    with pytest.raises(NoOutline, match=reason):
        symbols(name, text)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "tree_sitter_go", None)
    with pytest.raises(NoOutline, match=r"from its clone as '\.\[outline\]'"):
        symbols("a.go", GO)


def test_a_grammar_keeps_what_it_found_around_an_error(cli):
    needs_grammar("a.go")
    Path("a.go").write_text(GO + "func )))\n")
    printed = cli("read", "a.go", "--outline").stdout
    assert "7-9 func (c *Cart[T]) Total" in printed
    assert "syntax error at line 10" in printed


def test_the_outline_of_argparse_names_every_class_and_public_method(cli):
    printed = cli("read", argparse.__file__).stdout
    assert len(printed.encode()) <= 8000
    classes = [one for one in ast.parse(Path(argparse.__file__).read_text()).body if isinstance(one, ast.ClassDef)]
    methods = [one for holder in classes for one in holder.body if isinstance(one, ast.FunctionDef)]
    assert len(classes) > 20
    for node in classes + [one for one in methods if not one.name.startswith("_")]:
        assert re.search(rf"(?m)^ ?\d+-{node.end_lineno} (.* )?{node.name}\b", printed), node.name


@pytest.mark.parametrize("budget", [100, 300, 700, 1200, 5000])
def test_an_outline_keeps_its_budget_and_counts_what_it_drops(budget):
    read = as_json("read", argparse.__file__, "--outline", "--budget", budget, "--json")
    assert len(read["text"].encode()) <= budget * 4
    everything = symbols("argparse.py", Path(argparse.__file__).read_text())
    dropped = {kind: int(count) for count, kind in re.findall(r"(\d+) (private|other) name", read["text"])}
    assert len(read["symbols"]) + sum(dropped.values()) == len(everything)
    if "other" in dropped:
        assert not [one for one in read["symbols"] if one["kind"] == "method" and re.search(r"\._[a-z]", one["name"])]


def test_an_outline_narrows_to_lines_or_a_symbol(cli):
    Path("a.py").write_text(PYTHON)
    for part in (["--lines", "6:7"], ["--symbol", "Cart"]):
        read = as_json("read", "a.py", "--outline", "--json", *part)
        assert [one["name"] for one in read["symbols"]] == ["Cart", "Cart.total"]

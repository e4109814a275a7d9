"""One small project in the language of each test runner, and the commands that run all or a part of it.

Two files have tests: `cart` with adds, rounds, ships and waits, and `tax` with exempts and another `rounds`.
"""

import re
from dataclasses import dataclass, field


@dataclass
class Runner:
    path: str  # of a test file. Here and below, {name} and {Name} are the file's, or in `test` the test's
    file: str  # its text, around {tests}
    test: str  # compares {value} with 1, and has {skip} where it is skipped
    skip: str
    wide: str  # the commands
    verbose: str
    one_file: str  # cart
    one_test: str  # cart's ships
    others: dict[str, str] = field(default_factory=dict)  # files

    def files(self, states):
        """`states` has, for each file, its tests with "pass", "fail" or "skip"."""
        files = dict(self.others)
        for name, tests in states.items():
            texts = (
                filled(self.test, test, value="1" if state == "pass" else "2", skip=self.skip * (state == "skip"))
                for test, state in tests.items()
            )
            files[filled(self.path, name)] = filled(self.file, name, tests="".join(texts))
        return files


def filled(template, name, **values):
    values |= {"name": name, "Name": name.title()}
    return re.sub(r"\{(\w+)\}", lambda found: values[found[1]], template)


def javascript(head, commands, check="expect({value}).toBe(1)", path="test/{name}.test.js", **others):
    file = head + "describe('prices', () => {\n{tests}});\n"
    return Runner(path, file, "  it{skip}('{name}', () => {\n    " + check + ";\n  });\n", ".skip", *commands, others)


def usual(run, verbose, file, name):
    return run, f"{run} {verbose}", f"{run} {file}", f"{run} {name}"


CART = "test/cart.test.js"
ASSERT, EQUAL = "const assert = require('node:assert');\n", "assert.strictEqual({value}, 1)"
NODE = ASSERT + "const { describe, it } = require('node:test');\n"
PACKAGE = {"package.json": "{}"}
JUNIT = (
    "src/test/java/shop/{Name}Test.java",
    "package shop;\nimport org.junit.*;\npublic class {Name}Test {\n{tests}}\n",
    "  {skip}@Test public void {name}() {\n    Assert.assertEquals(1, {value});\n  }\n",
    "@Ignore ",
)
# These two take JUnit and the plugins from Debian's packages.
POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target>
<project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency>
</dependencies><build><plugins>
<plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.0</version></plugin>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.10.1</version></plugin>
<plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.3</version></plugin></plugins></build></project>
"""
GRADLE = """plugins { id 'java' }
dependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }
if (hasProperty('loud')) test.testLogging.events 'passed', 'skipped', 'failed'
"""
CARGO = (
    "src/{name}.rs",
    "{tests}",
    "#[test]{skip}\nfn {name}() {\n    assert_eq!({value}, 1);\n}\n",
    "#[ignore]",
)
CRATE = {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "mod cart;\nmod tax;\n",
}
GO = (
    "{name}/{name}_test.go",
    'package {name}\n\nimport "testing"\n\n{tests}',
    "func Test{Name}(t *testing.T) {\n\t{skip}\n\tif got := {value}; got != 1 {\n"
    '\t\tt.Errorf("got %d, want 1", got)\n\t}\n}\n',
    "t.Skip()",
)
MODULE = {"go.mod": "module shop\n\ngo 1.21\n"}

RUNNERS = {
    "jest": javascript("", usual("jest", "--verbose", CART, "-t ships"), **PACKAGE),
    "vitest": javascript(
        "import { describe, expect, it } from 'vitest';\n", usual("vitest run", "--reporter=verbose", CART, "-t ships")
    ),
    "bun": javascript("", usual("bun test", "--dots", CART, "-t ships")),
    "mocha": Runner(
        "test/{name}.test.js",
        ASSERT + "describe('{name}', () => {\n{tests}});\n",
        "  it{skip}('{name}', () => {\n    " + EQUAL + ";\n  });\n",
        ".skip",
        *usual("mocha", "--reporter dot", CART, "-g ships"),
    ),
    "node": javascript(NODE, usual("node --test", "--test-concurrency=1", CART, "--test-name-pattern=ships"), EQUAL),
    "node-spec": javascript(
        NODE,
        usual("node --test --test-reporter=spec", "--test-concurrency=1", CART, "--test-name-pattern=ships"),
        EQUAL,
    ),
    "tape": Runner(
        "test/{name}.test.js",
        "const test = require('tape');\n{tests}",
        "test{skip}('{name}', (t) => {\n  t.equal({value}, 1);\n  t.end();\n});\n",
        ".skip",
        *["tape test/*.js"] * 2,
        *[f"tape {CART}"] * 2,
    ),
    "deno": Runner(
        "test/{name}.test.js",
        "import assert from 'node:assert';\n{tests}",
        "Deno.test{skip}('{name}', () => {\n  " + EQUAL + ";\n});\n",
        ".ignore",
        *usual("deno test", "--reporter=dot", CART, "--filter ships"),
    ),
    "go": Runner(*GO, "go test ./...", "go test -v ./...", "go test ./cart", "go test ./... -run TestShips", MODULE),
    "gotestsum": Runner(*GO, *usual("gotestsum", "--format testname", "./cart", "-- ./... -run TestShips"), MODULE),
    "cargo": Runner(*CARGO, *usual("cargo test", "-q", "cart::", "ships"), CRATE),
    "nextest": Runner(
        *CARGO, *usual("cargo nextest run --no-fail-fast", "--status-level all", "cart::", "ships"), CRATE
    ),
    "unittest": Runner(
        "test_{name}.py",
        "import unittest\nclass Prices(unittest.TestCase):\n{tests}",
        "    {skip}\n    def test_{name}(self):\n        self.assertEqual({value}, 1)\n",
        "@unittest.skip('later')",
        *usual("python3 -B -m unittest", "-v", "test_cart", "test_cart.Prices.test_ships"),
    ),
    "maven": Runner(
        *JUNIT, *usual("mvn -B -o test", "-q", "-Dtest=CartTest", "-Dtest=CartTest#ships"), {"pom.xml": POM}
    ),
    "gradle": Runner(
        *JUNIT,
        *usual("gradle test --offline", "-Ploud", "--tests CartTest", "--tests CartTest.ships"),
        {"build.gradle": GRADLE, "settings.gradle": ""},
    ),
    "rspec": Runner(
        "spec/{name}_spec.rb",
        "RSpec.describe '{name}' do\n{tests}end\n",
        "  {skip}it '{name}' do\n    expect({value}).to eq(1)\n  end\n",
        "x",
        *usual("rspec", "-fd", "spec/cart_spec.rb", "-e ships"),
    ),
    "phpunit": Runner(
        "tests/{Name}Test.php",
        "<?php\nclass {Name}Test extends PHPUnit\\Framework\\TestCase {\n{tests}}\n",
        "  function test{Name}() {\n    {skip}\n    $this->assertSame(1, {value});\n  }\n",
        "$this->markTestSkipped();",
        "phpunit tests",
        "phpunit tests --verbose",
        "phpunit tests/CartTest.php",
        "phpunit tests --filter testShips",
    ),
    "mix": Runner(
        "test/{name}_test.exs",
        "defmodule {Name}Test do\n  use ExUnit.Case\n{tests}end\n",
        '  {skip}\n  test "{name}" do\n    assert {value} == 1\n  end\n',
        "@tag :skip",
        *usual("mix test", "--trace", "test/cart_test.exs", "test/cart_test.exs:12"),
        {
            "mix.exs": 'defmodule Shop do\n  use Mix.Project\n  def project, do: [app: :shop, version: "1.0.0"]\nend\n',
            "test/test_helper.exs": "ExUnit.start()\n",
        },
    ),
}

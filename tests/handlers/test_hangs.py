"""A hang names its test, and shows the project's frames and none of the runtime's threads."""

import shutil
import subprocess
from pathlib import Path

import pytest

import boundrun
from support import as_json, needs_linux, sh

SAMPLES = Path(__file__).parents[1] / "samples"
JAVA = """public class QueueTest {
  static void takesFromEmpty() throws Exception { new java.util.concurrent.SynchronousQueue<>().take(); }
  public static void main(String[] words) throws Exception { System.err.println("started"); takesFromEmpty(); }
}"""
GO = """package queue
import "testing"
func TestLater(t *testing.T) { t.Parallel() }
func TestTake(t *testing.T) { <-make(chan int) }
"""
HELD_BACK = pytest.param(">/dev/null", marks=needs_linux("jstack gets our pipe through /proc"))


def places(causes):
    return [(Path(one["file"]).name, one["line"]) for one in causes if one["file"]]


@pytest.mark.skipif(not shutil.which("jstack"), reason="needs a JDK")
@pytest.mark.parametrize("output", ["", HELD_BACK], ids=["its output is ours", "its output goes elsewhere"])
def test_a_real_jvm(output):
    Path("QueueTest.java").write_text(JAVA)
    subprocess.run(["javac", "QueueTest.java"], check=True)
    result = as_json("--json", "--idle-timeout", 6, *sh(f"java QueueTest {output}; true"))
    assert (result["exit"], places(result["causes"])) == (124, [("QueueTest.java", 2)])
    assert "QueueTest.takesFromEmpty" in result["summary"] and "started" in result["summary"]
    assert "Finalizer" not in result["summary"] and "GC Thread" not in result["summary"]


@pytest.mark.skipif(not shutil.which("go"), reason="needs Go")
def test_a_real_go_test():
    Path("go.mod").write_text("module queue\n")
    Path("queue_test.go").write_text(GO)
    subprocess.run(["go", "test", "-c"], check=True)
    result = as_json("--json", "--idle-timeout", 3, "--", "./queue.test", "-test.timeout=10m")
    assert (result["exit"], places(result["causes"])) == (124, [("queue_test.go", 4)])
    assert "queue.TestTake" in result["summary"] and "runtime." not in result["summary"]


def test_goroutines_that_wait_for_other_tests_or_in_a_library_are_left_out():
    result = boundrun.summarize((SAMPLES / "go_crash/asked-where/output.log").read_bytes(), exit=124)
    assert places(result.causes) == [("queue.go", 8)]
    assert not [word for word in ("TestLater", "net.", "runtime.", "rax") if word in result.summary]

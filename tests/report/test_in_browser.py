"""The report as Chromium shows it. The `visit` fixture fails each test on a console message or a request."""

import re
import shlex
from pathlib import Path

import pytest
from audit.transcripts import ClaudeCode

from boundrun.report.conversations import MOST_CHARTS
from boundrun.report.words import percent, short
from support import TOKEN, as_json, python, sh

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright: pip install '.[browser]'").expect
MARKUP = "</pre></code></title><script>window.ran = 1</script><img src=missing.png onerror='window.ran = 1'>"
FLOOD = sh("seq 20000; echo 'Error: it broke'; exit 1")
OPEN_ALL = "document.querySelectorAll('details').forEach(one => one.open = true)"
STICKING_OUT = """[...document.querySelectorAll('.card :not(svg *, pre *)')]
    .filter(one => one.getBoundingClientRect().right > one.closest('.card').getBoundingClientRect().right)
    .map(one => one.outerHTML.slice(0, 80))"""


def test_the_whole_page_fits_a_phone_in_light_and_dark(cli, scratch, transcripts, visit):
    transcripts.add_examples()
    transcripts.add("long", "y" * 280, [("Bash", {"command": "z" * 280}, "out\n" * 7000)] * 3)
    wide = "W" * 250
    talk = ClaudeCode(wide[:200], project=f"/{wide[:200]}", model=wide).prompt(wide).call(read=9 * 10**9)
    talk.tool(f"mcp__{wide}__{wide}", "out\n" * 9000, path=wide).call().raw({"type": wide}).raw("{" + wide)
    talk.write(scratch.home / ".claude")
    talk.subagent(wide[:200]).prompt(wide).call().tool("Read", "x" * 9000, file_path=wide).call().write(
        scratch.home / ".claude"
    )
    cli("--", *python("print('x' * 900)"))
    Path(wide).symlink_to("/bin/sh")
    cli(f"./{wide}", *FLOOD[1:]), cli("show", "--head")
    assert cli("report", "--split", "2026-03-02").returncode == 0
    assert cli("report", "--project", wide, "-o", "narrowed.html").returncode == 0
    narrowed = visit("narrowed.html", viewport={"width": 320, "height": 700})
    assert narrowed.evaluate("document.documentElement.scrollWidth") == 320
    backgrounds = set()
    for scheme in ("light", "dark"):
        page = visit(color_scheme=scheme, viewport={"width": 320, "height": 700})
        page.evaluate(OPEN_ALL)
        for name, value in (("size", "30000"), ("calls", "200")):
            page.fill(f"[name={name}]", value)
        assert page.evaluate(STICKING_OUT) == []
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
    assert page.locator(".conversation").count() == 5
    assert page.locator(".plot .compaction").count() > 0
    assert page.locator(".plot circle.pin").count() > 0
    assert page.locator("h2").count() == page.locator("nav a").count() >= 7
    assert re.findall(r"(?i)\b(?:dyno|nudge|sifted|rent)\b", page.inner_text("body")) == []


def test_the_what_if_figures_respond(cli, visit):
    cli("report")
    page = visit()
    sent = page.locator("#what-if-sent")
    assert sent.inner_text() == "90,000"  # 6,000 x 15
    assert page.locator("#what-if-row-raw td").last.inner_text() == "15,900"  # 6,000 x (1.25 + 14 x 0.1)
    drawn = page.get_attribute("#what-if-bars", "d")
    for name, value in (("size", "12000"), ("calls", "50"), ("entry", "8")):
        page.fill(f"[name={name}]", value)
    assert sent.inner_text() == "504,000"  # 12,000 x 42
    assert page.get_attribute("#what-if-bars", "d") != drawn
    page.check("[value=boundrun]")
    assert sent.inner_text() == "84,000"  # 2,000 x 42
    page.check("[value=tail]")
    assert sent.inner_text() == "12,600"  # 300 x 42
    page.check("[name=again]")
    assert sent.inner_text() == "516,900"  # 300 x 43 + 12,000 x 42: worse than raw
    page.fill("[name=calls]", "3")  # takes the entry call down with it
    page.check("[value=raw]")
    assert sent.inner_text() == "0"


def test_markup_stays_text_and_a_token_is_masked(cli, transcripts, visit):
    text = f"{MARKUP} {TOKEN}"
    transcripts.add("one", text, [("Bash", {"command": f"echo {text}"}, "out\n" * 7000)] * 4)
    cli("--", "echo", text)
    cli("report")
    page = visit()
    for place in (".run pre", ".conversation summary", "#offenders-table"):
        assert f"{MARKUP} [redacted]" in page.locator(place).first.inner_text()
    assert page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [None, 1, 0]
    assert TOKEN[:10] not in page.content()


def test_the_policy_stops_what_escaping_might_miss(cli, scratch, visit):
    cli("report")
    report = scratch.work / "boundrun-report.html"
    (scratch.work / "dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="5" height="5"/>')
    report.write_text(report.read_text().replace("<main>", "<main><script>window.ran = 1</script><img src=dot.svg>"))
    page = visit()
    assert page.evaluate("[window.ran, document.images[0].naturalWidth]") == [None, 0]
    assert sum("Content Security Policy" in complaint for complaint in visit.complaints) == 2
    visit.complaints.clear()


def test_the_what_if_bars_stand_against_an_axis_and_grow_with_the_size(cli, visit):
    cli("report")
    page = visit()
    assert page.locator("#what-if-scale text").all_text_contents() == ["0", "10,000", "20,000", "30,000"]
    assert page.locator("#what-if-calls text").all_text_contents() == ["1", "5", "10", "15", "20"]
    for size, pixels in (("6000", 30), ("15000", 75), ("30000", 150)):
        page.fill("[name=size]", size)
        assert round(page.locator("#what-if-bars").bounding_box()["height"]) == pixels
    page.check("[value=boundrun]")
    page.check("[name=again]")
    assert page.locator("#what-if-scale text").last.text_content() == "45,000"
    assert round(page.locator("#what-if-bars").bounding_box()["height"]) == 107  # 32,000 of 45,000


def test_the_next_step_follows_from_what_is_missing(cli, transcripts, visit):
    def steps(*options):
        cli("report", *options)
        return visit().locator("#start code").all_inner_texts()

    assert steps() == ["boundrun -- npm test", "boundrun init", "boundrun report PATH", "boundrun report --open"]
    cli("echo", "hello")
    assert steps() == ["boundrun report PATH", "boundrun report --open"]
    transcripts.add_examples()
    assert steps() == []
    assert steps("--until", "2020-01-01") == ["boundrun report --open"]


def test_the_copied_command_opens_the_log_of_a_run_that_fell_short(cli, visit):
    gone, kept = (as_json("--json", *FLOOD) for _ in range(2))
    for run in (gone, kept):
        cli("show", run["id"], "--head")
    Path(gone["log"]).unlink()
    cli("report")
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    page.locator("#fell-short").get_by_role("button", name="Copy").click()  # fails if there are two
    page.get_by_text("Copied").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == f"boundrun show {kept['id']}"
    assert "Error: it broke" in cli(*shlex.split(copied)[1:]).stdout
    assert "log deleted" in page.inner_text("#fell-short")


def test_each_offender_leads_to_its_conversation_subagent_and_call(cli, scratch, visit):
    folder = scratch.home / ".claude"
    for number in range(MOST_CHARTS):  # costlier, but with no results
        ClaudeCode().prompt(f"Talk {number}").call(input=900_000).write(folder)
    talk = ClaudeCode().prompt("Fix the cart").call()
    for number in range(8):
        talk.tool("Bash", "x" * 4000, command=f"make part-{number}").call()
    talk.write(folder)
    for name in ("one", "two"):
        talk.subagent(name).call(input=9000).write(folder)
    helper = talk.subagent("cheap").prompt("Look at the tax").call().call().call()
    helper.tool("Read", "x" * 400_000, file_path="/src/tax.py").call().write(folder)
    cli("report")
    page = visit(viewport={"width": 360, "height": 700})
    rows = page.locator("#offenders-table tr:has(td)")
    assert rows.count() == 9
    assert rows.first.locator("a").all_inner_texts() == ["call 3", "subagent cheap", "Fix the cart"]
    for row in rows.all():
        row.locator("a").first.click()
        page.locator(".here.marked").wait_for(state="attached")
        target = page.locator(":target")
        expect(target).to_be_in_viewport()
        assert target.locator("code").inner_text() == row.locator("code").inner_text()
    for place, text in ((1, "Subagent cheap"), (2, "Fix the cart")):
        page.evaluate("document.querySelectorAll('.conversation').forEach(one => one.open = false)")
        rows.first.locator("a").nth(place).click()
        expect(page.locator(":target").get_by_text(text)).to_be_in_viewport()


def test_the_top_figures_follow_the_selection(cli, scratch, visit):
    for folder in ("shop", "blog"):
        Path(folder).mkdir()
        cli(*FLOOD, cwd=folder)
        ClaudeCode(project=str(scratch.work / folder)).call(input=1000, output=0).write(scratch.home / ".claude")

    def top(*options):
        cli("report", *options)
        page = visit()
        return page.inner_text("header p").split(" ·")[0], page.locator(".tiles .figure").all_inner_texts()[:2]

    net = short(as_json("stats", "--json", "--project", "shop")["totals"]["net_tokens"])
    assert top()[0] == "2 conversations, 2 calls, 2 runs"
    assert top("--project", "shop") == ("1 conversation, 1 call, 1 run", [net, "1K"])
    assert top("--until", "2026-03-03") == ("2 conversations, 2 calls, 0 runs", ["–", "2K"])
    assert top("--since", "now") == ("0 conversations, 0 calls, 0 runs", [])


def test_the_page_opens_with_the_audits_changes_bill_and_rates(cli, transcripts, visit):
    transcripts.add_examples()
    found = as_json("audit", "--json", "--since", "2026-03-02")
    cli("report", "--since", "2026-03-02", "--split", "2026-03-03")
    page = visit()

    def rows(place):
        return [row.locator("td").all_inner_texts() for row in page.locator(f"{place} tr:has(td)").all()]

    best = [one.split("\n")[:2] for one in page.locator("#best .advice").all_inner_texts()]
    assert best == [[percent(one["share"]), one["change"].replace("`", "")] for one in found["advice"][:3]]
    *parts, whole = rows("#bill-table")
    assert parts[0] == [
        found["bill"][0]["part"],
        percent(found["bill"][0]["share"]),
        short(found["bill"][0]["weighted"]),
    ]
    assert sum(float(share.rstrip("%")) for _, share, _ in parts) == pytest.approx(100, abs=0.5)
    assert (parts[-1][0], whole) == ("unexplained", ["all", "", short(found["profile"]["weighted"])])
    hidden = found["effect"]["without_boundrun"]["hidden_failures"]["count"]
    assert hidden > 0
    assert ["Failures that a pipe hid\ntoo few to tell", f"{hidden} of {hidden} (100%)", "-"] in rows("#rates")
    assert len(rows("#split .rates")) == len(rows("#rates"))
    results = sum(one["share"] for one in found["bill"] if one["part"].startswith("tool results"))
    assert page.locator(".tiles .figure").all_inner_texts()[2:] == [percent(results), str(hidden)]

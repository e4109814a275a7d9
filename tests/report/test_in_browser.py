"""The report as Chromium shows it. The `visit` fixture fails each test on a console message or a request."""

from support import TOKEN, python

MARKUP = "</pre></code></title><script>window.ran = 1</script><img src=missing.png onerror='window.ran = 1'>"


def test_the_whole_page_fits_a_phone_in_light_and_dark(cli, transcripts, visit):
    transcripts.add_examples()
    transcripts.add("long", "y" * 280, [("Bash", {"command": "z" * 280}, "out\n" * 7000)] * 3)
    cli("--", *python("print('x' * 900)"))
    assert cli("report").returncode == 0
    backgrounds = set()
    for scheme in ("light", "dark"):
        page = visit(color_scheme=scheme, viewport={"width": 380, "height": 700})
        page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 380
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
    assert page.locator(".conversation").count() == 4
    assert page.locator(".plot .compaction").count() > 0
    assert page.locator(".plot circle.pin").count() > 0
    assert page.locator("h2").count() == page.locator("nav a").count() == 7


def test_the_dyno_responds(cli, visit):
    cli("report")
    page = visit()
    rent = page.locator("#dyno-rent")
    assert rent.inner_text() == "90,000"  # 6,000 x 15
    assert page.locator("#dyno-row-raw td").last.inner_text() == "15,900"  # 6,000 x (1.25 + 14 x 0.1)
    drawn = page.get_attribute("#dyno-bars", "d")
    for name, value in (("size", "12000"), ("calls", "50"), ("entry", "8")):
        page.fill(f"[name={name}]", value)
    assert rent.inner_text() == "504,000"  # 12,000 x 42
    assert page.get_attribute("#dyno-bars", "d") != drawn
    page.check("[value=boundrun]")
    assert rent.inner_text() == "84,000"  # 2,000 x 42
    page.check("[value=tail]")
    assert rent.inner_text() == "12,600"  # 300 x 42
    page.check("[name=again]")
    assert rent.inner_text() == "516,900"  # 300 x 43 + 12,000 x 42: worse than raw
    page.fill("[name=calls]", "3")  # takes the entry call down with it
    page.check("[value=raw]")
    assert rent.inner_text() == "0"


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

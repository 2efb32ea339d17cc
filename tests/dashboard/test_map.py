"""The treemap and its panel, in the dashboard and in the HTML report."""

import random
import re
from itertools import combinations, pairwise

import pytest
from playwright.sync_api import expect

from tests.support import events
from tests.support.browsing import MARKUP, cell, cells, link, rows, skip_the_pause, tile
from tests.support.checkout import functions
from tests.support.events import snapshot, snapshot_id
from tests.support.secrets import AWS_KEY

TREE = {
    "src/auth.py": ["a1", "a2", "a3", "a4"],
    "src/store.py": ["s1"],
    "docs/one.md": ["d1", "d2"],
    "docs/two.md": ["d3"],
    "setup.py": ["u1", "u2"],
}
TITLE_BAR = {"position": {"x": 12, "y": 8}}


@pytest.fixture
def partly_read(api):
    api.sync(snapshot(TREE), events.read("a1"), events.read("s1"), events.read("u1"))
    api.sync(
        events.read("a2", complete=False, author="agent-b"), events.facts("a2", {"k": "login"})
    )
    api.sync(events.finding("f1", chunk_id="a2", path="src/auth.py", start_line=3, end_line=4))


def boxes(page):
    return cells(page).evaluate_all("all => all.map(it => it.getBoundingClientRect().toJSON())")


def test_the_map_leads_from_the_totals_down_to_a_chunk(page, visit, partly_read):
    visit()
    for label, figure in [("Read", "40%"), ("Read in full", "30%"), ("Covered", "10%")]:
        expect(tile(page, label)).to_contain_text(figure)
    gaps = ["docs/150 tokens", "src/auth.py100 tokens", "setup.py50 tokens"]
    expect(rows(page, "Largest unread areas")).to_have_text(gaps)

    cell(page, "src/, 60% read").click(**TITLE_BAR)
    cell(page, "auth.py, 50% read").hover()
    expect(page.locator(".tip")).to_have_text("src/auth.py200 tokens · 50% read · 1 open finding")
    cell(page, "auth.py").click()
    expect(rows(page, "Chunks")).to_contain_text(
        ["read in full", "partly read", "unread", "unread"]
    )
    cell(page, "Lines 11").click()
    tile(page, "Read in full").click()
    page.reload()
    expect(cell(page, "Lines 11")).to_have_accessible_name(re.compile(", 0% read in full"))
    expect(rows(page, "Read by")).to_contain_text(["agent-b via"])
    expect(rows(page, "Facts")).to_have_text(["functionLine 13login"])

    link(page, "No rate limit").click()
    link(page, "src/auth.py:13").click()
    expect(cell(page, "Lines 11")).to_have_attribute("aria-current", "true")
    page.go_back()
    expect(page.get_by_role("button", name="Resolve")).to_be_visible()


def test_the_keyboard_alone_gets_everywhere(page, visit, partly_read):
    def press(key, then):
        page.keyboard.press(key)
        expect(then).to_be_focused()

    visit()
    expect(cells(page)).to_have_count(3)
    press("/", page.get_by_label("Go to file"))
    press("Tab", cell(page, "src/"))
    press("ArrowRight", cell(page, "docs/"))
    press("Enter", cell(page, "one.md"))
    press("Escape", cell(page, "docs/"))
    press("ArrowLeft", cell(page, "src/"))
    press("/", page.get_by_label("Go to file"))
    page.keyboard.type("AUTH src")
    expect(rows(page, "Matching paths")).to_have_text(["src/auth.py50%"])
    press("Enter", cells(page).first)
    expect(rows(page, "Chunks")).to_have_count(4)
    page.keyboard.press("2")
    page.get_by_role("button", name="Dismiss").focus()
    press("Enter", page.get_by_role("button", name="Reopen"))


def test_the_map_follows_new_reads_and_shows_the_snapshot_chosen(page, api, visit, partly_read):
    page.clock.set_fixed_time("2030-01-01")  # so that no answer seems slow
    visit(path="docs")
    expect(cell(page, "two.md, 0%")).to_be_visible()
    api.sync(events.read("d3"))
    skip_the_pause(page)
    expect(cell(page, "two.md, 100%")).to_be_visible()
    api.sync(snapshot({"new.py": ["n1"]}, labels={"branch": "next"}))
    skip_the_pause(page)
    expect(page.get_by_label("Details")).to_contain_text("docs is not in this snapshot")
    page.get_by_label("Snapshot").select_option(snapshot_id(TREE))
    expect(cell(page, "two.md, 100%")).to_be_visible()
    page.goto(page.url.replace(snapshot_id(TREE), "unknown"))
    link(page, "Show the default one").click()
    expect(cell(page, "new.py")).to_be_visible()


def test_a_map_that_was_slow_to_weigh_is_left_alone_for_a_while(page, api, visit, partly_read):
    weighings = []

    def slowly(route):
        weighings.append(route.request.url)
        page.clock.set_fixed_time(f"2030-01-01 00:00:0{len(weighings)}")
        route.continue_()

    page.clock.set_fixed_time("2030-01-01 00:00:00")
    page.route("**/v1/coverage?*", slowly)
    visit()
    expect(cell(page, "docs/, 0%")).to_be_visible()
    api.sync(events.read("d1"), events.finding("f2"))
    skip_the_pause(page)
    expect(tile(page, "Open findings").locator("strong")).to_have_text("2")
    assert len(weighings) == 1
    page.get_by_role("button", name="Show changes").click()
    expect(cell(page, "docs/, 33%")).to_be_visible()

    api.sync(events.read("d2"))
    skip_the_pause(page)
    expect(page.get_by_role("button", name="Show changes")).to_be_visible()
    page.clock.set_fixed_time("2030-01-01 00:01:00")
    skip_the_pause(page)
    expect(cell(page, "docs/, 66%")).to_be_visible()
    expect(page.get_by_role("button", name="Show changes")).to_be_hidden()
    assert len(weighings) == 3


def test_the_map_is_drawn_while_the_queue_is_down(page, visit, partly_read):
    page.route("**/v1/jobs/counts?*", lambda route: route.fulfill(status=503))
    visit()
    expect(cells(page)).to_have_count(3)
    expect(tile(page, "Jobs to do")).to_contain_text("unavailable")


def test_findings_and_their_links_follow_the_snapshot_chosen(page, api, visit):
    old, new = {"a.py": ["c1", "c2"]}, {"a.py": ["c2", "c3"]}
    for tree, chunk_id, chunk_start in [(old, "c1", 1), (old, "c2", 11), (new, "c3", 11)]:
        at = {"chunk_id": chunk_id, "path": "a.py", "start_line": 1, "chunk_start": chunk_start}
        api.sync(
            snapshot(tree), events.finding(chunk_id, chunk_id, snapshot=snapshot_id(tree), **at)
        )
    visit(view="findings")
    listed = rows(page, "findings")
    expect(listed).to_contain_text(["c3a.py:11", "c2a.py:1agent", "c1a.py:1stale"])
    listed.last.get_by_role("link", name="a.py").click()
    expect(rows(page, "Findings")).to_contain_text(["c1"])
    expect(tile(page, "Open findings")).to_be_hidden()

    for view in ("Jobs", "Findings"):
        page.get_by_label("Views").get_by_text(view).click()
        expect(page).to_have_title(re.compile(view))
    expect(listed).to_contain_text(["c2a.py:11", "c1a.py:1agent"])
    expect(page.get_by_label("Status")).to_have_text("openresolveddismissedall")
    link(page, "a.py:11").click()
    rows(page, "Findings").get_by_text("c2").click()
    expect(listed).to_contain_text(["c2a.py:11"])
    page.get_by_label("Snapshot").select_option("")
    expect(listed).to_contain_text(["c2a.py:1agent"])


def test_cells_fill_the_map_in_proportion_to_their_tokens(page, api, visit):
    sizes = sorted(random.Random(1).choices(range(1, 40), k=30), reverse=True)
    api.sync(snapshot({f"{n}.py": [f"{n}-{c}" for c in range(k)] for n, k in enumerate(sizes)}))
    visit()
    expect(cells(page)).to_have_count(30)
    whole, drawn = page.locator(".treemap").bounding_box(), boxes(page)
    unit = whole["width"] * whole["height"] / sum(sizes)
    areas = [box["width"] * box["height"] / unit for box in drawn]
    assert areas == pytest.approx(sizes, rel=0.1)
    for a, b in combinations(drawn, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) <= 0


def test_files_too_small_to_draw_are_joined_and_can_be_zoomed_in_on(page, api, visit):
    api.sync(snapshot({f"{n:04}.py": [f"c{n}"] for n in range(2000)}))
    visit()
    expect(cells(page)).to_have_count(51)
    cell(page, "1,950 more").click()
    expect(cells(page).first).to_have_accessible_name("0050.py, 0% read")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_scale_is_ordered_by_lightness_and_its_labels_are_legible(
    page, visit, partly_read, scheme
):
    def luminance(colour):
        parts = [int(part) / 255 for part in re.findall(r"\d+", colour)]
        linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
        return 0.05 + 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    page.emulate_media(color_scheme=scheme)
    visit()
    expect(page.locator(".swatch")).to_have_count(5)
    read = "all => all.map(it => getComputedStyle(it)).map(it => [it.backgroundColor, it.color])"
    steps = [list(map(luminance, step)) for step in page.locator(".swatch").evaluate_all(read)]
    assert min(max(step) / min(step) for step in steps) >= 4.5
    dark_to_light = [fill for fill, _ in steps][:: -1 if scheme == "light" else 1]
    assert min(b / a for a, b in pairwise(dark_to_light)) >= 1.2


def test_the_html_report_has_the_same_map_in_one_file(page, checkout, tmp_path):
    name = "src/<b>&#%é.py"
    checkout.write_all({name: "x = 1\n", "keys.md": f"# {AWS_KEY}\n", "z.py": functions(40)})
    checkout.run("facts", "build")
    found = checkout.json("facts", "search", "", "--kind", "function", "--limit", "99")["facts"]
    fact = max(found, key=lambda it: it["start_line"])
    at = f"z.py:{fact['start_line']}"
    checkout.run("facts", "add", MARKUP, "--at", at, env={"AUWAI_AGENT_ID": "two"})
    checkout.run("read", "src/auth.py", env={"AUWAI_AGENT_ID": "<i>one"})
    checkout.run("findings", "add", f"{MARKUP} {AWS_KEY}", "--at", "src/auth.py:14")
    checkout.run("findings", "add", "Worse", "--at", f"{name}:1", "--severity", "high")
    report = tmp_path / "report.html"
    report.write_text(checkout.run("report", "--format", "html").stdout)
    assert AWS_KEY not in report.read_text()
    assert "value * 20" not in report.read_text()

    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(report.as_uri())
    chunks = checkout.json("chunks")["chunks"]
    read = sum(chunk["tokens"] for chunk in chunks if chunk["path"] == "src/auth.py")
    total = sum(chunk["tokens"] for chunk in chunks)
    figure = f"{100 * read // total}%of {total / 1000:.3}K tokens"
    expect(tile(page, "Covered")).to_have_text(figure)
    expect(rows(page, "Open findings")).to_contain_text(["Worse", MARKUP])
    link(page, "src/auth.py:14").click()
    expect(rows(page, "Read by")).to_have_text(["<i>one"])
    expect(rows(page, "Findings")).to_contain_text([MARKUP])
    link(page, name + ":1").click()
    expect(cell(page, "Lines 1, 0% read")).to_have_attribute("aria-current", "true")
    page.goto(f"{report.as_uri()}#path=z.py&line={fact['start_line']}")
    expect(rows(page, "Facts")).to_contain_text([f"Line {fact['start_line']}{fact['text']}"])
    expect(rows(page, "Facts")).to_contain_text([f"Line {fact['start_line']}two{MARKUP}"])
    assert [url for url in asked if not url.startswith("data:")] == [report.as_uri()]

    checkout.commit()
    report.write_text(checkout.run("report", "--format", "html", "--diff", "HEAD").stdout)
    page.reload()
    expect(page.get_by_role("main")).to_contain_text("No indexed line has changed")

"""The treemap and its panel."""

import random
import re
from itertools import combinations, pairwise

import pytest
from playwright.sync_api import expect

from tests.support import events
from tests.support.browsing import (
    branch_menu,
    cell,
    cells,
    link,
    rows,
    skip_the_pause,
    tile,
)
from tests.support.events import snapshot, snapshot_id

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

    rows(page, "Findings").get_by_text("Details").click()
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


def test_go_to_file_takes_a_place_as_tools_print_it(page, visit, partly_read):
    visit()
    for typed, title in [
        ("auth.py:26", "Lines 21\N{EN DASH}30"),
        ("./setup.py", "setup.py"),
        ("src\\auth.py#L12-L14", "Lines 11\N{EN DASH}20"),
        ("/home/me/shop/docs/two.md:3:7", "Lines 1\N{EN DASH}10"),
        ("store.py:186", "The file has no line 186."),
    ]:
        page.get_by_label("Go to file").fill(typed)
        page.keyboard.press("Enter")
        expect(page.get_by_label("Details")).to_contain_text(title)


def test_on_a_phone_the_matches_are_in_view_under_the_arrows_and_say_if_cut(page, api, visit):
    api.sync(snapshot({f"src/part{n:02}.py": [f"c{n}"] for n in range(45)}))
    page.set_viewport_size({"width": 360, "height": 640})
    visit()
    page.get_by_label("Go to file").fill("part")
    matches = rows(page, "Matching paths").get_by_role("link")
    expect(matches.nth(2)).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("The first 30 of 45")).to_be_in_viewport(ratio=1)
    for key, reached in [("ArrowUp", 29), ("ArrowUp", 28), ("ArrowDown", 29)]:
        page.keyboard.press(key)
        expect(matches.nth(reached)).to_be_focused()
        expect(matches.nth(reached)).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.get_by_label("Path", exact=True)).to_contain_text("part29.py")
    expect(matches).to_have_count(0)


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
    branch_menu(page).click()
    page.get_by_text("All snapshots").click()
    link(page, snapshot_id(TREE)[:8]).click()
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
    expect(cell(page, "docs/, 67%")).to_be_visible()
    expect(page.get_by_role("button", name="Show changes")).to_be_hidden()
    assert len(weighings) == 3


def test_the_map_is_drawn_while_the_queue_is_down(page, visit, partly_read):
    page.route("**/v1/jobs/counts?*", lambda route: route.fulfill(status=503))
    visit()
    expect(cells(page)).to_have_count(3)
    expect(tile(page, "Jobs to do")).to_contain_text("unavailable")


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
    api.sync(snapshot({f"{n:04}.py": [f"c{n}"] for n in range(2000)}), events.read("c1999"))
    held = []
    page.route("**/v1/coverage?*by=file*", lambda route: held.append(route))
    with page.expect_request("**/v1/coverage?*by=file*"):
        visit()
    expect(cell(page, "1,500 more files, <1% read")).to_be_visible()  # from the outline alone
    page.get_by_label("Go to file").fill("1999")
    held[0].continue_()
    expect(rows(page, "Matching paths")).to_have_text(["1999.py100%"])
    page.keyboard.press("Escape")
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

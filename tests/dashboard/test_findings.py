"""The list of findings, and a finding's own page."""

import re

from playwright.sync_api import expect

from tests.support import events
from tests.support.browsing import (
    button,
    cell,
    go,
    link,
    rows,
    skip_the_pause,
    tab,
)
from tests.support.events import snapshot


def test_findings_are_paged_searched_and_filtered(page, api, visit):
    api.sync(events.finding("a", "Weak hashing", severity="high"))
    api.sync(events.finding("b", "Hashing is slow", author="agent-b"))
    api.sync(events.finding("c", "Hashed twice", status="resolved"))
    api.sync(*(events.finding(f"f{n}", f"Note {n}") for n in range(50)))
    visit(view="findings")
    listed = rows(page, "findings")
    expect(listed.first).to_contain_text("Note 49")
    expect(page.get_by_label("Severity")).to_contain_text("high 1medium 0low 0info 51")
    page.get_by_role("button", name="Show more").click()
    expect(listed).to_have_count(52)

    page.get_by_label("Search findings").fill("HASH")
    expect(listed).to_have_count(2)
    link(page, "High").click()
    expect(listed.locator(".prose")).to_have_text(["Weak hashing"])
    link(page, "Resolved").click()
    expect(page.get_by_role("main")).to_contain_text("No finding matches")
    link(page, "Any severity").click()
    page.reload()
    expect(page.get_by_label("Search findings")).to_have_value("HASH")
    expect(listed.locator(".prose")).to_have_text(["Hashed twice"])
    link(page, "Open").click()
    link(page, "agent-b").click()
    expect(listed.locator(".prose")).to_have_text(["Hashing is slow"])


def test_coming_back_from_a_findings_code_finds_the_same_place_in_the_list(page, api, visit):
    api.sync(events.snapshot({"a.py": ["c1"]}), events.finding("first", path="a.py"))
    api.sync(*(events.finding(f"f{n}") for n in range(60)))
    page.set_viewport_size({"width": 600, "height": 600})
    visit(view="findings")
    page.get_by_role("button", name="Show more").click()
    link(page, "a.py").press("Enter")
    expect(rows(page, "Chunks")).to_have_count(1)
    expect(page.get_by_role("heading", name="Coverage")).to_be_in_viewport()
    page.go_back()
    expect(link(page, "a.py")).to_be_focused()
    expect(link(page, "a.py")).to_be_in_viewport()
    page.keyboard.press("1")
    expect(page.get_by_role("heading", name="Coverage")).to_be_in_viewport()


def test_a_finding_closed_in_the_dashboard_closes_in_its_authors_ledger(page, visit, member):
    author = member("author")
    author.run("findings", "add", "No rate limit", "--at", "src/auth.py:9-14")
    author.run("sync")
    visit(view="findings")
    page.get_by_role("button", name="Dismiss").dblclick()
    expect(link(page, "Dismissed 1")).to_be_visible()
    page.get_by_role("button", name="Reopen").click()
    page.get_by_role("button", name="Resolve").click()
    expect(link(page, "Resolved 1")).to_be_visible()
    author.run("sync", "--pull")
    assert [finding["status"] for finding in author.findings()] == ["resolved"]


def test_a_summary_is_not_among_the_findings_but_its_link_leads_to_it(page, api, visit):
    api.sync(events.snapshot({"a.py": ["c1"]}), events.finding("f1", "Found.", chunk_id="c1"))
    api.sync(events.finding("s", "Summed up.", chunk_id="c1", kind="summary"))
    visit()
    cell(page, "a.py").click()
    cell(page, "Lines 1").click()
    expect(rows(page, "Findings")).to_have_count(1)
    page.keyboard.press("2")
    expect(rows(page, "findings").locator(".prose")).to_have_text(["Found."])
    page.evaluate("location.hash += '&finding=s'")
    expect(page.locator(".sheet")).to_contain_text(re.compile("summary.*Summed up."))


def test_search_and_filters_find_a_path_an_author_and_an_id(page, api, visit):
    def finds(*wanted):
        expect(rows(page, "findings").locator(".prose")).to_have_text(list(wanted))

    api.sync(snapshot({"src/auth.py": ["c1"], "web/cart.ts": ["c2"]}))
    api.sync(events.finding("7be1f00d", "One", "scout", chunk_id="c1", path="src/auth.py"))
    api.sync(events.finding("c0ffee42", "Two", "critic", chunk_id="c2", path="web/cart.ts"))
    api.sync(events.finding("0dd5", "Three", "critic", chunk_id="c9", path="src/old.py"))
    visit(view="findings")
    for typed, *found in [("./src/auth.py:3", "One"), ("critic", "Three", "Two"), ("7BE1", "One")]:
        page.get_by_label("Search findings").fill(typed)
        finds(*found)
    page.get_by_label("Search findings").fill("")
    finds("Three", "Two", "One")
    page.get_by_label("File or folder").fill("src")
    finds("Three", "One")
    page.get_by_label("Freshness").select_option("fresh")
    finds("One")
    page.get_by_label("Author").select_option("critic")
    link(page, "Clear the filters").click()
    finds("Three", "Two", "One")


def test_every_way_back_to_a_view_keeps_its_filters_and_its_place(page, api, visit):
    api.sync(snapshot({"src/a.py": ["c1"]}), events.finding("low", severity="low"))
    api.sync(*(events.finding(f"f{n}", f"Note {n}", severity="high") for n in range(60)))
    visit(path="src/a.py", measure="covered")
    expect(rows(page, "Chunks")).to_have_count(1)
    tab(page, "Findings").click()
    link(page, "High").click()
    expect(link(page, "High")).to_have_attribute("aria-current", "true")
    button(page, "Show more").click()
    last = rows(page, "findings").nth(59)
    last.get_by_role("link", name="Details").click()
    button(page, "Resolve").click()
    expect(button(page, "Reopen")).to_be_visible()
    link(page, "All findings").click()
    expect(last).to_be_in_viewport()
    expect(last).to_contain_text(re.compile("Note 0.*resolved"))

    page.keyboard.press("1")
    expect(cell(page, "Lines 1\N{EN DASH}10, 0% covered")).to_be_visible()
    page.keyboard.press("2")
    expect(last).to_be_in_viewport()
    assert "severity=high" in page.url


def test_a_findings_page_has_its_history_and_takes_comments_edits_and_reasons(page, api, visit):
    api.sync(events.finding("f1", "No limit", created_at=1_577_880_000_000))
    api.post("/v1/findings/comment", finding_id="f1", text="Seen **twice**", author="critic")
    visit(view="findings")
    expect(rows(page, "findings").locator("time")).to_have_attribute(
        "datetime", re.compile("^2020")
    )
    link(page, "Details").click()
    history = rows(page, "History")
    expect(history).to_contain_text(["agent-a via token recorded it", "critic via token commented"])
    expect(history.locator("strong")).to_have_text("twice")

    page.get_by_label("Comment").fill("Half typed 1")
    api.post("/v1/findings/comment", finding_id="f1", text="Meanwhile")
    skip_the_pause(page)
    expect(history).to_have_count(3)
    button(page, "Comment").click()
    expect(history.last).to_contain_text("Half typed 1")

    button(page, "Edit").click()
    page.get_by_label("Text").fill("No rate limit")
    page.get_by_label("Severity").select_option("high")
    button(page, "Save").click()
    expect(history.last).to_contain_text("reworded it, and rated it high")
    page.get_by_label("Comment").fill("Added one")
    button(page, "Resolve").click()
    expect(history.last).to_contain_text(re.compile("resolved it.*Added one"))
    expect(page.locator(".sheet article")).to_contain_text(
        re.compile("highresolved.*No rate limit")
    )
    go(page, finding="none")
    expect(page.get_by_role("heading", name="No such finding")).to_be_visible()


def test_anothers_finding_can_be_rated_but_not_reworded(page, api, visit):
    api.sync(events.finding("f1"))
    visit("second-admin", view="findings", finding="f1")
    button(page, "Edit").click()
    expect(page.get_by_label("Text")).to_be_disabled()
    expect(page.locator(".notice")).to_have_text("Only the principal token can reword it.")
    page.get_by_label("Severity").select_option("low")
    button(page, "Save").click()
    expect(rows(page, "History").last).to_contain_text("second-admin rated it low")


def test_a_findings_time_is_when_it_was_recorded_and_not_when_it_was_synced(page, visit, member):
    author = member("author")
    author.run("findings", "add", "Old news")
    author.sql("UPDATE findings SET created_at = created_at - 3.5 * 86400000")
    author.run("sync")
    visit(view="findings")
    expect(rows(page, "findings").locator("time")).to_have_text("3 d ago")

"""What the page says when the service changes, stalls or fails under it."""

import signal

from playwright.sync_api import expect

from tests.support import events
from tests.support.browsing import button, cell, go, link, rows, skip_the_pause, tab
from tests.support.deployment import Api, deployment_at


def texts(page):
    return rows(page, "findings").locator(".prose")


def test_new_findings_wait_until_the_reader_asks_for_them(page, api, visit):
    api.sync(events.finding("a", "First"))
    visit(view="findings")
    expect(texts(page)).to_have_text(["First"])
    api.sync(events.finding("b", "Second"))  # and the page finds out by itself
    expect(link(page, "Open 2")).to_be_visible()
    expect(texts(page)).to_have_text(["First"])
    button(page, "Show changes").click()
    expect(texts(page)).to_have_text(["Second", "First"])


def test_changes_that_leave_every_count_alone_are_offered_too(page, api, visit):
    api.sync(events.finding("a", "First"), events.finding("b", "Second", status="resolved"))
    visit(view="findings")
    expect(texts(page)).to_have_text(["First"])
    api.post("/v1/findings/status", finding_id="a", status="resolved")
    api.post("/v1/findings/status", finding_id="b", status="open")
    skip_the_pause(page)
    button(page, "Show changes").click()
    expect(texts(page)).to_have_text(["Second"])

    def just_after_another_arrives(route):
        api.sync(events.finding("c", "Third"))
        route.continue_()

    page.route("**/v1/findings/status", just_after_another_arrives)
    button(page, "Resolve").click()
    expect(button(page, "Reopen")).to_be_visible()
    skip_the_pause(page)
    button(page, "Show changes").click()
    expect(texts(page)).to_have_text(["Third"])


def test_the_readers_own_change_is_no_news(page, api, visit):
    api.sync(*(events.finding(f"f{n}") for n in range(52)))
    visit(view="findings")
    button(page, "Resolve").click()
    expect(link(page, "Resolved 1")).to_be_visible()
    for _ in range(2):  # the second begins once the first has been drawn
        with page.expect_response("**/v1/repos?*"):
            skip_the_pause(page)
    api.sync(events.finding("closed", status="dismissed"))
    skip_the_pause(page)
    expect(link(page, "Dismissed 1")).to_be_visible()
    expect(button(page, "Show changes")).to_be_hidden()


def test_a_change_that_was_saved_stands_when_the_next_request_fails(page, api, visit):
    api.sync(events.finding("a"), events.finding("b"))
    visit(view="findings")
    expect(texts(page)).to_have_count(2)
    page.route("**/v1/*?*", lambda route: route.abort())  # all but a POST
    button(page, "Resolve").click()
    expect(rows(page, "findings").first).to_contain_text("resolvedReopen")
    expect(rows(page, "findings").first).not_to_contain_text("cannot be reached")

    page.route("**/v1/findings/status", lambda route: route.abort())
    skip_the_pause(page)
    expect(page.locator(".status")).to_have_text("Not updating")
    before = button(page, "Resolve").bounding_box()
    button(page, "Resolve").click()
    expect(rows(page, "findings").last).to_contain_text("cannot be reached")
    assert button(page, "Resolve").bounding_box() == before
    page.unroute_all()
    skip_the_pause(page)
    expect(link(page, "Resolved 1")).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("cannot be reached")


def test_a_stopped_service_is_noticed_in_seconds_and_so_is_its_return(page, visit, api, tmp_path):
    with deployment_at(tmp_path) as service:
        own, process = Api(service.url, api.repo_id), service.parts["gateway"].process
        own.sync(events.snapshot({"a.py": ["a1"], "b.py": ["b1", "b2"]}))
        visit(url=service.url, path="a.py")
        expect(rows(page, "Chunks")).to_have_count(1)
        process.send_signal(signal.SIGSTOP)
        try:
            go(page, path="b.py")
            expect(page.get_by_label("Details")).to_have_text("Loading…")
            expect(page.locator(".cell")).to_be_hidden()
            expect(page.locator(".status")).to_have_text("Not updating", timeout=15_000)
            expect(page.locator(".warning")).to_contain_text(
                "does not answer. What you see is from"
            )
        finally:
            process.send_signal(signal.SIGCONT)
        expect(rows(page, "Chunks")).to_have_count(2)
        expect(page.locator(".status")).to_have_text("Live")
        own.sync(events.finding("f1"))
        go(page, view="findings", path=None)
        expect(texts(page)).to_have_count(1)
        own.sync(events.finding("f2"))  # the stall has not lengthened the pause
        expect(button(page, "Show changes")).to_be_visible(timeout=12_000)


def test_behind_a_prefix_it_works_and_outlasts_an_outage(page, api, visit, proxy):
    api.sync(events.snapshot({"a.py": ["c1"]}), events.finding("f1", "Still here"))
    visit(url=proxy.url)
    expect(cell(page, "a.py")).to_be_visible()
    proxy.canned = 502, {"Content-Type": "text/html"}, b"<h1>Bad Gateway</h1>"
    skip_the_pause(page)
    expect(page.locator(".status")).to_have_text("Not updating")
    expect(cell(page, "a.py")).to_be_visible()
    tab(page, "Findings").click()
    expect(page.get_by_role("alert")).to_contain_text("502")
    proxy.canned = None
    skip_the_pause(page)
    expect(rows(page, "findings")).to_contain_text(["Still here"])
    expect(page.locator(".status")).to_have_text("Live")

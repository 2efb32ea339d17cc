"""Signing in and out, scopes, outages and themes."""

import json

from playwright.sync_api import expect

from tests.support import events
from tests.support.browsing import cell, link, rows, sign_in
from tests.support.deployment import Api, deployment_at


def test_a_bad_token_is_explained_and_a_link_outlasts_the_sign_in(page, api):
    api.sync(events.finding("f1", "Shared"))
    sign_in(page, api.url, "wrong é🙂", repo=api.repo_id, view="findings")
    expect(page.get_by_role("alert")).to_have_text("The service does not accept that token.")
    page.get_by_label("Token").fill("writer")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("lacks the read scope")
    page.get_by_label("Token").fill("\ufeff reader ")
    page.keyboard.press("Enter")
    expect(rows(page, "findings")).to_contain_text(["Shared"])
    assert "reader" not in page.url


def test_a_token_is_kept_for_the_tab_or_on_request_for_the_device(page, api, visit):
    visit()
    page.reload()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Stay signed in").check()
    other.get_by_label("Token").fill(api.token)
    other.keyboard.press("Enter")
    expect(other.get_by_role("button", name="Sign out")).to_be_visible()

    third = page.context.new_page()
    third.goto(page.url)
    third.get_by_role("button", name="Sign out").click()
    third.reload()
    expect(third.get_by_label("Token")).to_be_focused()
    assert third.evaluate("localStorage.length + sessionStorage.length") == 0


def test_a_token_does_only_what_its_scopes_and_repositories_allow(page, api, visit):
    api.sync(events.finding("f1"))
    api.create()
    api.act(api.claim(), "complete", status="failed")
    visit("reader", view="findings")
    page.get_by_role("button", name="Resolve").click()
    expect(rows(page, "findings")).to_contain_text(["lacks the write scope"])
    link(page, "Jobs").click()
    page.get_by_role("button", name="Retry").click()
    expect(rows(page, "Failures")).to_contain_text(["lacks the jobs scope"])

    page.get_by_role("button", name="Sign out").click()
    visit("one-repo")
    expect(page.get_by_role("alert")).to_contain_text("no access to that repository")


def test_a_new_service_says_what_to_do_until_it_is_used_and_a_revoked_token_ends(page, tmp_path):
    with deployment_at(tmp_path) as service:
        sign_in(page, service.url, "reader")
        expect(page.get_by_role("main")).to_contain_text(f"auwai init --url {service.url}")
        Api(service.url, "acme/one").sync(events.read("c1"))
        expect(page.get_by_role("main")).to_contain_text("No snapshot yet")
        for view, advice in [("Findings", "findings add"), ("Claims", "verify"), ("Jobs", "plan")]:
            link(page, view).click()
            expect(page.locator(".state code")).to_contain_text(advice)

        Api(service.url, "acme/two").sync(events.snapshot({"two.py": ["c2"]}))
        page.goto(service.url)
        page.get_by_label("Repository").select_option("acme/two")
        expect(cell(page, "two.py")).to_be_visible()

        (tmp_path / "auth.json").write_text(json.dumps({"tokens": {}}))
        expect(page.get_by_role("alert")).to_contain_text("no longer accepts your token")


def test_behind_a_prefix_it_works_and_outlasts_an_outage(page, api, visit, proxy):
    api.sync(events.snapshot({"a.py": ["c1"]}), events.finding("f1", "Still here"))
    visit(url=proxy.url)
    expect(cell(page, "a.py")).to_be_visible()
    proxy.canned = 502, {"Content-Type": "text/html"}, b"<h1>Bad Gateway</h1>"
    expect(page.locator(".status")).to_have_text("Not updating")
    expect(cell(page, "a.py")).to_be_visible()
    link(page, "Findings").click()
    expect(page.get_by_role("alert")).to_contain_text("502")
    proxy.canned = None
    expect(rows(page, "findings")).to_contain_text(["Still here"])
    expect(page.locator(".status")).to_have_text("Live")


def test_a_prefix_without_its_final_slash_is_explained(page, api, proxy):
    proxy.canned = 200, {"Content-Type": "text/html"}, api.send("GET", "/").body.encode()
    page.goto(proxy.url)
    expect(page.get_by_text("ends in a slash")).to_be_visible()


def test_a_phone_shows_the_repositorys_name_and_no_view_overflows(page, api, visit):
    long = "long" * 30
    api.sync(events.snapshot({long: ["c1"]}, labels={"branch": long}), events.claim("q", long))
    api.sync(events.finding("f", long, long, path=long, start_line=1))
    api.create(payload={"segment": long})
    page.set_viewport_size({"width": 360, "height": 700})
    visit()
    assert page.get_by_label("Repository").bounding_box()["width"] > 300
    for key, content in enumerate([".cell", ".item .code", ".answer", ".job"], 1):
        page.keyboard.press(str(key))
        expect(page.locator(content)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_theme_follows_the_system_until_one_is_chosen(page, visit):
    light, dark = "rgb(244, 246, 249)", "rgb(14, 19, 26)"
    visit()
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", light)

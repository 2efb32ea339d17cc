"""Signing in and out, scopes, first steps and themes."""

import json
import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.support import events
from tests.support.browsing import button, cell, go, link, rows, sign_in, skip_the_pause, tab
from tests.support.deployment import Api, deployment_at
from tests.support.waiting import eventually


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
    assert api.token not in third.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_signing_out_ends_every_tab_and_forgets_the_repository(page, api, visit):
    api.sync(events.finding("f1", "Secret"))
    visit(view="findings")
    second, asleep = page.context.new_page(), page.context.new_page()
    for other in (second, asleep):
        sign_in(other, api.url, api.token, repo=api.repo_id, view="findings")
        expect(rows(other, "findings")).to_have_count(1)
    asleep.goto(f"{api.url}/static/icon.svg")

    button(page, "Sign out").click()
    for each in (page, second):
        expect(each.get_by_label("Token")).to_be_visible()
        assert each.url == f"{api.url}/"
    asked = []
    second.on("request", lambda request: asked.append(request.url))
    skip_the_pause(second)
    asleep.go_back()
    expect(asleep.get_by_label("Token")).to_be_visible()
    assert asked == []

    api.about("acme/own").sync(events.snapshot({"own.py": ["c1"]}))
    second.get_by_label("Token").fill("one-repo")
    second.keyboard.press("Enter")
    expect(second.get_by_label("Repository")).to_have_value("acme/own")
    expect(tab(second, "Coverage")).to_be_visible()


def test_a_read_only_token_has_its_actions_disabled_with_the_reason(page, api, visit):
    def is_barred(scope, *names):
        expect(page.locator(".notice")).to_contain_text(f"lacks the {scope} scope")
        for name in names:
            expect(button(page, name)).to_be_disabled()

    api.sync(events.finding("f1"), events.note("n1"))
    api.create()
    api.act(api.claim(), "complete", status="failed")
    visit("reader", view="findings")
    is_barred("write", "Resolve", "Dismiss")
    link(page, "Details").click()
    is_barred("write", "Edit", "Resolve", "Comment")
    go(page, view="knowledge", note="n1")
    is_barred("write", "Dispute", "Retract")
    tab(page, "Jobs").click()
    is_barred("jobs", "Retry")


def test_a_repository_that_is_mistyped_or_anothers_is_explained(page, api, visit):
    api.sync(events.finding("f1", "Found"))
    visit(view="findings")
    go(page, repo=api.repo_id[:-1])
    expect(page.get_by_role("heading", name="No such repository")).to_be_visible()
    expect(page.get_by_label("Repository")).to_have_value("Choose a repository")
    page.get_by_role("main").get_by_role("link").first.click()
    expect(rows(page, "findings")).to_contain_text(["Found"])

    button(page, "Sign out").click()
    visit("one-repo")
    expect(page.get_by_role("main")).to_contain_text("no access to that repository")


def shell(checkout, script):
    """As typed into a new shell, which has none of Auwai's variables."""
    path = {"PATH": f"{Path(sys.executable).parent}:{checkout.environment['PATH']}"}
    options = {"cwd": checkout.root, "env": checkout.environment | path, "text": True}
    return subprocess.check_output(["sh", "-ec", script], **options)


def test_the_advice_leads_from_no_token_to_a_map_and_a_revoked_token_ends(page, checkout, tmp_path):
    with deployment_at(tmp_path) as service:
        page.goto(service.url)
        page.get_by_text("No token?").click()
        expect(page.locator(".advice")).to_contain_text("auwai serve --auth-file")
        made = shell(checkout, page.locator(".commands").inner_text())
        token, entry = re.findall(r"(?m)^  (.*)", made)
        (tmp_path / "auth.json").write_text(entry)
        eventually(lambda: Api(service.url, None, token).try_get("/v1/repos").status == 200)
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")

        expect(page.get_by_role("heading", name="No repositories yet")).to_be_visible()
        shell(checkout, page.locator(".commands").inner_text().replace("YOUR_TOKEN", token))
        skip_the_pause(page)
        expect(cell(page, "src/")).to_be_visible()
        go(page, path="src/auth.py", line=9)
        expect(rows(page, "Facts")).to_contain_text(["login"])
        for view in ("Findings", "Claims", "Knowledge", "Jobs"):
            tab(page, view).click()
            expect(page).to_have_title(re.compile(view))
            expect(page.locator(".commands")).to_contain_text(re.compile("sync|--share --jobs"))

        Api(service.url, "acme/two").sync(events.read("c2"))
        page.reload()
        page.get_by_label("Repository").select_option("acme/two")
        tab(page, "Coverage").click()
        expect(page.get_by_role("main")).to_contain_text("No snapshot yet")

        (tmp_path / "auth.json").write_text(json.dumps({"tokens": {}}))
        expect(page.get_by_role("alert")).to_contain_text("no longer accepts your token")


def test_an_anonymous_service_asks_for_no_token(page, tmp_path):
    unset = {"AUWAI_KNOWLEDGE_TOKEN": "", "AUWAI_AUTH_FILE": ""}
    with deployment_at(tmp_path, flags=["--allow-anonymous"], **unset) as service:
        page.goto(service.url)
        expect(page.locator(".commands")).to_have_text(re.compile("^auwai init"))
        Api(service.url, "acme/open", None).sync(events.finding("f1"))
        skip_the_pause(page)
        tab(page, "Findings").click()
        button(page, "Resolve").click()
        expect(button(page, "Reopen")).to_be_visible()
        expect(page.get_by_role("button", name="Sign")).to_have_count(0)


def test_a_prefix_without_its_final_slash_is_explained(page, api, proxy):
    proxy.canned = 200, {"Content-Type": "text/html"}, api.send("GET", "/").body.encode()
    page.goto(proxy.url)
    expect(page.get_by_text("ends in a slash")).to_be_visible()


def test_a_phone_shows_the_repositorys_name_and_no_view_overflows(page, api, visit):
    long = "long" * 30
    api.sync(events.snapshot({long: ["c1"]}, labels={"branch": long}), events.claim("q", long))
    api.sync(events.finding("f", long, long, path=long, start_line=1))
    api.sync(events.note("n", f"```\n{long}\n```", question=long, citations=[events.cited("c1")]))
    api.create(payload={"segment": long})
    page.set_viewport_size({"width": 360, "height": 700})
    visit()
    assert page.get_by_label("Repository").bounding_box()["width"] > 300
    for key, content in enumerate([".cell", ".item .code", ".answer", ".title", ".entry"], 1):
        page.keyboard.press(str(key))
        expect(page.locator(content)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        if page.get_by_role("link", name="Details").count():
            link(page, "Details").click()
            expect(page.locator(".sheet")).to_be_visible()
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

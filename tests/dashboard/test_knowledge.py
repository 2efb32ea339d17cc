"""The notes: asked for, browsed, disputed and retracted, and on the map."""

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
    tile,
)

LOGIN, CART = "How are passwords checked?", "How is the total of a cart worked out?"


def teach(scout):
    scout.run("read", "src/auth.py", "web/cart.ts")
    for question, answer in [
        (LOGIN, "Login compares an unsalted digest (src/auth.py:14)."),
        (CART, "It adds up the prices, and checks nothing (web/cart.ts:3)."),
    ]:
        scout.run("verify", "-", "--question", question, stdin=answer)
    scout.run("facts", "add", "Users are kept in memory.", "--at", "src/store.py:1")
    scout.run("findings", "add", "Passwords have no salt", "--at", "src/auth.py:14")
    scout.run("sync")


def test_a_question_finds_the_notes_that_fit_and_a_folder_has_its_own(page, visit, member):
    scout = member("scout")
    teach(scout)
    visit(view="knowledge")
    notes = rows(page, "notes")
    expect(notes).to_have_count(3)
    page.keyboard.press("/")
    page.keyboard.type("Where do we check a user's password?")
    expect(notes.first).to_have_text(
        re.compile(f"{re.escape(LOGIN)}Login.*src/auth.py:14answerfreshscout via tokenjust now")
    )
    page.get_by_label("Ask a question").fill("Is there a scheduler?")
    link(page, "Show all notes").click()

    expect(rows(page, "Folders")).to_have_text(["All files3", "src/2", "web/1"])
    page.get_by_label("Folders").get_by_text("src/").click()
    expect(rows(page, "Folders")).to_have_text(["All files3", "src/2", "auth.py1", "store.py1"])
    expect(notes).to_have_count(2)
    link(page, "Answers").click()
    expect(notes).to_contain_text([LOGIN])
    expect(notes).to_have_count(1)

    scout.edit("src/auth.py", "sha256(password", "sha256(SALT + password")
    scout.commit(), scout.run("index"), scout.run("sync")
    skip_the_pause(page)
    expect(notes).to_contain_text(["answerchanged"])

    tab(page, "Coverage").click()
    tile(page, "Fresh notes").click()
    expect(cell(page, "web/, 100% with fresh notes")).to_be_visible()
    go(page, path="src/")
    expect(cell(page, "auth.py, 0% with fresh notes")).to_be_visible()
    cell(page, "store.py, 100%").click()
    cell(page, "Lines 1\N{EN DASH}5, 100% with fresh notes").click()
    expect(rows(page, "Notes")).to_contain_text(["factfreshUsers are kept in memory."])
    rows(page, "Notes").get_by_text("Details").click()
    expect(rows(page, "Rests on")).to_have_text(["src/store.py:1"])


def test_a_dispute_and_a_retraction_reach_the_authors_ledger(page, api, visit, member):
    scout = member("scout")
    teach(scout)
    page.on("dialog", lambda dialog: dialog.accept())
    visit(view="knowledge")
    link(page, LOGIN).click()
    button(page, "Dispute").click()
    expect(page.get_by_text("Write something first.")).to_be_visible()
    page.get_by_label("Objection").fill("The salt is in `store`.")
    button(page, "Dispute").click()
    expect(rows(page, "Disputes")).to_contain_text(["The salt is in store."])
    for text in ("adds up the prices", "kept in memory"):
        link(page, "All notes").click()
        rows(page, "notes").filter(has_text=text).get_by_text("Details").click()
        expect(page.locator(".sheet")).to_contain_text(text)
        button(page, "Retract").click()
        expect(page.get_by_role("heading", name="This note is retracted")).to_be_visible()
    link(page, "All notes").click()
    expect(rows(page, "notes")).to_contain_text(["disputed"])
    expect(rows(page, "notes")).to_have_count(1)

    scout.run("sync", "--pull")
    kept = [it for it in scout.json("notes", "list")["notes"] if it["kind"] != "finding"]
    assert [(it["question"], len(it["disputes"])) for it in kept] == [(LOGIN, 1)]
    assert scout.facts("memory") == api.rows("facts", query="memory") == []


def test_neither_the_map_nor_the_list_waits_for_the_notes_to_be_counted(page, api, visit):
    api.sync(events.snapshot({"a.py": ["c1"]}), events.note("n", citations=[events.cited("c1")]))
    held = []
    page.route("**/v1/notes/places?*", lambda route: held.append(route))
    visit(view="knowledge")
    expect(rows(page, "notes")).to_have_count(1)
    tab(page, "Coverage").click()
    expect(cell(page, "a.py")).to_be_visible()
    expect(tile(page, "Fresh notes")).to_be_hidden()
    for route in held:
        route.continue_()
    expect(tile(page, "Fresh notes")).to_contain_text("100%")
    tab(page, "Knowledge").click()
    expect(rows(page, "Folders")).to_have_text(["All files1", "a.py1"])


def test_only_a_notes_own_principal_may_retract_it(page, api, visit):
    api.sync(events.note("n1"))
    visit("second-admin", view="knowledge", note="n1")
    expect(button(page, "Retract")).to_be_disabled()
    expect(page.locator(".notice")).to_contain_text("principal token")
    expect(button(page, "Dispute")).to_be_enabled()


def test_a_long_summary_says_that_it_is_cut_in_a_list_and_is_whole_on_its_page(page, api, visit):
    text = "\n".join(f"Line {n}" for n in range(40))
    api.sync(events.finding("s", text, kind="summary"), events.note("short"))
    api.create()
    api.act(api.claim(), "complete", result={"finding_id": "s"})
    hidden = "it => it.scrollHeight - it.clientHeight"
    summary = page.locator(".prose", has_text="Line 0")
    visit(view="knowledge")
    expect(page.get_by_role("button", name="Show all")).to_have_count(1)
    assert summary.evaluate(hidden) > 0
    button(page, "Show all").click()
    expect(page.get_by_role("button", name="Show all")).to_have_count(0)
    assert summary.evaluate(hidden) == 0

    go(page, view="jobs", status="done")
    link(page, "Summary").click()
    for place, back in [({}, "All notes"), ({"view": "findings", "finding": "s"}, "All findings")]:
        go(page, **place)
        expect(link(page, back)).to_be_visible()
        expect(page.locator(".sheet article .prose")).to_contain_text("Line 39")
        assert page.locator(".sheet article .prose").evaluate(hidden) == 0

"""Findings whose code has changed, and the branches that it changed on."""

import re
from statistics import mode

from playwright.sync_api import expect

from tests.support import events
from tests.support.browsing import (
    branch_menu,
    button,
    cell,
    go,
    link,
    rows,
    skip_the_pause,
    tile,
)
from tests.support.checkout import functions
from tests.support.events import snapshot, snapshot_id


def test_a_finding_stays_through_an_edit_beside_it_and_a_rename(page, api, visit, member):
    author = member("author")
    author.run("findings", "add", "No salt", "--at", "src/auth.py:14")
    author.run("sync")
    author.edit("src/auth.py", "    record = users", "    log(user)\n    record = users")
    author.commit(), author.run("index"), author.run("sync")
    visit(path="src/auth.py", line=15)
    expect(rows(page, "Findings")).to_contain_text(["Line 15No salt"])

    author.git("mv", "src/auth.py", "src/login.py")
    author.commit(), author.run("index"), author.run("sync")
    go(page, view="findings", path=None, snapshot=api.rows("repos")[0]["default_snapshot"])
    expect(rows(page, "findings")).to_contain_text([re.compile("src/login.py:15.*moved")])
    link(page, "src/login.py:15").click()
    expect(rows(page, "Findings")).to_contain_text(["No salt"])
    expect(page.locator(".cell .flag")).to_have_count(1)


def test_an_edit_of_its_own_lines_is_marked_at_once_committed_or_not(page, visit, member):
    author = member("author")
    author.run("findings", "add", "No salt", "--at", "src/auth.py:14")
    author.run("sync")
    visit(view="findings")
    row = rows(page, "findings")
    expect(row).to_contain_text("src/auth.py:14")
    expect(row).not_to_contain_text("changed")

    author.edit("src/auth.py", "sha256(password", "sha256(SALT + password")
    author.run("index"), author.run("sync")
    skip_the_pause(page)
    expect(row).to_contain_text("changedIn the working tree of author")
    link(page, "the working tree of").click()
    expect(branch_menu(page)).to_contain_text("with edits")
    expect(row).to_contain_text("changedIts lines have been edited since")
    page.go_back()
    expect(row).to_contain_text("working tree")

    author.commit(), author.run("sync")
    skip_the_pause(page)
    expect(row).to_contain_text("changedIts lines have been edited since")
    expect(row).not_to_contain_text("working tree")


def test_a_finding_is_on_both_chunks_that_it_spans_here_and_in_the_report(
    page, visit, member, tmp_path
):
    author = member("author", files={"z.py": functions(80)})
    first, second, *_ = author.json("chunks")["chunks"]
    start, end = first["end_line"] - 3, second["start_line"] + 1
    author.run("findings", "add", "Astride", "--at", f"z.py:{start}-{end}")
    author.run("sync")
    (tmp_path / "report.html").write_text(author.run("report", "--format", "html").stdout)
    for enter in (visit, lambda: page.goto((tmp_path / "report.html").as_uri())):
        enter()
        cell(page, "z.py").hover()
        expect(page.locator(".tip")).to_contain_text("1 open finding")
        for chunk in (first, second):
            go(page, path="z.py", line=chunk["start_line"])
            expect(page.get_by_label("Details")).to_contain_text(
                f"Lines {chunk['start_line']}\N{EN DASH}"
            )
            expect(rows(page, "Findings")).to_contain_text(
                [f"Lines {start}\N{EN DASH}{end}Astride"]
            )
        expect(page.locator(".cell .flag")).to_have_count(2)


def test_a_finding_that_is_fixed_on_a_branch_is_still_open_on_main(page, visit, member):
    author = member("author")
    author.run("findings", "add", "No salt", "--at", "src/auth.py:14")
    author.run("sync")
    author.git("switch", "-c", "fix")
    author.edit("src/auth.py", "sha256(password", "sha256(SALT + password")
    author.commit(), author.run("index"), author.run("sync")
    visit(view="findings", branch="fix")
    button(page, "Resolve").click()
    expect(link(page, "Open 0")).to_be_visible()
    go(page, branch=None)
    expect(rows(page, "findings")).to_contain_text(["This one still has the old lines"])
    expect(link(page, "Open 1")).to_be_visible()


def on(branch, commit, **labels):
    return {"branch": branch, "commit": commit * 40, "dirty": False} | labels


def test_main_can_be_picked_after_101_edits_on_another_branch(page, api, visit):
    api.sync(snapshot({"main.py": ["m"]}, labels=on("main", "a", default_branch=True)))
    api.sync(snapshot({"next.py": ["n"]}, labels=on("next", "b")))
    edits = [{f"edit{n}.py": [f"e{n}"]} for n in range(101)]
    api.sync(*(snapshot(tree, labels=on("next", "b", dirty=True)) for tree in edits))
    visit(branch="next")
    expect(cell(page, "next.py")).to_be_visible()
    branch_menu(page).click()
    listed = rows(page, "branches")
    expect(listed).to_have_count(2)
    listed.filter(has_text="next").get_by_text("Working trees").click()
    expect(rows(page, "snapshots")).to_have_count(10)
    button(page, "Show more").click()
    expect(rows(page, "snapshots")).to_have_count(20)
    link(page, snapshot_id(edits[-12])[:8]).click()
    expect(cell(page, "edit89.py")).to_be_visible()
    expect(branch_menu(page)).to_have_text("Snapshot next bbbbbbb with edits")

    branch_menu(page).click()
    page.keyboard.type("mai")
    expect(listed).to_have_count(1)
    page.keyboard.press("Enter")
    expect(cell(page, "main.py")).to_be_visible()
    expect(branch_menu(page)).to_have_text("Branch main aaaaaaa")
    go(page, branch="mian")
    expect(page.get_by_role("main")).to_contain_text("Nobody has synced mian")


def test_a_snapshot_is_found_by_the_start_of_its_id_or_of_its_commit(page, api, visit):
    trees = [{f"{n}.py": [f"c{n}"]} for n in range(17)]
    api.sync(snapshot(trees[0], labels=on("old", "z")), *map(snapshot, trees[1:]))
    visit(snapshot=snapshot_id(trees[3])[:12])
    expect(cell(page, "3.py")).to_be_visible()
    go(page, snapshot="zzzzzzz")
    expect(cell(page, "0.py")).to_be_visible()
    go(page, snapshot=mode(snapshot_id(tree)[0] for tree in trees))
    expect(page.get_by_role("main")).to_contain_text("Several ids start with")
    go(page, snapshot="%")
    expect(page.get_by_role("main")).to_contain_text("None that the service holds starts with %")


def test_findings_and_their_links_follow_the_snapshot_chosen(page, api, visit):
    old, new = {"a.py": ["c1", "c2"]}, {"a.py": ["c2", "c3"]}
    for tree, chunk_id, chunk_start in [(old, "c1", 1), (old, "c2", 11), (new, "c3", 11)]:
        at = {"chunk_id": chunk_id, "path": "a.py", "start_line": 1, "chunk_start": chunk_start}
        api.sync(
            snapshot(tree), events.finding(chunk_id, chunk_id, snapshot=snapshot_id(tree), **at)
        )
    visit(view="findings")
    listed = rows(page, "findings")
    expect(listed).to_contain_text(
        ["c3a.py:11", "c2a.py:1agent", re.compile("c1a.py:1.*not judged")]
    )
    listed.last.get_by_role("link", name="a.py").click()
    expect(rows(page, "Findings")).to_contain_text(["c1"])
    expect(tile(page, "Open findings")).to_be_hidden()

    for view in ("Jobs", "Findings"):
        page.get_by_label("Views").get_by_text(view).click()
        expect(page).to_have_title(re.compile(view))
    expect(listed).to_contain_text(["c2a.py:11", "c1a.py:1agent"])
    expect(page.get_by_label("Status")).to_have_text("openresolveddismissedall")
    link(page, "a.py:11").click()
    rows(page, "Findings").get_by_text("Details").click()
    expect(page.locator(".sheet .code")).to_have_text("a.py:11")
    link(page, "All findings").click()
    branch_menu(page).click()
    link(page, "Default").click()
    expect(listed).to_contain_text(["c2a.py:1agent"])

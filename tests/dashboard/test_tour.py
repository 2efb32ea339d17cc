"""Every view of one team's work: on each database server, and in Firefox."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.backends import each, fresh_pair
from tests.support.browsing import button, chromium, go, link, rows, sign_in, watched_page
from tests.support.deployment import deployment_at
from tests.support.firefox import running_firefox
from tests.support.waiting import eventually

QUESTION = "How are passwords checked?"


def work(agent, api):
    """Gives each place in the dashboard, with what it should then show."""
    agent.run("read", "src/auth.py")
    agent.run("verify", "-", "--question", QUESTION, stdin="By a **digest** (src/auth.py:14).")
    agent.run("findings", "add", "No `salt`", "--at", "src/auth.py:14")
    agent.run("findings", "add", "Not locked", "--at", "src/store.py:5")
    agent.run("fullread", "plan", "--pack", "all", "--share", "--jobs")
    agent.git("switch", "-c", "next")
    agent.edit("src/store.py", "= user", "= copy(user)")
    agent.commit(), agent.run("index"), agent.run("sync")
    (note,), (answer,) = api.rows("notes", kind="answer"), api.rows("answers")
    (finding,) = api.rows("findings", query="salt")
    return [
        ({"measure": "noted"}, ["Largest areas with no fresh note", "cart.ts"]),
        ({"path": "src/auth.py", "line": 14}, ["No salt", QUESTION]),
        ({"snapshot": note["snapshot"][:8]}, ["Snapshot main", "Largest unread areas"]),
        ({"view": "findings", "branch": "next", "freshness": "changed"}, ["have been edited"]),
        ({"view": "findings", "query": "AUTH.py"}, ["No salt", "src/auth.py:14"]),
        ({"view": "claims"}, [QUESTION, "1 verified"]),
        ({"view": "claims", "answer": answer["answer_id"]}, ["The session had read these lines"]),
        ({"view": "jobs"}, ["1 queued", "4 files"]),
        ({"view": "knowledge", "query": "checking a password"}, [QUESTION, "By a digest"]),
        ({"view": "knowledge", "note": note["note_id"]}, ["Rests on", "src/auth.py:14"]),
        ({"view": "findings", "finding": finding["finding_id"]}, ["recorded it", "No salt"]),
    ]


@pytest.mark.runs("chromium")
@pytest.mark.parametrize("database", each(["postgresql", "mysql"]))
def test_every_view_works_on_a_database_server(database, new_checkout, tmp_path):
    with (
        fresh_pair(f"{database}+db", tmp_path) as variables,
        deployment_at(tmp_path, **variables) as service,
        chromium() as browser,
        watched_page(browser) as page,
    ):
        api = service.new_repo()
        agent = new_checkout(AUWAI_KNOWLEDGE_TOKEN=api.token)
        agent.run("init", "--url", api.url, "--repo-id", api.repo_id)
        tour = work(agent, api)
        sign_in(page, api.url, api.token)
        for place, texts in tour:
            page.goto(f"{api.url}/#{urlencode({'repo': api.repo_id} | place)}")
            for text in texts:
                expect(page.get_by_role("main")).to_contain_text(text)
        button(page, "Resolve").click()
        expect(rows(page, "History").last).to_contain_text("resolved it")

        go(page, view="knowledge")
        link(page, QUESTION).click()
        page.get_by_label("Objection").fill("Not any more")
        button(page, "Dispute").click()
        expect(rows(page, "Disputes")).to_contain_text(["Not any more"])
        page.on("dialog", lambda dialog: dialog.accept())
        button(page, "Retract").click()
        expect(page.get_by_role("heading", name="This note is retracted")).to_be_visible()


@pytest.mark.runs("firefox-esr")
def test_every_view_and_the_report_open_in_firefox(member, api, tmp_path):
    def shows(*texts):
        shown = "document.body.textContent"
        eventually(lambda: all(text in firefox.evaluate(shown) for text in texts))

    agent = member("agent")
    tour = work(agent, api)
    report = tmp_path / "report.html"
    report.write_text(agent.run("report", "--format", "html").stdout)
    with running_firefox(tmp_path / "firefox") as firefox:
        firefox.goto(f"{api.url}/#repo={api.repo_id}")
        firefox.type("input[type=password]", api.token)
        firefox.click("button.primary")
        firefox.click(".branches .choice")
        shows("Working trees and commits")
        for place, texts in tour:
            firefox.goto(f"{api.url}/#{urlencode({'repo': api.repo_id} | place)}")
            shows(*texts)
        firefox.click("button[data-key=status]")
        shows("resolved it")
        colour = firefox.evaluate("getComputedStyle(document.body).backgroundColor")
        assert colour == "rgb(244, 246, 249)"

        firefox.goto(report.as_uri())
        firefox.click("a.code")
        shows("2 open findings", "Read by")

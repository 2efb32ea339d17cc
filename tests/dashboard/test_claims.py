"""Answers and their claims."""

import re

from playwright.sync_api import expect

from tests.support import events
from tests.support.browsing import (
    link,
    rows,
    tile,
)


def test_claims_are_listed_by_answer_and_status_and_lead_to_their_evidence(page, visit, member):
    agent = member("agent")
    agent.run("read", "src/auth.py")
    agent.run("verify", "-", stdin="It signs in (src/auth.py:9).")
    answer = "It hashes (src/auth.py:14). It saves (src/store.py:4)."
    agent.run("verify", "-", stdin=answer, status=1)
    agent.run("sync")
    visit()
    expect(tile(page, "Claims verified")).to_have_text("67%2 of 3")
    tile(page, "Claims verified").click()
    expect(rows(page, "answers")).to_contain_text(["1 verified1 unread", "It signs in"])
    link(page, "Unread 1").click()
    expect(rows(page, "answers")).to_have_count(1)
    link(page, "Details").click()
    expect(rows(page, "claims")).to_contain_text(["verifiedIt hashes", "unreadIt saves"])
    agent.git("rm", "-f", "src/auth.py")
    agent.commit(), agent.run("index"), agent.run("sync")
    page.reload()
    link(page, "src/auth.py:14").click()  # which now leads to the snapshot that was cited
    expect(rows(page, "Read by")).to_contain_text(["agent"])


def test_a_relayed_claim_is_shown_as_second_hand(page, api, visit):
    api.sync(events.claim("q1"), events.claim("q2", "Heard.", status="relayed"))
    api.sync(events.snapshot({"a.py": ["c1"]}))
    visit()
    expect(tile(page, "Claims verified")).to_have_text("50%1 of 2, 1 relayed")
    tile(page, "Claims verified").click()
    link(page, "Relayed 1").click()
    expect(rows(page, "answers")).to_contain_text(["Heard."])
    link(page, "Details").click()
    expect(rows(page, "claims").last).to_contain_text("second-hand")


def test_a_misquoted_claim_says_which_quote_under_its_answers_question(page, api, visit, member):
    agent = member("agent")
    agent.run("read", "src/auth.py")
    answer = (
        "It does `users.get(user)` and returns `record.digest == md5(password)`"
        " (src/auth.py:11-14).\n\nIt clears them (src/auth.py:18):\n\n"
        "```\nsession.cookies.pop(0)\n```\n"
    )
    agent.run("verify", "-", "--question", "How does login work?", stdin=answer, status=1)
    agent.run("sync")
    visit(view="claims")
    link(page, "How does login work?").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("How does login work?")
    listed = rows(page, "claims")
    expect(listed.locator(".citation .badge")).to_have_text(["misquoted", "misquoted"])
    expect(listed).to_contain_text(["Quote 2 of 2 is not in the cited lines", "Code block 1 of 1"])
    assert not re.search("md5|cookies", str(api.rows("claims")))

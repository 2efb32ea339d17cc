"""Findings, claims, plans and jobs."""

from datetime import timedelta
from email.utils import format_datetime, parsedate_to_datetime

from playwright.sync_api import expect

from tests.support import events
from tests.support.browsing import MARKUP, cell, link, rows, tile


def plan(plan_id, pack="all"):
    sizes = {"context_window": 8000, "segments": 4, "chunks": 9, "tokens": 9000}
    return events.event("plan", {"plan_id": plan_id, "pack": pack, "chunker_version": 1, **sizes})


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


def test_new_findings_wait_until_the_reader_asks_for_them(page, api, visit):
    api.sync(events.finding("a", "First"))
    visit(view="findings")
    texts = rows(page, "findings").locator(".prose")
    expect(texts).to_have_text(["First"])
    api.sync(events.finding("b", "Second"))
    expect(link(page, "Open 2")).to_be_visible()
    expect(texts).to_have_text(["First"])
    page.get_by_role("button", name="Show changes").click()
    expect(texts).to_have_text(["Second", "First"])


def test_claims_are_listed_by_answer_and_status_and_lead_to_their_evidence(page, visit, member):
    agent = member("agent")
    agent.run("read", "src/auth.py")
    agent.run("verify", "-", stdin="It signs in (src/auth.py:9).")
    answer = "It hashes (src/auth.py:14). It saves (src/store.py:4)."
    agent.run("verify", "-", stdin=answer, status=1)
    agent.run("sync")
    visit()
    expect(tile(page, "Claims verified")).to_have_text("66%2 of 3")
    tile(page, "Claims verified").click()
    expect(rows(page, "answers")).to_contain_text(["1 verified1 unread", "It signs in"])
    link(page, "Unread 1").click()
    link(page, "It saves").click()
    expect(rows(page, "claims")).to_contain_text(["verifiedIt hashes", "unreadIt saves"])
    agent.write("src/auth.py", "# rewritten\n")
    agent.run("index"), agent.run("sync")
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
    link(page, "Heard.").click()
    expect(rows(page, "claims").last).to_contain_text("second-hand")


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
    expect(rows(page, "findings")).to_contain_text(["summarySummed up."])


def test_a_plan_is_followed_live_and_its_failure_retried(page, api, visit):
    api.sync(plan("p1"), plan("p2", "source"))
    for n in range(4):
        api.create(payload={"plan_id": "p1", "segment": f"read-{n}"})
    api.create(payload={"plan_id": "p2"})
    visit(view="jobs")
    link(page, "all p1").click()
    expect(rows(page, "jobs")).to_have_count(4)

    api.act(api.claim(), "complete")
    failed = api.claim()
    api.act(failed, "complete", status="failed", result={"error": "out of credit"})
    api.claim(worker="steady")
    api.claim(worker="dead", lease_seconds=1)
    expect(link(page, "all p1")).to_contain_text("25%1 done2 leased1 failed")
    expect(rows(page, "Workers")).to_contain_text(["expireddead", "leasedsteady"])
    expect(rows(page, "Failures")).to_contain_text(["read-1out of credit"])

    page.get_by_role("button", name="Retry").click()
    expect(rows(page, "Failures")).to_have_count(0)
    expect(rows(page, "jobs")).to_contain_text(["queuedread-1"])
    assert api.get(f"/v1/jobs/{failed['job_id']}")["job"]["status"] == "queued"


def test_a_lease_is_flagged_near_its_end_by_the_services_clock(page, api, visit):
    api.create()
    api.claim(lease_seconds=1000)
    page.clock.set_system_time("2001-01-01")
    visit(view="jobs")
    expect(rows(page, "Workers")).to_contain_text(["leased"])
    expect(rows(page, "Workers")).to_contain_text(["16 min left"])

    def later(route):
        reply = route.fetch()
        date = parsedate_to_datetime(reply.headers["date"]) + timedelta(seconds=800)
        route.fulfill(response=reply, headers=reply.headers | {"date": format_datetime(date, True)})

    page.route("**/v1/**", later)
    expect(rows(page, "Workers")).to_contain_text(["expiring"])
    page.unroute_all(behavior="wait")


def test_whatever_an_agent_writes_is_shown_as_text(page, api, visit):
    name = "<img src=x>&#%+ é.py"
    api.sync(events.snapshot({name: ["c1"]}, labels={"branch": MARKUP}), plan("p", MARKUP))
    api.sync(events.read("c1", author=MARKUP), events.facts("c1", {"k": MARKUP}))
    api.sync(
        events.finding("f", f"{MARKUP}\u202e", MARKUP, chunk_id="c1"), events.claim("q", MARKUP)
    )
    for payload in ({"segment": {"onclick": "x"}}, [MARKUP], {"segment": MARKUP}):
        api.create(payload=payload)
        api.act(api.claim(worker=MARKUP), "complete", status="failed", result={"error": payload})

    def shows(title, *texts):
        expect(rows(page, title)).to_contain_text(list(texts))
        expect(page.locator("body :is(img, script, [onclick])")).to_have_count(0)

    visit()
    cell(page, name).click()
    cell(page, "Lines 1").click()
    expect(page.get_by_label("Snapshot")).to_contain_text(MARKUP)
    for title in ("Read by", "Facts", "Findings"):
        shows(title, MARKUP)
    page.keyboard.press("2")
    shows("findings", f"{MARKUP}\ufffd")
    page.keyboard.press("3")
    shows("answers", MARKUP)
    page.keyboard.press("4")
    shows("Failures", '{"onclick":"x"}', "<img", MARKUP)
    expect(page.get_by_label("Plans")).to_contain_text(MARKUP)

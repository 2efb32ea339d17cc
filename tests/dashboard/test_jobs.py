"""Plans and jobs."""

from datetime import timedelta
from email.utils import format_datetime, parsedate_to_datetime

from playwright.sync_api import expect

from tests.support.browsing import button, link, rows, skip_the_pause
from tests.support.events import plan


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
    skip_the_pause(page)
    expect(link(page, "all p1")).to_contain_text("25%1 done1 leased1 expired1 failed")
    expect(page.get_by_label("Workers").get_by_role("heading")).to_have_text(
        "1 worker, 1 expired lease"
    )
    expect(rows(page, "Workers")).to_contain_text(["expireddead", "leasedsteady"])
    expect(rows(page, "Failures")).to_contain_text(["read-1Plan all p1out of credit"])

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
    skip_the_pause(page)
    expect(rows(page, "Workers")).to_contain_text(["expiring"])
    page.unroute_all(behavior="wait")


def test_rows_on_further_pages_follow_a_cancellation_which_is_no_progress(page, api, visit):
    api.sync(plan("p1", segments=69))
    api.post("/v1/jobs", jobs=[{"kind": "fullread", "payload": {"plan_id": "p1"}}] * 69)
    for _ in range(2):
        api.act(api.claim(), "complete")
    visit(view="jobs")
    button(page, "Show more").click()
    expect(rows(page, "jobs")).to_have_count(67)
    *others, last = api.rows("jobs", status="queued")
    api.act(last, "cancel")
    skip_the_pause(page)
    expect(rows(page, "jobs")).to_have_count(66)
    for job in others:
        api.act(job, "cancel")
    skip_the_pause(page)
    expect(page.get_by_text("No job is queued.")).to_be_visible()
    expect(link(page, "all p1")).to_contain_text("3%2 done67 cancelled")
    whole, done = (link(page, "all p1").locator(it).bounding_box() for it in (".meter", "i.good"))
    assert done["width"] < whole["width"] / 30


def test_a_job_names_its_plan_and_its_files(page, visit, member):
    lead = member("lead")
    plan_id = lead.json("fullread", "plan", "--pack", "all", "--share", "--jobs")["plan_id"]
    visit(view="jobs")
    expect(rows(page, "jobs")).to_contain_text([f"Plan all {plan_id[:8]}"])
    page.get_by_text("4 files: README.md, src/auth.py").click()
    link(page, "web/cart.ts").click()
    expect(page.get_by_label("Details").get_by_role("heading").first).to_have_text("cart.ts")

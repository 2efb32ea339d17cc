"""A ledger that an earlier release made opens whole.

Today's release upgrades a ledger as it opens it, so the earlier one does all its work first.
"""

import shlex

from tests.support.checkout import SAMPLE, functions
from tests.support.releases import losses, upgraded

LONG = {f"steps/m{n}.py": functions(8, prefix=f"m{n}") for n in range(3)}
ANSWER = """\
Login hashes the password (src/auth.py:14).
Login calls `bcrypt.check(password)` (src/auth.py:14).
A user is saved by name (src/store.py:5).
The cart is added up (web/cart.ts:3).
Nothing is logged (src/logs.py:1).
It all looks fine.
"""
# Commands that only show what a ledger holds.
ABOUT_WORK = (
    "chunks",
    "refs login",
    "findings list",
    "claims list",
    "recap --session review",
    "coverage --unread",
)
ABOUT_FACTS = ("facts search login", "facts search cart", "facts search save --include-stale")
ABOUT_QUEUES = ("fullread status", "sync --status")


def run(checkout, command, **options):
    return checkout.json(*shlex.split(command), **options)


def answers(checkout, *commands):
    found = {command: run(checkout, command) for command in commands}
    for command in found.keys() & ABOUT_FACTS:  # a release may rank them in another order
        found[command]["facts"].sort(key=lambda fact: (fact["fact_key"], fact["chunk_id"]))
    return found


def review(old):
    """Leaves reads, a title, findings of each status and claims of each status."""
    run(old, "begin 'Review the sign-in' --session review")
    run(old, "read src/auth.py:9-14 src/store.py README.md --session review")
    for text, action in (("No salt.", None), ("No lockout.", "resolve"), ("Slow é🙂", "dismiss")):
        added = run(old, f"findings add '{text}' --at src/auth.py:14 --session review")
        if action:
            old.run("findings", action, added["finding"]["finding_id"])
    old.edit("src/store.py", "user.name", "user.email")
    run(old, "verify - --session review", stdin=ANSWER, status=1)


def claim_a_segment(checkout, worker):
    return run(checkout, f"fullread claim --worker {worker} --session {worker}")["job"]


def on_job(checkout, job, step, **options):
    held = f"--job {job['job_id']} --session {job['worker']}"
    return run(checkout, f"fullread {step} {held}", **options)


def test_a_ledger_keeps_all_that_it_showed_and_its_work_goes_on(old_member, member, api):
    teammate = member("ben", files=SAMPLE | LONG)
    run(teammate, "findings add 'The cart ignores tax.' --at web/cart.ts:3 --severity high")
    run(teammate, "facts add 'A cart has no currency.' --at web/cart.ts:2-4")
    run(teammate, "read web/cart.ts")
    run(teammate, "sync")

    old = old_member("ana", files=SAMPLE | LONG)
    run(old, "facts build")
    run(old, "sync --pull")
    review(old)
    run(old, "facts add 'Login trusts the store.' --at src/auth.py:9-14")
    with (old.root / ".auwai/config.toml").open("a") as config:
        config.write('[packs.steps]\ninclude = ["steps/**"]\n')
    run(old, "facts build")
    run(old, "fullread plan --pack steps --context-window 2000")
    finished = claim_a_segment(old, "first")
    on_job(old, finished, "read --max-bytes 0")
    on_job(old, finished, "done --summary 'Eight steps.'")
    held = claim_a_segment(old, "second")
    first_page = on_job(old, held, "read --max-bytes 1500")
    run(old, "findings add 'Not sent yet.'")
    before = answers(old, *ABOUT_WORK, *ABOUT_FACTS, *ABOUT_QUEUES)

    findings = before["findings list"]["findings"]
    assert {finding["status"] for finding in findings} == {"open", "resolved", "dismissed"}
    assert {finding["author"] for finding in findings} >= {"ana", "ben"}
    statuses = {claim["status"] for claim in before["claims list"]["claims"]}
    assert statuses == {"verified", "misquoted", "stale", "unread", "missing", "uncited"}
    facts = [fact for command in ABOUT_FACTS for fact in before[command]["facts"]]
    assert {(fact["source"], fact["author"]) for fact in facts} >= {
        ("agent", "ana"),
        ("agent", "ben"),
    }
    assert any(fact["source"] == "extractor" for fact in facts)
    coverage = before["coverage --unread"]
    assert 0 < coverage["complete_chunks"] < coverage["read_chunks"] < coverage["total_chunks"]
    jobs = before["fullread status"]["jobs"]
    assert [job["status"] for job in jobs] == ["done", "leased", "queued"]
    assert "Not sent yet." not in [finding["text"] for finding in api.rows("findings")]

    today = upgraded(old)
    before["sync --status"]["pending"] += 2  # Ana's fact and the summary are sent as notes too
    assert losses(before, answers(today, *before)) == []

    assert "not been read" in str(on_job(today, held, "done --summary Early", status=1))
    chunks = first_page["chunks"] + on_job(today, held, "read --max-bytes 0")["chunks"]
    assert "".join(chunk["text"] for chunk in chunks) == LONG["steps/m1.py"]
    assert on_job(today, held, "done --summary 'Eight more.'")["job"]["status"] == "done"
    assert claim_a_segment(today, "third")["payload"]["segment"] == "read-3"

    synced = run(today, "sync --pull")
    assert (synced["pending"], synced["rejected"]) == (0, 0)
    stored = {(row["text"], row["status"]) for row in api.rows("findings")}
    assert stored == {(row["text"], row["status"]) for row in findings} | {("Eight more.", "open")}
    assert {claim["status"] for claim in api.rows("claims")} == statuses
    assert [fact["author"] for fact in api.rows("facts", query="trusts")] == ["ana"]
    notes = {(note["kind"], note["text"]) for note in api.rows("notes")}
    assert notes >= {("fact", "Login trusts the store."), ("summary", "Eight steps.")}
    assert run(today, "coverage --remote")["complete_chunks"] > coverage["complete_chunks"]


def test_a_local_ledger_whose_facts_were_never_built_keeps_its_work(release, checkout):
    old = release.at(checkout)
    review(old)
    before = answers(old, *ABOUT_WORK)
    assert before["recap --session review"]["title"] == "Review the sign-in"
    for key in ("covered_chunks", "semantic_coverage"):  # facts may count without a build
        del before["coverage --unread"][key]

    assert losses(before, answers(checkout, *before)) == []

    cited = ANSWER.splitlines()[0]
    assert run(checkout, "verify - --session review", stdin=cited)["ok"]
    assert run(checkout, "search 'check a password'")["results"][0]["path"] == "src/auth.py"
    run(checkout, "facts build")
    assert {fact["path"] for fact in checkout.facts("login")} == {"src/auth.py"}


def test_a_checkout_that_has_synced_keeps_the_id_that_its_remote_then_gave(
    release, new_checkout, service
):
    team = {"AUWAI_KNOWLEDGE_URL": service.url, "AUWAI_KNOWLEDGE_TOKEN": service.token}
    found = {}
    for command in "sync", "index":
        old = release.at(new_checkout(command, **team))
        old.git("remote", "add", "origin", "git@ssh.dev.azure.com:v3/acme/land/farm")
        old.run(command)
        found[command] = upgraded(old).json("init")["repo_id"]
    assert found == {
        "sync": "ssh.dev.azure.com/v3/acme/land/farm",
        "index": "dev.azure.com/acme/land/_git/farm",
    }

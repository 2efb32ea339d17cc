"""The Python API does what the commands do, and returns their JSON as records."""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from auwai import Auwai, Step
from tests.support.checkout import SAMPLE, functions


def as_json(value):
    if hasattr(value, "_asdict"):
        return {key: as_json(item) for key, item in value._asdict().items()}
    return list(map(as_json, value)) if isinstance(value, list) else value


def test_records_have_the_keys_and_values_of_the_commands_and_nothing_is_printed(
    checkout, repo, capfd
):
    checkout.write("old.txt", b"d\xe9j\xe0\n")
    repo.findings.add("No salt", at="src/auth.py:14", severity="HIGH")
    repo.facts.add("Hashes once", at="src/auth.py:14")
    repo.facts.build()
    repo.read("src/auth.py")
    repo.verify("It hashes (src/auth.py:14).")
    repo.fullread.plan()
    for words, key, call in [
        ("index", None, repo.index),
        ("init", None, repo.init),
        ("chunks src", "chunks", lambda: repo.chunks("src")),
        ("gc", None, repo.gc),
        ("search password", "results", lambda: repo.search("password")),
        ("refs users", None, lambda: repo.refs("users")),
        ("map", None, repo.map),
        ("begin Review", None, lambda: repo.begin("Review")),
        ("read old.txt", None, lambda: repo.read("old.txt")),
        ("recap", None, repo.recap),
        ("facts build", None, repo.facts.build),
        ("facts search hashes", "facts", lambda: repo.facts.search("hashes")),
        ("findings list", "findings", repo.findings.list),
        ("claims list", "claims", repo.claims.list),
        ("coverage --unread --diff HEAD", None, lambda: repo.coverage(unread=True, diff="HEAD")),
        ("report --format sarif", None, lambda: repo.report("sarif")),
        ("fullread status", None, repo.fullread.status),
        ("fullread run --exec cat --dry-run", None, repo.fullread.estimate),
        ("doctor", None, repo.doctor),
    ]:
        record, printed = call(), checkout.json(*words.split())
        if words.startswith("read"):
            printed.setdefault("notes", [])
        if words == "gc":  # the second finds the file as the first has left it
            record = record._replace(freed_bytes=printed["freed_bytes"])
        assert as_json(record) == (printed[key] if key else printed), words
    assert capfd.readouterr() == ("", "")


def test_each_call_sees_the_files_as_they_are(checkout, repo):
    repo.read("src/auth.py")
    checkout.edit("src/auth.py", "LOCKOUT = 5", "LOCKOUT = 50")
    (claim,) = repo.verify("Five tries (src/auth.py:6).").claims
    assert (claim.status, claim.remedies[0].command) == ("stale", Step.of("read", "src/auth.py:6"))
    assert repo.read(*claim.remedies[0].command.operands).chunks[0].text == "LOCKOUT = 50\n"


def test_pages_lead_through_a_long_file_and_each_is_credited(checkout, repo):
    checkout.write("big.py", code := functions(300))
    pages = [repo.read(checkout.root / "big.py")]
    assert repo.recap().reads[0].end_line == pages[0].chunks[-1].end_line < 3000
    while pages[-1].next:
        pages.append(repo.read(*pages[-1].next))
    assert "".join(chunk.text for page in pages for chunk in page.chunks) == code


def test_two_checkouts_work_side_by_side_wherever_the_process_is(new_checkout, monkeypatch):
    one = new_checkout("one", files={"a.py": "one = 1\n", "sub/a.py": "decoy = 0\n"})
    two = new_checkout("two", files={"a.py": "two = 2\n"})
    monkeypatch.chdir(one.root / "sub")
    before = dict(os.environ)
    with Auwai.open(session="s", author="ana") as first, Auwai.open("../../two") as second:
        assert [it.read("a.py").chunks[0].text for it in (first, second)] == [
            "one = 1\n",
            "two = 2\n",
        ]
        assert first.findings.add("Odd").author == "ana"
        assert second.findings.list() == []
    assert (os.getcwd(), dict(os.environ)) == (str(one.root / "sub"), before)  # noqa: PTH109
    assert two.json("recap")["reads"] == one.json("recap", "--session", "s")["reads"] != []


def test_threads_may_share_one_object_from_its_first_index_on(checkout, repo):
    checkout.write_all({f"m{n}.py": functions(2, prefix=f"m{n}") for n in range(60)})
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(repo.read, (f"m{n}.py" for n in range(60))))
    assert len(repo.recap().reads) == 60


def count_files(root):
    return Auwai.open(root).index().files


def test_a_worker_of_the_callers_own_pool_can_index(checkout):
    checkout.write_all({f"m{n}.py": "x = 1\n" for n in range(60)})
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(count_files, [checkout.root]) == 60 + len(SAMPLE)


def test_a_team_shares_findings_and_a_full_read(member, api, monkeypatch, capfd):
    monkeypatch.setenv("AUWAI_KNOWLEDGE_TOKEN", api.token)
    files = {f"m{n}.py": functions(20, prefix=f"m{n}") for n in range(2)}
    lead, worker = (Auwai.open(member(name, files=files).root, author=name) for name in "lw")
    plan = lead.fullread.plan(context_window=4000, jobs=True)
    assert len(plan.jobs) == len(plan.segments) == len(lead.jobs.list(status="queued")) > 1

    job = worker.fullread.claim(worker="w", remote=True).job
    while worker.fullread.read(job.job_id, remote=True, max_bytes=2000).next:
        pass
    assert worker.fullread.done(job.job_id, summary="Sums.", remote=True).status == "done"
    other = lead.jobs.list(status="queued")[0]
    assert lead.jobs.cancel(other.job_id[:12]).status == "cancelled"
    assert lead.jobs.retry(other.job_id).status == "queued"
    assert worker.fullread.run("cat >/dev/null; echo More sums.", remote=True).ok

    assert lead.sync(pull=True).pulled > 0
    assert {finding.text for finding in lead.findings.list()} == {"Sums.", "More sums."}
    assert lead.coverage(remote=True).semantic_coverage == 1
    assert lead.sync_status().pending == 0
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import auwai", ("auwai.", "typing", "sqlite3")),
        ("from auwai import *; Auwai.open().search('login')", ("click", "pydantic", "aiohttp")),
    ],
)
def test_only_what_is_used_is_loaded(checkout, code, unwanted):
    script = f"import sys; old = set(sys.modules); {code}; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=checkout.root, text=True)
    assert [name for name in loaded.split() if name.startswith(unwanted)] == []

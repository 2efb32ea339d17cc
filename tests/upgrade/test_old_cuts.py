"""Files that an earlier release cut as plain text, or misread, keep all that is known of them."""

import pytest

from tests.support.checkout import functions
from tests.support.releases import upgraded

SWIFT = "".join(
    f"func step{n}() {{\n" + "".join(f"    run({n}, {row})\n" for row in range(17)) + "}\n\n"
    for n in range(40)
)
TWO_IFS = "void open() {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n    run();\n  }\n}\n"
STEPS = "".join(f"int step{n}() {{ return {n}; }}\n" for n in range(20))
CPP = f"namespace farm {{\nnamespace pump {{\n{TWO_IFS}{STEPS}}}\n}}\n"
FILES = {"a.py": functions(20), "pump.cpp": CPP, "steps.swift": SWIFT}
RECUT = ("pump.cpp", "steps.swift")


def read_whole(checkout, *paths):
    checkout.run("read", *paths, "--max-bytes", 0)


def is_all_read(coverage):
    counts = coverage["complete_chunks"], coverage["covered_chunks"]
    return counts == (coverage["total_chunks"],) * 2


def whole_lines(checkout, path):
    """Those of the chunks that the team has read whole."""
    unread = checkout.json("coverage", "--remote", "--unread")["unread"]
    return {
        line
        for chunk in checkout.json("chunks", path)["chunks"]
        if chunk["chunk_id"] not in [each["chunk_id"] for each in unread]
        for line in range(chunk["start_line"], chunk["end_line"] + 1)
    }


def test_only_the_files_that_are_parsed_anew_get_other_ids(release, new_checkout):
    small = {"small.lua": "print(1)\n", "plain.c": "int a() { return 1; }\n" * 400}
    checkout = new_checkout(files=FILES | small)
    before = {path: release.at(checkout).chunk_ids(path) for path in FILES | small}
    assert [path for path in before if checkout.chunk_ids(path) != before[path]] == [*RECUT]


def test_a_ledger_keeps_its_reads_findings_facts_and_claims(release, new_checkout):
    checkout = new_checkout(files=FILES)
    old = release.at(checkout)
    old.run("read", "steps.swift:15-160", "steps.swift:500-510")
    old.run("findings", "add", "Odd", "--at", "steps.swift:502-504")
    old.run("facts", "add", "Noted", "--at", "steps.swift:142")
    old.run("verify", "-", stdin="It calls `run(7, 0)` (steps.swift:142).")

    assert "Read:\n  steps.swift: 15-160, 500-510\n" in checkout.run("recap").stdout
    assert "fresh    steps.swift:502-504" in checkout.run("findings", "list").stdout
    assert "steps.swift:142  note  Noted" in checkout.run("facts", "search", "noted").stdout
    notes = checkout.json("notes", "list")["notes"]
    assert [note["freshness"] for note in notes] == ["fresh", "fresh"]
    assert [it["status"] for it in checkout.json("claims", "list")["claims"]] == ["verified"]
    checkout.run("verify", "-", stdin="It runs (steps.swift:15-160).")
    assert "unread" in checkout.run("verify", "-", stdin="So (steps.swift:300).", status=1).stdout


def test_reads_are_kept_of_a_file_that_was_edited_before_the_upgrade(release, new_checkout):
    checkout = new_checkout(files=FILES)
    release.at(checkout).run("read", "steps.swift:700-720")
    checkout.edit("steps.swift", "run(0, 0)\n", "run(0, 0)\n    more()\n")
    assert "steps.swift: 701-721\n" in checkout.run("recap").stdout
    assert checkout.json("coverage")["read_chunks"] > 0


def test_a_lease_that_began_before_the_upgrade_is_finished(release, new_checkout):
    checkout = new_checkout(files=FILES)
    old = release.at(checkout)
    old.run("fullread", "plan")
    held = "--job", old.json("fullread", "claim", "--worker", "w")["job"]["job_id"]
    old.run("fullread", "read", *held, "--max-bytes", 2000)

    checkout.run("fullread", "read", *held, "--max-bytes", 0)
    checkout.run("fullread", "done", *held, "--summary", "Steps.")
    assert is_all_read(checkout.json("coverage"))


def test_the_teams_coverage_is_kept_though_its_reader_never_upgrades(old_member, member, api):
    old, new = old_member("old", files=FILES), member("new", files=FILES)
    old.run("facts", "build")
    read_whole(old, *FILES)
    old.run("findings", "add", "Odd", "--at", "steps.swift:502-504")
    old.run("facts", "add", "Noted", "--at", "steps.swift:142")
    old.run("sync")
    assert is_all_read(new.json("coverage", "--remote"))  # as in a job that may only read

    new.run("sync", "--pull")
    snapshot = new.json("index")["snapshot"]
    assert snapshot != old.json("index")["snapshot"]
    coverage = api.get("/v1/coverage", by="file")
    assert coverage["snapshot"] == snapshot
    assert is_all_read(coverage)
    assert [file["open_findings"] for file in coverage["files"]] == [0, 0, 1]
    for chunk in api.get("/v1/chunks", path="steps.swift")["chunks"]:
        assert [(it["author"], it["complete"]) for it in chunk["readers"]] == [("old", True)]
        assert chunk["open_findings"] == (chunk["start_line"] <= 502 <= chunk["end_line"])
    shared = *api.rows("findings"), *api.rows("facts", query="noted")
    assert [(it["stale"], it["start_line"]) for it in shared] == [(False, 502), (False, 142)]
    assert "fresh    steps.swift:502-504" in new.run("findings", "list").stdout
    assert "steps.swift:142  note  Noted" in new.run("facts", "search", "noted").stdout


@pytest.mark.parametrize("reader_is_old", [True, False], ids=["old reads", "new reads"])
def test_later_reads_count_for_both_releases_and_no_unread_line_does(
    old_member, member, api, reader_is_old
):
    old, new = old_member("old", files=FILES), member("new", files=FILES)
    reader, other = (old, new) if reader_is_old else (new, old)
    for each in (reader, new, other):
        each.run("facts", "build")
        each.run("sync")
    read_whole(reader, "steps.swift:1-450")
    reader.run("findings", "add", "Odd", "--at", "steps.swift:402-404")
    reader.run("sync")
    assert set() < whole_lines(other, "steps.swift") <= set(range(1, 451))
    snapshot = other.json("index")["snapshot"]
    assert [it["stale"] for it in api.rows("findings", snapshot=snapshot)] == [False]

    read_whole(reader, *FILES)
    reader.run("sync")
    assert is_all_read(other.json("coverage", "--remote"))
    assert is_all_read(api.get("/v1/coverage", snapshot=snapshot))


def test_a_reader_who_upgrades_keeps_the_teams_coverage(old_member, api):
    old = old_member("old", files=FILES)
    old.run("facts", "build")
    read_whole(old, *FILES)
    old.run("sync")
    synced = upgraded(old).json("sync", "--pull")
    assert (synced["pending"], synced["rejected"]) == (0, 0)
    assert len(api.rows("snapshots")) == 2
    assert is_all_read(api.get("/v1/coverage"))


def test_a_new_worker_reads_all_of_an_old_plan(old_member, member):
    old, new = old_member("old", files=FILES), member("new", files=FILES)
    old.run("fullread", "plan", "--jobs", "--context-window", 4000)
    new.run("fullread", "run", "--remote", "--exec", "cat >/dev/null; echo Read.")
    status = old.json("fullread", "status", "--remote")
    assert status["done"] == status["total"] > 2
    assert is_all_read(old.json("coverage", "--remote"))


def test_an_old_worker_takes_the_segments_of_a_new_plan_that_it_has(old_member, member, api):
    files = FILES | {"a.py": functions(60)}  # enough to fill a segment by itself
    old, new = old_member("old", files=files), member("new", files=files)
    new.run("fullread", "plan", "--jobs", "--context-window", 4000)
    run = "fullread", "run", "--remote", "--exec", "cat >/dev/null; echo Read."
    assert "chunker version 2" in old.run(*run, status=1).stderr
    status = new.json("fullread", "status", "--remote")
    assert 0 < status["done"] < status["total"]
    new.run(*run)
    assert is_all_read(old.json("coverage", "--remote"))

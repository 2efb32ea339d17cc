from tests.support import events
from tests.support.events import snapshot, snapshot_id

OLD = {"src/a.py": ["c1", "c2"], "src/b.py": ["c3"], "README": ["c4"]}
NEW = {"src/a.py": ["c0", "c1"], "README": ["c4"]}
MAINLINE = {"dirty": False, "default_branch": True}
COUNTS = ("total_chunks", "read_chunks", "complete_chunks", "covered_chunks", "semantic_coverage")


def coverage(api, tree):
    answer = api.get("/v1/coverage", snapshot=snapshot_id(tree))
    return tuple(answer[key] for key in COUNTS)


def rejection(api, event):
    (rejected,) = api.post("/v1/sync", events=[event])["rejected"]
    return rejected["code"]


def test_coverage_joins_reads_and_facts_across_snapshots(api):
    api.sync(events.read("c1"), events.read("c2", complete=False), events.read("c3"))
    api.sync(*(events.facts(chunk, {chunk: "fact"}) for chunk in ("c1", "c2", "c4")))
    api.sync(snapshot(OLD), events.read("c1", complete=False))
    assert coverage(api, OLD) == (4, 3, 2, 2, 0.5)
    api.sync(snapshot(NEW, ["src/a.py"], base=snapshot_id(OLD), removed=["src/b.py"]))
    assert coverage(api, NEW) == (3, 1, 1, 1, 1 / 3)
    by_directory = api.get("/v1/coverage", snapshot=snapshot_id(OLD), by="directory")["directories"]
    assert [(d["directory"], d["read_chunks"]) for d in by_directory] == [(".", 0), ("src", 3)]


def test_a_move_keeps_its_credit_and_a_copy_earns_none(api):
    moved, copied = {"b.py": ["c1@b"]}, {"a.py": ["c1@a"], "b.py": ["c1@b"]}
    api.sync(snapshot(moved), snapshot(copied), events.read("c1@a", content_id="text-c1"))
    assert coverage(api, moved)[:2] == (1, 1)
    assert coverage(api, copied)[:2] == (2, 1)


def test_a_manifest_in_parts_counts_only_once_whole(api):
    parts = [snapshot(OLD, [path], part=n, parts=3, upload_id="u") for n, path in enumerate(OLD, 1)]
    api.sync(parts[2], parts[0])
    assert api.try_get("/v1/coverage", snapshot=snapshot_id(OLD)).problem == (404, "not_found")
    api.sync(parts[1])
    assert coverage(api, OLD)[0] == 4


def test_an_unknown_base_or_a_manifest_that_does_not_add_up_is_rejected(api):
    assert rejection(api, snapshot(NEW, [], base=snapshot_id(OLD))) == "unknown_base"
    assert rejection(api, snapshot(NEW, ["README"])) == "snapshot_mismatch"
    assert api.rows("snapshots") == []


def test_facts_are_stale_and_placed_by_the_snapshot_asked_for(api):
    def seen(**query):
        return {f["chunk_id"]: (f["start_line"], f["stale"]) for f in api.rows("facts", **query)}

    api.sync(events.facts("c1", {"k1": "kept"}), events.facts("c2", {"k2": "lost"}))
    assert seen() == {"c1": (3, False), "c2": (3, False)}
    api.sync(snapshot(OLD), snapshot(NEW))
    assert seen() == {"c1": (13, False)}
    assert seen(include_stale="true") == {"c1": (13, False), "c2": (3, True)}
    assert seen(snapshot=snapshot_id(OLD)) == {"c1": (3, False), "c2": (13, False)}


def test_the_default_is_the_newest_clean_snapshot_of_the_default_branch(api):
    def default_after(tree, **labels):
        api.sync(snapshot(tree, labels=labels))
        return api.get("/v1/coverage")["snapshot"]

    assert default_after(NEW, committed_at=200, **MAINLINE) == snapshot_id(NEW)
    assert default_after({"x": ["dirty"]}, default_branch=True) == snapshot_id(NEW)
    assert default_after({"x": ["branch"]}, dirty=False, committed_at=300) == snapshot_id(NEW)
    assert default_after(OLD, committed_at=100, **MAINLINE) == snapshot_id(NEW)
    assert default_after(OLD, committed_at=400, **MAINLINE) == snapshot_id(OLD)

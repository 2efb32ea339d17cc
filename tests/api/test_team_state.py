"""Placements, branches, histories and checkpoints, on every database."""

from itertools import permutations

from auwai_protocol import ids
from auwai_protocol.freshness import Cited
from tests.support.events import event, finding, snapshot, snapshot_id

ANCHOR = {"path": "a.py", "chunk_id": "c1", "start_line": 2, "end_line": 4}
EDITED, RENAMED, WITHOUT = {"a.py": ["c2", "c3"]}, {"b.py": ["c4"]}, {"z.py": ["c5"]}


def placed(tree, freshness, path, first, **more):
    home, file_id = (ids.file_id(it, tree[it]) if it in tree else "" for it in ("a.py", path))
    where = {
        "home": home,
        "file_id": file_id,
        "path": path,
        "start_line": first,
        "end_line": first + 2,
    }
    said = {"anchor_id": Cited.of(ANCHOR).anchor_id, "freshness": freshness}
    return event("placements", {"placements": [where | said | more]})


def state_at(api, tree):
    row = api.get("/v1/findings/f1", snapshot=snapshot_id(tree))["finding"]
    return row["freshness"], row["path"], row["start_line"], row["chunk_ids"]


def test_a_placement_holds_for_the_files_that_it_names_and_no_others(api):
    with_more = EDITED | WITHOUT
    api.sync(*map(snapshot, (EDITED, with_more, RENAMED, WITHOUT)), finding("f1", **ANCHOR))
    assert state_at(api, EDITED) == ("unjudged", "a.py", 2, [])
    api.sync(placed(EDITED, "fresh", "a.py", 9), placed(RENAMED, "moved", "b.py", 5))
    assert state_at(api, EDITED) == state_at(api, with_more) == ("fresh", "a.py", 9, ["c2", "c3"])
    assert state_at(api, WITHOUT)[0] == "unjudged"
    for freshness, stands in [("not_on_branch",) * 2, ("gone",) * 2, ("not_on_branch", "gone")]:
        api.sync(placed(WITHOUT, freshness, "a.py", 2))
        assert state_at(api, WITHOUT) == (stands, "a.py", 2, [])
    assert state_at(api, RENAMED) == ("moved", "b.py", 5, ["c4"])
    assert len(api.rows("findings", snapshot=snapshot_id(EDITED), chunk_id="c3")) == 1


def test_the_ledger_that_had_the_old_text_is_believed_and_the_others_are_told(api):
    api.sync(snapshot(EDITED), finding("f1", **ANCHOR), placed(EDITED, "changed", "a.py", 2))
    assert api.get("/v1/changes", kind="anchors")["changes"][0]["rulings"] == []
    api.sync(placed(EDITED, "changed", "a.py", 6, had_text=True))
    api.sync(placed(EDITED, "changed", "a.py", 7, had_text=True))
    (change,) = api.get("/v1/changes", kind="anchors")["changes"]
    assert [it["start_line"] for it in change["rulings"]] == [state_at(api, EDITED)[2]] == [6]


def test_branch_names_match_exactly_and_the_default_goes_by_depth(api):
    def labelled(tree, branch, **more):
        return snapshot(tree, labels={"branch": branch, "dirty": False, **more})

    mainline = {"default_branch": True, "default_name": "main"}
    api.sync(labelled(EDITED, "Fix é", commit="b", depth=500, **mainline))
    api.sync(labelled(RENAMED, "fix e", commit="a", depth=3, committed_at=10**11, **mainline))
    assert api.rows("repos")[0]["default_snapshot"] == snapshot_id(EDITED)
    assert [row["name"] for row in api.rows("branches", limit=1)] == ["fix e", "main", "Fix é"]
    assert api.get("/v1/coverage", branch="fix e")["snapshot"] == snapshot_id(RENAMED)


def test_a_finding_ends_the_same_in_whatever_order_its_events_come(api):
    def story(name):
        def entry(step, action, **more):
            data = {"entry_id": f"{name}{step}", "finding_id": name, "step": step, "action": action}
            return event("history", data | more)

        edits = entry(1, "edited", text="New", severity="low"), entry(3, "edited", severity="high")
        return [finding(name, "Old"), *edits, entry(2, "dismissed", status_version=1)]

    for number, order in enumerate(list(permutations(range(4)))[::5]):
        events = story(f"f{number}")
        for place in order:
            api.sync(events[place])
    states = [(row["text"], row["severity"], row["status"]) for row in api.rows("findings")]
    assert states == [("New", "high", "dismissed")] * 5


def test_a_rewording_that_came_first_is_held_to_its_findings_principal(api):
    rewording = {"entry_id": "e", "finding_id": "f1", "action": "edited", "text": "Fine"}
    api.as_("writer").sync(event("history", rewording))
    api.sync(finding("f1", "Bad"))
    (change,) = api.get("/v1/changes", kind="findings")["changes"]
    assert (change["finding"]["text"], change["history"]) == ("Bad", [])


def test_a_full_history_takes_no_comment_but_the_status_still_changes(api):
    comments = (
        event(
            "history", {"entry_id": f"e{n}", "finding_id": "f1", "action": "commented", "text": "x"}
        )
        for n in range(200)
    )
    api.sync(finding("f1"), *comments)
    assert api.try_post("/v1/findings/comment", finding_id="f1", text="y").problem == (
        409,
        "conflict",
    )
    assert (
        api.post("/v1/findings/status", finding_id="f1", status="resolved")["status"] == "resolved"
    )


def test_a_checkpoint_stands_until_the_service_lacks_what_it_covered(api):
    checkpoint = api.sync(finding("f1"))["checkpoint"]
    api.sync(finding("f2"))
    history, epoch, serial, *rest = checkpoint.split(".")
    for shown, is_lost in [
        (checkpoint, False),
        (history, False),
        ("another", True),
        (".".join([history, epoch, str(int(serial) + 100), *rest]), True),
        (".".join([history, "another", serial, *rest]), True),
    ]:
        assert api.post("/v1/sync", events=[], checkpoint=shown)["reset"] is is_lost
        assert api.get("/v1/changes", checkpoint=shown)["reset"] is is_lost

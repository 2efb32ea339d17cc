"""The routes that sum up files, findings and claims, and the one that sets a finding's status."""

from concurrent.futures import ThreadPoolExecutor

from tests.support import events
from tests.support.events import snapshot, snapshot_id

TREE = {"src/a.py": ["c2", "c1", "c3"], "src/A.py": ["c4"]}


def chunks(api, path, *keys, **query):
    found = api.get("/v1/chunks", path=path, **query)["chunks"]
    return [tuple(chunk[key] for key in keys) for chunk in found]


def readers(api, path):
    return [
        {reader["author"]: reader["complete"] for reader in its}
        for (its,) in chunks(api, path, "readers")
    ]


def set_status(api, finding_id, status):
    return api.try_post("/v1/findings/status", finding_id=finding_id, status=status)


def test_files_are_weighed_in_tokens_with_their_open_findings(api):
    api.sync(snapshot(TREE), events.read("c1"), events.read("c2", complete=False))
    api.sync(events.facts("c2", {"k": "fact"}), events.facts("c3", {"k": "unread"}))
    api.sync(events.finding("f1", chunk_id="c1"), events.finding("f2", chunk_id="gone"))
    api.sync(events.finding("f3", chunk_id="c1", status="resolved"), events.finding("f4"))
    assert [tuple(file.values()) for file in api.get("/v1/coverage", by="file")["files"]] == [
        ("src/A.py", 50, 0, 0, 0, 0),
        ("src/a.py", 150, 100, 50, 50, 1),
    ]
    assert chunks(api, "src/a.py", "chunk_id", "read", "complete", "covered", "open_findings") == [
        ("c2", True, False, True, 0),
        ("c1", True, True, False, 1),
        ("c3", False, False, False, 0),
    ]
    assert chunks(api, "src/a.py", "about") == [("fact",), (None,), ("unread",)]


def test_a_summary_is_in_no_count_of_findings(api):
    api.sync(snapshot(TREE), events.finding("s", chunk_id="c4", kind="summary"))
    api.sync(events.finding("f1", chunk_id="c4"))
    assert api.get("/v1/summary")["findings"]["open"]["info"] == 1
    assert api.get("/v1/coverage", by="file")["files"][0]["open_findings"] == 1
    assert chunks(api, "src/A.py", "open_findings") == [(1,)]


def test_relayed_claims_are_counted_and_listed_apart_from_verified_ones(api):
    api.sync(events.claim("q1"), events.claim("q2", "Heard.", status="relayed"))
    (answer,) = api.rows("answers", status="relayed")
    for counts in (answer["claims"], api.get("/v1/summary")["claims"]):
        assert (counts["verified"], counts["relayed"]) == (1, 1)
    assert [claim["text"] for claim in api.rows("claims", status="relayed")] == [answer["text"]]


def test_a_chunk_lists_each_reader_once_with_its_best_read(api):
    later = events.event("read", {"chunk_id": "c1", "complete": False, "session": "later"})
    api.sync(snapshot(TREE), events.read("c1"), events.read("c1", complete=False, author="b"))
    api.sync(later)
    assert readers(api, "src/a.py") == [{}, {"agent-a": True, "b": False}, {}]


def test_chunks_are_those_of_the_snapshot_asked_for(api):
    assert api.try_get("/v1/chunks", path="src/a.py").problem == (404, "not_found")
    api.sync(snapshot(TREE), snapshot({"src/a.py": ["c9"]}))
    assert chunks(api, "src/a.py", "chunk_id") == [("c9",)]
    assert len(chunks(api, "src/a.py", "chunk_id", snapshot=snapshot_id(TREE))) == 3
    assert api.try_get("/v1/chunks", path="src/A.py").problem == (404, "not_found")


def test_chunks_and_files_agree_on_which_copy_a_move_has_credited(api):
    tree = {"b.py": ["c1@b", "c2@b"], "c.py": ["c1@c", "c2@c"]}
    api.sync(snapshot({"a.py": ["c1@a"]}), snapshot(tree))
    api.sync(events.read("c1@a", content_id="text-c1"), events.read("c2@c", content_id="text-c2"))
    assert [file["read_tokens"] for file in api.get("/v1/coverage", by="file")["files"]] == [50, 50]
    assert [chunks(api, path, "read") for path in tree] == [
        [(True,), (False,)],
        [(False,), (True,)],
    ]
    assert [readers(api, path) for path in tree] == [
        [{"agent-a": True}, {}],
        [{}, {"agent-a": True}],
    ]


def test_the_summary_counts_one_repository(api, deployment):
    deployment.new_repo().sync(events.finding("f1"), events.claim("q1"))
    api.sync(*(events.finding(name, severity="high") for name in "ab"))
    api.sync(events.finding("c", status="dismissed"), events.claim("q1", status="unread"))
    summary = api.get("/v1/summary")
    counted = {(s, v): n for s, row in summary["findings"].items() for v, n in row.items() if n}
    assert counted == {("open", "high"): 2, ("dismissed", "info"): 1}
    assert (summary["claims"]["unread"], summary["claims"]["verified"]) == (1, 0)


def test_answers_come_newest_first_and_once_each(api):
    api.sync(events.claim("q1", "one"), events.claim("q2", "two", answer_id="a2"))
    api.sync(*(events.claim(name, name, status="unread") for name in ("q3", "q4")))

    def listed(**query):
        found = api.rows("answers", limit=1, **query)
        return [(a["text"], a["claims"]["verified"], a["claims"]["unread"]) for a in found]

    assert listed() == [("two", 1, 0), ("one", 1, 2)]
    assert listed(status="unread") == [("q3", 1, 2)]
    assert listed(status="stale") == []


def test_lists_can_start_with_the_newest(api):
    trees = [{"a.py": [f"c{n}"]} for n in range(3)]
    api.sync(*map(snapshot, trees), *map(events.finding, "abc"))
    newest = {"order": "newest", "limit": 2}
    assert [f["finding_id"] for f in api.rows("findings", **newest)] == ["c", "b", "a"]
    assert [s["snapshot"] for s in api.rows("snapshots", **newest)] == [*map(snapshot_id, trees)][
        ::-1
    ]
    assert [f["finding_id"] for f in api.rows("findings", finding_id="b")] == ["b"]


def test_a_status_set_here_outranks_what_it_replaced_and_reaches_the_feed(api):
    api.sync(events.finding("a/b", status="resolved", status_version=1))
    revision, cursor = api.rows("repos")[0]["revision"], api.get("/v1/changes")["next_cursor"]
    assert set_status(api, "a/b", "resolved").body["status_version"] == 1
    assert api.rows("repos")[0]["revision"] == revision

    assert set_status(api, "a/b", "open").body["status_version"] == 2
    assert api.rows("repos")[0]["revision"] != revision
    api.sync(events.finding("a/b", status="resolved", status_version=1))
    (change,) = api.get("/v1/changes", cursor=cursor)["changes"]
    assert (change["finding"]["status"], change["finding"]["status_version"]) == ("open", 2)


def test_statuses_set_together_each_get_their_own_answer(api):
    api.sync(*(events.finding(f"f{n}") for n in range(0, 12, 2)))
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda n: set_status(api, f"f{n}", "dismissed"), range(12)))
    assert [reply.status for reply in replies] == [200, 404] * 6
    assert [reply.body["finding_id"] for reply in replies[::2]] == [
        f"f{n}" for n in range(0, 12, 2)
    ]


def test_setting_a_status_creates_no_repository(api):
    assert set_status(api, "f1", "resolved").problem == (404, "not_found")
    assert api.rows("repos") == []

"""Notes and disputes: how they merge, and how the list and the change feed give them."""

import json

from auwai_protocol import ids, limits
from auwai_protocol.changes import Changes
from tests.support import events
from tests.support.events import cited, dispute, note, snapshot, snapshot_id
from tests.support.secrets import AWS_KEY

TREE = {"src/a.py": ["c0", "c1"], "src/ab.py": ["c2"]}
FACT = ids.fact_note_id("c1", "k", "agent-a")


def listed(api, key="note_id", **query):
    return [row[key] for row in api.rows("notes", **query)]


def feed(api, **query):
    page = api.get("/v1/changes", kind="notes", **query)
    Changes.model_validate(page)
    return {change["note_id"]: change for change in page["changes"]}


def feed_end(api):
    return api.get("/v1/changes", kind="notes")["next_cursor"]


def refused(api, *sent):
    """The messages by event id. Every other event must be accepted."""
    answer = api.post("/v1/sync", events=sent)
    assert answer["accepted"] + len(answer["rejected"]) == len(sent)
    assert {each["code"] for each in answer["rejected"]} == {"invalid_event"}
    return {each["event_id"]: each["message"] for each in answer["rejected"]}


def test_an_answer_is_listed_with_its_question_and_the_lines_of_the_file(api):
    parts = [{"text": "It hashes é🙂.", "status": "verified"}, {"text": "So?", "status": "uncited"}]
    api.sync(snapshot(TREE), note("n1", question="How?", parts=parts, citations=[cited("c1")]))
    (shown,) = api.rows("notes")
    assert shown.pop("created_at").endswith("Z")
    assert shown == {
        "repo_id": api.repo_id,
        "snapshot": "s1",
        "author": "agent-a",
        "principal": api.rows("snapshots")[0]["principal"],
        "note_id": "n1",
        "kind": "answer",
        "question": "How?",
        "text": "It hashes é🙂. [uncited: So?]",
        "severity": None,
        "status": None,
        "citations": [
            {"path": "src/a.py", "start_line": 12, "end_line": 14, "chunk_id": "c1"}
            | {"chunk_ids": ["c1"], "freshness": "fresh", "stale": False}
        ],
        "freshness": "fresh",
        "restored_by": None,
        "stale": False,
        "disputes": [],
    }


def test_the_feed_gives_a_note_as_it_was_sent(api):
    quotes = [{"citation": 0, "ranges": [[0, 4], [9, 12]], "words": []}, None]
    parts = [{"text": "[code] [code]", "status": "verified", "citations": [0], "quotes": quotes}]
    citations = [cited("c1", content_id="t", chunk_start=7, lines_hash="h", contents=[["t", 9]])]
    sent = note("n1", question="Why?", parts=parts, citations=citations, version=2)
    api.as_("writer").sync(sent)
    origin = {"snapshot": "s1", "author": "agent-a", "principal": "writer", "retracted": False}
    shared = feed(api)["n1"]["note"]
    assert shared == sent["data"] | origin | {"created_at": shared["created_at"]}


def test_a_caller_that_names_no_kind_gets_only_those_of_release_1_0(api):
    api.sync(note("n1"), dispute("f1"))
    api.sync(events.finding("f1"), note("n2"))
    page = api.get("/v1/changes", limit=1)
    assert ([change["kind"] for change in page["changes"]], page["has_more"]) == (
        ["findings"],
        False,
    )


def test_the_highest_version_stands_in_any_order(api):
    api.sync(note("n1", "early"), note("n1", "late", version=2))
    api.sync(note("n2", "late", version=2))
    cursor = feed_end(api)
    api.sync(note("n2", "early"), note("n2", "reworded", version=2))
    assert feed(api, cursor=cursor) == {}
    api.sync(note("n3", "early"))
    api.sync(note("n3", "late", version=2))
    assert listed(api, "text") == ["late"] * 3
    assert (listed(api, query="early"), len(listed(api, query="late"))) == ([], 3)


def test_a_retraction_keeps_no_text_and_only_a_higher_version_undoes_it(api):
    api.sync(note("n1", question="Why?", citations=[cited("c1")]))
    api.sync(note("n1", "Still here.", question="Why?", retracted=True, version=2))
    api.sync(note("n1"), note("n1", version=2))
    shared = feed(api)["n1"]["note"]
    keys = "retracted", "version", "question", "parts", "citations"
    assert [shared[key] for key in keys] == [True, 2, None, [], []]
    assert listed(api) == listed(api, note_id="n1") == listed(api, query="why") == []
    api.sync(note("n1", version=3))
    assert listed(api) == ["n1"]


def test_only_the_first_sender_of_an_id_may_change_its_note(api):
    api.sync(note("n1", "Mine."), events.finding("f1", "Mine."))
    by_another_author = note("n1", "Yours.", author="agent-b", version=2)
    assert list(refused(api, by_another_author, note("n2", "Mine."))) == [
        by_another_author["event_id"]
    ]
    theirs = note("n1", retracted=True, version=9), note("f1", "Yours.", kind="summary")
    for _ in range(2):  # a refused event is not taken for a duplicate when it comes again
        assert (
            list(refused(api.as_("writer"), *theirs).values())
            == ["data.note_id: the note is another principal's or author's"] * 2
        )
    api.as_("writer").sync(events.finding("n1", "Yours.", status="dismissed"))
    assert listed(api, "text") == ["Mine."] * 3


def test_a_bad_note_or_dispute_is_rejected_alone(api):
    huge = [cited("c1", path="🙂" * 1000)] * 1100
    bad = {
        "must have some": note("n1", parts=[]),
        "own citations": note("n1", parts=[{"text": "x", "citations": [0]}]),
        "data.kind": note("n1", kind="finding"),
        "data.text": dispute("n1", "x" * (limits.OBJECTION_CHARS + 1)),
    }
    messages = refused(api, *bad.values(), note("n2"))
    assert [part for part, sent in bad.items() if part not in messages[sent["event_id"]]] == []
    body = json.dumps(
        {"repo_id": api.repo_id, "events": [note("n1", citations=huge)]}, ensure_ascii=False
    )
    (rejection,) = api.send("POST", "/v1/sync", body.encode()).body["rejected"]
    assert "bytes as JSON" in rejection["message"]
    assert listed(api) == ["n2"]


def test_secrets_and_unstorable_characters_are_masked(api):
    text = f"Uses {AWS_KEY} \x00."
    api.sync(note("n1", text, question=text), dispute("n1", text))
    (shown,) = api.rows("notes")
    assert shown["text"] == shown["question"] == shown["disputes"][0]["text"]
    assert shown["text"].endswith("\ufffd.")
    assert AWS_KEY not in f"{shown} {feed(api)}"


def test_findings_and_agents_facts_are_notes_without_a_note_event(api):
    lines = {"chunk_id": "c1", "start_line": 1, "end_line": 2}
    api.sync(snapshot(TREE), events.facts("c1", {"e": "Extracted."}))
    api.sync(events.finding("f1", severity="high", **lines), events.finding("f2", path="b.py"))
    api.sync(events.facts("c1", {"k": "No salt."}, "agent"))
    assert [
        (row["note_id"], row["kind"], row["severity"], *list(row["citations"][0].values())[:3])
        for row in api.rows("notes")
    ] == [
        (FACT, "fact", None, "src/a.py", 13, 19),
        ("f2", "finding", "info", "b.py", None, None),
        ("f1", "finding", "high", "src/a.py", 11, 12),
    ]
    assert feed(api) == {}

    api.sync(events.finding("f1", "Reworded."), events.facts("c1", {}, "agent"))
    assert listed(api, query="reworded") == ["f1"]
    assert listed(api, kind="fact") == listed(api, query="salt") == []


def test_a_fact_that_two_principals_give_as_one_author_is_listed_once(api):
    for sender in (api, api.as_("writer")):
        sender.sync(events.facts("c1", {"k": "No salt."}, "agent"))
    assert listed(api) == [FACT]
    api.sync(events.facts("c1", {}, "agent"))
    assert listed(api, "principal", query="salt") == ["writer"]


def test_a_summary_or_a_fact_is_listed_once_whichever_of_its_events_is_first(deployment):
    def pairs():
        return [
            events.finding("s", "Plain.", kind="summary"),
            events.facts("c1", {"k": "Plain."}, "agent"),
            note("s", "Plain.", kind="summary", citations=[cited("c1"), cited("c2")]),
            note(FACT, "Plain.", kind="fact", citations=[cited("c1"), cited("c2")]),
        ]

    for batches in ([pairs()], [pairs()[::-1]], zip(pairs()), zip(pairs()[::-1])):
        api = deployment.new_repo()
        for batch in batches:
            api.sync(*batch)
        rows = api.rows("notes", query="plain")
        found = sorted((row["kind"], len(row["citations"])) for row in rows)
        assert found == [("fact", 2), ("summary", 2)]
        assert feed(api).keys() == {"s", FACT}


def test_a_retracted_fact_stays_out_though_its_chunks_facts_come_again(api):
    api.sync(events.facts("c1", {"k": "No salt."}, "agent"))
    api.sync(note(FACT, kind="fact", retracted=True))
    api.sync(events.facts("c1", {"k": "No salt.", "other": "No pepper."}, "agent"))
    assert listed(api, "text") == ["No pepper."]


def test_a_dismissed_note_is_left_out_until_it_is_reopened(api):
    api.sync(events.finding("f1"), events.finding("s", kind="summary"), note("s", kind="summary"))
    for status, expected in {"dismissed": [], "resolved": ["resolved"] * 2}.items():
        for finding_id in ("f1", "s"):
            api.post("/v1/findings/status", finding_id=finding_id, status=status)
        assert listed(api, "status") == expected


def test_notes_are_paged_searched_and_filtered(api):
    api.sync(note("n1", "It hashes.", question="How does login work?", citations=[cited("c1")]))
    api.sync(note("n2", "Login retries.", author="b", citations=[cited("c2", path="src/ab.py")]))
    api.sync(events.finding("f1", "Login has no limit; logins are free."))
    assert listed(api, limit=1) == ["f1", "n2", "n1"]
    assert sorted(listed(api, query="LOGIN", limit=1)) == ["f1", "n1", "n2"]
    assert listed(api, query="login hash") == listed(api, path="src/a.py") == ["n1"]
    assert listed(api, kind="answer") == listed(api, path="src") == ["n2", "n1"]
    assert listed(api, path="src/", limit=1) == ["n2", "n1"]
    assert listed(api, author="b") == listed(api, note_id="n2", query="login") == ["n2"]
    assert listed(api, path="src/a") == listed(api, query="login", kind="summary") == []
    assert api.try_get("/v1/notes", kind="gossip").problem == (400, "bad_request")


def test_a_note_is_stale_where_the_snapshot_lacks_a_chunk_that_it_cites(api):
    later = {"src/a.py": ["c1"]}
    api.sync(snapshot(TREE), snapshot(later))
    api.sync(note("n1", citations=[cited("c1"), cited("c2", chunk_start=30)]))
    api.sync(note("n2", citations=[cited("c2")]))
    (shown,) = api.rows("notes", snapshot=snapshot_id(later))
    assert [(each["start_line"], each["stale"]) for each in shown["citations"]] == [
        (2, False),
        (31, True),
    ]
    assert listed(api, "stale") == [True, True]
    assert listed(api, "stale", snapshot=snapshot_id(TREE)) == [False, False]


def test_notes_need_the_read_scope_and_stay_in_their_repository(api, deployment):
    api.sync(note("n1"))
    assert listed(api.as_("reader")) == ["n1"]
    assert listed(deployment.new_repo()) == []
    for token in ("writer", "one-repo"):
        assert api.as_(token).try_get("/v1/notes").problem == (403, "forbidden")
    assert listed(api.as_("one-repo").about(None), note_id="n1") == []


def test_an_authors_later_dispute_replaces_the_earlier_and_outlasts_a_new_version(api):
    api.sync(dispute("n1", "Too early?"), dispute("f1", "Not so."), events.finding("f1"))
    api.sync(note("n1"))
    api.as_("writer").sync(dispute("n1", "Another principal."))
    cursor = feed_end(api)
    api.sync(dispute("n1", "Wrong."), dispute("f1", "Not so."))
    assert list(feed(api, cursor=cursor)) == ["n1"]
    api.sync(note("n1", version=2))

    expected = {"n1": ["Another principal.", "Wrong."], "f1": ["Not so."]}
    for rows in (api.rows("notes"), feed(api).values()):
        assert {row["note_id"]: [it["text"] for it in row["disputes"]] for row in rows} == expected
    assert feed(api)["f1"]["note"] is None


def test_a_note_takes_only_so_many_disputes(api):
    most = limits.DISPUTES_PER_NOTE
    sent = [dispute("n1", author=f"agent-{n}") for n in range(most + 1)]
    assert list(refused(api, note("n1"), *sent)) == [sent[-1]["event_id"]]
    api.sync(dispute("n1", "Still wrong.", author="agent-0"))
    (disputes,) = listed(api, "disputes")
    assert (len(disputes), disputes[-1]["text"]) == (most, "Still wrong.")


def test_only_its_writer_makes_a_finding_a_summary_and_nothing_turns_it_back(api):
    api.sync(events.finding("s"), events.finding("f1"))
    api.sync(events.finding("s", kind="summary"))
    api.sync(events.finding("s", "Sent by release 1.0."))
    api.as_("writer").sync(events.finding("f1", kind="summary"))
    kinds = {"s": "summary", "f1": "finding"}
    changed = [change["finding"] for change in api.get("/v1/changes")["changes"]]
    for rows in (api.rows("findings"), changed):
        assert {row["finding_id"]: row["kind"] for row in rows} == kinds
    for finding_id, kind in kinds.items():
        assert [row["finding_id"] for row in api.rows("findings", kind=kind)] == [finding_id]
        assert listed(api, kind=kind) == [finding_id]

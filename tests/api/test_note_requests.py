"""Asking the notes a question, counting them by place, and disputing or retracting one."""

from tests.support import events

TREE = {"src/a.py": ["a1", "a2"], "src/b.py": ["b1"], "empty.py": []}


def asked(api, question, **query):
    return [note["note_id"] for note in api.get("/v1/notes", question=question, **query)["notes"]]


def test_a_question_ranks_notes_by_the_forms_of_its_rare_words(api):
    api.sync(events.snapshot(TREE))
    on = {"citations": [events.cited("a1")]}
    api.sync(
        events.note("best", "They are cached.", question="How is a query retried?", **on),
        events.note("doubted", "They are cached.", question="How is a query retried?", **on),
        events.note("weaker", "We retry queries twice.", citations=[events.cited("b1")]),
        events.note("other", "How is it that there are no such things?"),
        events.finding("finding", "Queries are retried without end."),
    )
    api.post("/v1/notes/dispute", note_id="doubted", text="Not so.")
    question = "Please, how are queries retried?"
    assert asked(api, question, findings=False) == ["best", "doubted", "weaker"]
    assert asked(api, question, limit=1) == ["best"]
    assert asked(api, question, path="src/b.py") == ["weaker"]
    assert "finding" in asked(api, question)
    assert asked(api, "how is it?") == asked(api, "100% _") == []


def test_notes_are_counted_once_in_each_file_and_folder_that_they_cite(api):
    both = [events.cited("a1"), events.cited("a2"), events.cited("b1")]
    api.sync(events.snapshot(TREE), events.note("both", citations=both))
    api.sync(events.note("lost", citations=[events.cited("old")]), events.note("nowhere"))
    api.sync(events.finding("f", chunk_id="b1"))
    api.sync(events.finding("s", chunk_id="b1", kind="summary", status="dismissed"))
    places = [tuple(place.values()) for place in api.get("/v1/notes/places")["places"]]
    assert places == [
        ("", 3, 2, 150),
        ("src/", 2, 1, 150),
        ("src/a.py", 2, 1, 100),
        ("src/b.py", 1, 1, 50),
    ]
    assert "empty.py" in [file["path"] for file in api.get("/v1/coverage", by="file")["files"]]
    paths = api.post("/v1/chunks/paths", chunk_ids=["a2", "old", "b1"])["paths"]
    assert paths == {"a2": "src/a.py", "b1": "src/b.py"}


def test_only_its_own_principal_retracts_a_note_and_a_summary_is_dismissed_too(api):
    api.sync(events.note("n", version=3), events.finding("s", kind="summary"))
    refused = api.as_("second-admin").try_post("/v1/notes/retract", note_id="n")
    assert refused.problem == (403, "forbidden")
    for note_id in ("n", "n", "s"):
        api.post("/v1/notes/retract", note_id=note_id)
    api.sync(events.note("n", version=3))
    assert api.rows("notes") == []
    assert [finding["status"] for finding in api.rows("findings")] == ["dismissed"]
    for route, note_id in [("retract", "none"), ("dispute", "none"), ("dispute", "n")]:
        reply = api.try_post(f"/v1/notes/{route}", note_id=note_id, text="No.")
        assert reply.problem == (404, "not_found")

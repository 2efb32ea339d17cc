"""Reads with their lines."""

from tests.support import events


def part(lines, complete=False, session="one", author="ana"):
    data = {"chunk_id": "c1", "complete": complete, "lines": lines, "session": session}
    return events.event("read", data, author=author)


def lines_by_author(api, **query):
    found = api.as_("reader").post("/v1/reads/lookup", chunk_ids=["c1", "c2"], **query)["reads"]
    return {read["author"]: read["lines"] for read in found}


def test_lines_add_up_over_events_and_sessions(api):
    api.sync(part([[7, 8]]), part([[1, 2]]), part([[4, 4]], author="ben"))
    api.sync(part([[3, 3]]), part([[9, 9]], session="two"))
    assert lines_by_author(api) == {"ana": [[1, 3], [7, 9]], "ben": [[4, 4]]}
    assert lines_by_author(api, by="ana", session="two") == {"ana": [[9, 9]]}
    assert lines_by_author(api, by="Ana") == {}
    assert api.about("elsewhere").post("/v1/reads/lookup", chunk_ids=["c1"])["reads"] == []


def test_a_read_without_lines_is_of_all_or_of_none(api):
    api.sync(events.read("c1", author="ana"), events.read("c1", complete=False, author="ben"))
    assert lines_by_author(api) == {"ana": None, "ben": []}
    api.sync(*(part([[2, 2]], session="default", author=name) for name in ("ana", "ben")))
    api.sync(events.read("c1", complete=False, author="ben"))
    assert lines_by_author(api) == {"ana": None, "ben": [[2, 2]]}


def test_a_complete_read_with_lines_stays_complete_and_earns_only_those(api):
    api.sync(events.snapshot({"a.py": ["c1"]}), part([[1, 1]], complete=True))
    api.sync(part([[3, 3]]))
    assert lines_by_author(api) == {"ana": [[1, 1], [3, 3]]}
    (chunk,) = api.get("/v1/chunks", path="a.py")["chunks"]
    assert (chunk["complete"], chunk["readers"][0]["complete"]) == (True, False)


def test_bad_lines_are_rejected_and_a_lookup_needs_the_read_scope(api):
    answer = api.post("/v1/sync", events=[part([[3, 2]]), part([[0, 1]]), part([[1, 1]] * 1001)])
    assert [each["code"] for each in answer["rejected"]] == ["invalid_event"] * 3
    refused = api.as_("writer").try_post("/v1/reads/lookup", chunk_ids=["c1"])
    assert refused.problem == (403, "forbidden")

"""A manifest may give a file's chunks as an earlier chunker version cuts it, too."""

import pytest

from tests.support import events


def recut(former):
    """`n1`, `n2` and `n3` have ten lines each. `former` has each chunk's first and last line."""
    event = events.snapshot({"a.swift": ["n1", "n2", "n3"]})
    event["data"]["files"][0]["former_chunks"] = [
        {"chunk_id": it, "content_id": it, "start_line": first, "end_line": last, "tokens": 1}
        for it, (first, last) in former.items()
    ]
    return event


def credit(api):
    found = api.get("/v1/chunks", path="a.swift")["chunks"]
    return [(it["read"], it["complete"], {r["author"] for r in it["readers"]}) for it in found]


@pytest.mark.parametrize("reads_come_first", [True, False])
def test_a_chunk_gets_the_credit_that_its_lines_are_known_to_have(api, reads_come_first):
    manifest = [recut({"o1": (1, 15), "o2": (16, 22), "o3": (23, 30)})]
    reads = [events.read("o1", author="ana"), events.read("o2", False, author="ben")]
    for batch in (reads, manifest) if reads_come_first else (manifest, reads):
        api.sync(*batch)
    assert credit(api) == [(True, True, {"ana"}), (True, False, {"ana"}), (False, False, set())]

    api.sync(events.read("o3", False, author="cy"))
    assert credit(api)[2] == (True, False, {"cy"})
    api.sync(events.read("o2", author="ben"))
    assert credit(api)[1:] == [(True, True, {"ana", "ben"}), (True, False, {"ben", "cy"})]


@pytest.mark.parametrize(
    "former",
    [{"o1": (1, 29)}, {"o1": (1, 20), "o2": (15, 30)}, {"o1": (2, 30)}],
    ids=["shorter", "overlapping", "late"],
)
def test_former_chunks_of_other_lines_are_rejected(api, former):
    (rejection,) = api.post("/v1/sync", events=[recut(former)])["rejected"]
    assert "the same lines" in rejection["message"]

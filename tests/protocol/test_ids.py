"""Ledgers and services store ids, so these values must hold in every release."""

import hashlib

from auwai_protocol import ids


def test_the_recipes_give_their_pinned_values():
    files = {path: ids.file_id(path, ["c1", "c2"]) for path in ("a.py", "脚本/é.py")}
    assert {
        "chunk": ids.chunk_id("src/a.py", "x = 1\n", 0),
        "content": ids.content_id("x = 1\n"),
        "fact": ids.fact_key("src/a.py", "function", "A.b", 0),
        "snapshot": ids.snapshot_id(files),
        "empty": ids.snapshot_id({}),
        "plan": ids.plan_id("acme/x", "s1", "all", 128_000, [["c1", "c2"], ["c3"]]),
    } == {
        "chunk": "aef905f05c89b350afabbab45edc3af7",
        "content": "2f39d4a0c791b83e5ab4c0d3149c5075",
        "fact": "fc214015a25fe97f338657dcb6464f3a",
        "snapshot": "59b61442d595312376c8981210fd6dd1",
        "empty": "b79c33897ec90f8991b1d493b1f8e047",
        "plan": "f5b4cb6c6cc18b4d1cf16e9a920763eb",
    }


def test_moving_a_boundary_between_parts_changes_the_hash():
    assert ids.digest("ab", "c") != ids.digest("a", "bc")
    segments = [["c1"], ["c2"]], [["c1", "c2"]]
    assert len({ids.plan_id("r", "s", "all", 1, each) for each in segments}) == 2


def test_a_parts_length_is_counted_in_bytes():
    assert ids.digest("é", 12) == hashlib.sha256("2:é2:12".encode()).hexdigest()[:32]

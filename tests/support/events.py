"""Sync events as any HTTP client might write them."""

import uuid

from auwai_protocol import ids


def event(event_type, data, snapshot="s1", author="agent-a", event_id=None):
    event_id = event_id or uuid.uuid4().hex
    return {
        "event_id": event_id,
        "type": event_type,
        "snapshot": snapshot,
        "author": author,
        "data": data,
    }


def facts(chunk_id, texts, source="extractor", path="a.py", kind="function", **envelope):
    """`texts` are by fact key."""
    stated = [
        {"fact_key": key, "kind": kind, "text": text, "start_line": 3, "end_line": 9}
        for key, text in texts.items()
    ]
    return event(
        "facts", {"chunk_id": chunk_id, "path": path, "source": source, "facts": stated}, **envelope
    )


def read(chunk_id, complete=True, content_id=None, **envelope):
    data = {"chunk_id": chunk_id, "complete": complete}
    return event("read", data | ({"content_id": content_id} if content_id else {}), **envelope)


def finding(finding_id, text="No rate limit.", author="agent-a", snapshot="s1", **data):
    return event("finding", {"finding_id": finding_id, "text": text, **data}, snapshot, author)


def note(note_id, text="Login hashes the password.", author="agent-a", **data):
    defaults = {"note_id": note_id, "kind": "answer", "parts": [{"text": text}]}
    return event("note", defaults | data, author=author)


def cited(chunk_id, **fields):
    return {"path": "src/a.py", "chunk_id": chunk_id, "start_line": 2, "end_line": 4} | fields


def dispute(note_id, text="It does not.", author="agent-b"):
    return event("dispute", {"note_id": note_id, "text": text}, author=author)


def claim(claim_id, text="Login has no rate limit.", **data):
    required = {"answer_id": "a1", "status": "verified", "chunk_ids": ["c1"]}
    return event("claim", {"claim_id": claim_id, "text": text} | required | data)


def plan(plan_id, pack="all", segments=4):
    sizes = {"context_window": 8000, "segments": segments, "chunks": 9, "tokens": 9000}
    return event("plan", {"plan_id": plan_id, "pack": pack, "chunker_version": 1, **sizes})


def snapshot_id(tree):
    """`tree` has chunk ids by path."""
    return ids.snapshot_id({path: ids.file_id(path, chunks) for path, chunks in tree.items()})


def snapshot(tree, files=None, **data):
    """Each chunk has ten lines. What follows an @ in its id is not part of its content id."""

    def described(place, chunk_id):
        lines = {"start_line": 10 * place + 1, "end_line": 10 * place + 10, "tokens": 50}
        return {"chunk_id": chunk_id, "content_id": "text-" + chunk_id.split("@")[0], **lines}

    manifest = [
        {"path": path, "chunks": [described(*each) for each in enumerate(tree[path])]}
        for path in (tree if files is None else files)
    ]
    return event("snapshot", {"chunker_version": 1, "files": manifest, **data}, snapshot_id(tree))

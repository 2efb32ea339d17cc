"""Values that some database's defaults would merge, cut or refuse."""

import random

from auwai_protocol import limits
from tests.support import events

ON_EVERY_QUEUE = True
LOOKALIKES = ["resume", "Resume", "résumé", "re\u0301sume\u0301", "resume ", "🙂", "🙃", "ß", "ss"]
AWKWARD = "it's \\ \\' \"q\" 100% %s ? $1 ; -- \n\t\x1a 🙂"


def widest(length, seed):
    """Four bytes to a character, in no pattern that an index could compress."""
    draw = random.Random(seed)
    return "".join(chr(draw.randrange(0x20000, 0x2A6D0)) for _ in range(length))


def test_repositories_that_look_alike_are_kept_apart(api):
    repos = {name: api.about(api.repo_id + name) for name in LOOKALIKES}
    for name, repo in repos.items():
        assert repo.sync(events.event("finding", {"finding_id": "f", "text": name}, event_id="e"))
        repo.create(payload=name, dedupe_key="same")
    for name, repo in reversed(repos.items()):
        assert [row["text"] for row in repo.rows("findings")] == [name]
        assert (repo.claim()["payload"], repo.claim()) == (name, None)


def test_ids_that_look_alike_are_kept_apart(api):
    sent = [
        events.facts(name, dict.fromkeys(LOOKALIKES, name), event_id=name) for name in LOOKALIKES
    ]
    assert api.sync(*sent)["accepted"] == len(LOOKALIKES)
    api.sync(*(events.finding(name, author=name) for name in LOOKALIKES))
    api.post("/v1/jobs", jobs=[{"kind": name, "dedupe_key": name} for name in LOOKALIKES])
    for name in reversed(LOOKALIKES):
        facts = api.rows("facts", chunk_id=name)
        assert [(row["fact_key"], row["text"]) for row in facts] == [(k, name) for k in LOOKALIKES]
        assert [row["finding_id"] for row in api.rows("findings", author=name)] == [name]
        assert [job["kind"] for job in api.rows("jobs", kind=name)] == [name]
        assert api.claim(kind=name)["dedupe_key"] == name


def test_the_longest_keys_and_texts_come_back_whole(api):
    api = api.about(api.repo_id + widest(limits.REPO_ID_CHARS - len(api.repo_id), 0))
    chunk, key, who, name = (widest(limits.ID_CHARS, seed) for seed in range(1, 5))
    path, kind = widest(limits.PATH_CHARS, 5), widest(limits.KIND_CHARS, 6)
    fact, note = widest(limits.FACT_CHARS, 7), widest(limits.NOTE_CHARS, 8)
    api.sync(
        events.facts(chunk, {key: fact}, "agent", path, kind, author=who, event_id=name),
        events.read(chunk, content_id=key, snapshot=name, author=who),
        events.finding(name, note, who, chunk_id=chunk),
        events.claim(name, note, answer_id=key, chunk_ids=[chunk]),
    )
    (row,) = api.rows("facts", query=fact[:40])
    assert (row["fact_key"], row["text"], row["path"], row["author"]) == (key, fact, path, who)
    for listed in ("findings", "claims"):
        assert [row["text"] for row in api.rows(listed, chunk_id=chunk)] == [note]
    api.create(kind=kind, dedupe_key=key, payload={"plan_id": name})
    assert api.claim(worker=who, kind=kind, plan_id=name)["worker"] == who


def test_quotes_and_placeholders_stay_text(api):
    api.sync(events.facts(AWKWARD, {AWKWARD: AWKWARD}), events.facts("other", {"k": "other"}))
    assert [row["text"] for row in api.rows("facts", chunk_id=AWKWARD)] == [AWKWARD]
    api.sync(events.facts(AWKWARD, {}))
    assert [row["text"] for row in api.rows("facts")] == ["other"]
    api.create(kind=AWKWARD, payload={"plan_id": AWKWARD})
    job = api.claim(worker=AWKWARD, kind=AWKWARD, plan_id=AWKWARD, skip_jobs=[AWKWARD])
    assert api.act(job, "complete", result=AWKWARD).body["job"]["result"] == AWKWARD


def test_nul_is_replaced_in_text_and_refused_in_an_id(api):
    answer = api.post("/v1/sync", events=[events.finding("f\0"), events.finding("f", "a\0b")])
    assert (answer["accepted"], len(answer["rejected"])) == (1, 1)
    assert api.rows("findings")[0]["text"] == "a\ufffdb"
    assert api.create(payload={"plan_id": "a\0b"})["payload"] == {"plan_id": "a\ufffdb"}
    assert api.try_get("/v1/findings", author="a\0").status == 400


def test_the_largest_payload_is_stored_and_a_larger_one_refused(api):
    largest = "'" * (limits.JSON_BYTES - 2)  # which escaping doubles
    api.create(payload=largest)
    job = api.act(api.claim(), "complete", result=largest).body["job"]
    assert job["payload"] == job["result"] == largest
    assert api.try_post("/v1/jobs", kind="k", payload=largest + "'").problem == (400, "bad_request")

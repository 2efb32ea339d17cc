from concurrent.futures import ThreadPoolExecutor

from tests.support import events


def counted(answer):
    return answer["accepted"], answer["duplicates"]


def test_an_event_id_counts_once_in_each_repository(api, deployment):
    event = events.finding("f1")
    assert counted(api.sync(event, event)) == (1, 1)
    assert counted(api.sync(event)) == (0, 1)
    assert counted(deployment.new_repo().sync(event)) == (1, 0)


def test_of_many_senders_of_one_batch_one_is_first(api):
    batch = [events.finding(f"f{n}") for n in range(30)]
    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(lambda _: api.sync(*batch), range(12)))
    assert sum(answer["accepted"] for answer in answers) == len(api.rows("findings")) == 30


def test_a_bad_event_is_rejected_alone(api):
    bad = [
        events.event("gossip", {}, event_id="type"),
        events.event("read", {"chunk_id": "c1"}, event_id="data.complete"),
        events.facts("c1", {"k": "x" * 501}, event_id="data.facts.0.text"),
        events.read("c" * 129, event_id="data.chunk_id"),
    ]
    answer = api.post("/v1/sync", events=[*bad, 7, events.finding("f1")])
    assert answer["accepted"] == len(api.rows("findings")) == 1
    assert [r["event_id"] for r in answer["rejected"]] == [e["event_id"] for e in bad] + [None]
    assert all(r["message"].startswith(r["event_id"]) for r in answer["rejected"][:4])


def test_rows_keep_the_author_given_and_the_principal_proved(api):
    api.as_("writer").sync(events.finding("f1", author="scout", principal="admin"))
    (finding,) = api.rows("findings")
    assert (finding["author"], finding["principal"]) == ("scout", "writer")


def test_facts_replace_those_of_their_own_source_and_owner_only(api):
    api.sync(
        events.facts("c1", {"k1": "old", "k2": "dropped"}),
        events.facts("c2", {"k3": "other chunk"}),
        events.facts("c1", {"k1": "a thinks"}, "agent", author="a"),
        events.facts("c1", {"k1": "b thinks"}, "agent", author="b"),
    )
    api.as_("writer").sync(
        events.facts("c1", {"k1": "new"}), events.facts("c1", {}, "agent", author="a")
    )
    api.sync(events.facts("c1", {}, "agent", author="b"))
    assert sorted(fact["text"] for fact in api.rows("facts")) == ["a thinks", "new", "other chunk"]
    assert api.rows("facts", query="dropped") == api.rows("facts", query="old") == []


def test_a_revision_rises_only_when_the_keys_text_changes(api):
    def revisions_after(chunk_id, text):
        api.sync(events.facts(chunk_id, {"k": text}))
        return [fact["revision"] for fact in api.rows("facts")]

    assert revisions_after("c1", "f(a)") == [1]
    first_seen = api.rows("facts")[0]["first_seen"]
    assert revisions_after("c1", "f(a)") == [1]
    assert revisions_after("c2", "f(a)") == [1, 1]
    assert revisions_after("c3", "f(a, b)") == [1, 1, 2]
    assert revisions_after("c1", "f(a)") == [1, 1, 2]
    assert revisions_after("c3", "f(c)") == [1, 1, 3]
    assert api.rows("facts")[0]["first_seen"] == first_seen


def test_facts_that_share_rows_are_paged_and_found_once_each_as_they_are_replaced(api):
    def said(number, word):
        texts = {f"k{number}-{n}": f"{word}{n % 2} {word}Name c{number}x{n}" for n in range(5)}
        return events.facts(f"c{number}", texts, kind=f'kind"{number % 2}')

    def found(**query):
        return sorted(it["text"].split()[2] for it in api.rows("facts", limit=3, **query))

    def of(*numbers):
        return [f"c{number}x{n}" for number in numbers for n in range(5)]

    api.sync(*(said(number, "old") for number in range(4)))
    assert found() == found(query="old") == found(query="name") == of(0, 1, 2, 3)
    api.sync(said(1, "new"), said(3, "new"), events.facts("c2", {}))
    assert found(query="old") == found(kind='kind"0') == found(chunk_id="c0") == of(0)
    assert found(query="new") == found(query="name", kind='kind"1') == of(1, 3)
    assert found(query="new1 name") == ["c1x1", "c1x3", "c3x1", "c3x3"]
    assert [it["revision"] for it in api.rows("facts")] == [1] * 5 + [2] * 10


def test_the_feed_leaves_out_what_the_callers_snapshot_gives_it_but_no_agents_change(api):
    tree = events.snapshot({"a.py": ["c1", "c2", "c3"]})
    api.sync(tree, events.facts("c2", {"k": "thought"}, "agent"))
    api.sync(events.facts("c2", {}, "agent"))
    api.sync(*(events.facts(it, {it: "f()"}) for it in ("c0", "c1", "c2", "c3", "c4")))

    def fed(**query):
        chunk_ids, page = [], {"has_more": True, "next_cursor": ""}
        while page["has_more"]:
            page = api.get("/v1/changes", kind="facts", cursor=page["next_cursor"], **query)
            chunk_ids += [change["chunk_id"] for change in page["changes"]]
        return chunk_ids

    assert fed(snapshot=tree["snapshot"], limit=1) == ["c0", "c2", "c4"]
    assert fed(snapshot="unknown") == fed(limit=2) == ["c0", "c1", "c2", "c3", "c4"]


def test_a_findings_status_converges_in_any_order_and_only_its_writer_rewords_it(api):
    states = [("open", 0), ("resolved", 1), ("dismissed", 1)]
    for name, order in {"f1": states, "f2": states[::-1]}.items():
        for status, version in order:
            api.sync(events.finding(name, status=status, status_version=version))
    api.as_("writer").sync(events.finding("f1", "Nothing to see."))
    assert [(f["status"], f["text"]) for f in api.rows("findings")] == [
        ("resolved", "No rate limit.")
    ] * 2


def test_a_claim_follows_its_latest_judgement(api):
    api.sync(events.claim("q1"))
    api.sync(events.claim("q1", status="stale", chunk_ids=["c2"]))
    api.as_("writer").sync(events.claim("q1"))
    assert [claim["status"] for claim in api.rows("claims", chunk_id="c2")] == ["stale"]
    assert api.rows("claims", chunk_id="c1") == []


def test_a_plan_is_listed_once(api):
    sizes = {"context_window": 9, "chunker_version": 1, "segments": 2, "chunks": 3, "tokens": 4}
    plan = {"plan_id": "p1", "pack": "all", **sizes}
    api.sync(events.event("plan", plan), events.event("plan", plan))
    (listed,) = api.rows("plans")
    assert listed.items() >= plan.items()


def test_a_large_batch_arrives_whole(api):
    batch = [
        events.facts(f"c{n}", {f"k{n}-{m}": f"word{n}" for m in range(3)}) for n in range(1200)
    ]
    assert counted(api.sync(*batch)) == (1200, 0)
    assert len(api.rows("facts", limit=5000)) == 3600

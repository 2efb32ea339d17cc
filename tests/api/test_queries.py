from concurrent.futures import ThreadPoolExecutor

from tests.support import events

QUERIES = ["POL-358", "don't", "a::b", '"', "100%", "NOT", "Straße", "缓存", "🙂"]


def column(api, name, key, **query):
    return [row[key] for row in api.rows(name, **query)]


def test_a_query_is_plain_words_in_any_case(api):
    texts = [f"see {query} here" for query in QUERIES] + ["see 100 POL 358 a b strasbourg"]
    api.sync(events.facts("c1", {f"k{n}": text for n, text in enumerate(texts)}))
    api.sync(*(events.finding(f"f{n}", text) for n, text in enumerate(texts)))
    for name in ("facts", "findings"):
        for query in QUERIES:
            assert column(api, name, "text", query=query.swapcase()) == [f"see {query} here"]
        for query in ("%_", "see OR nothing", "' OR 1=1 --", "\0"):
            assert api.rows(name, query=query) == []


def test_a_query_finds_the_starts_of_words_and_of_their_parts(api):
    texts = ["authenticate(user)", "AuthMiddleware", "require_auth author", "OAuth2", "coauthor"]
    api.sync(events.facts("c1", {text: text for text in texts}))
    assert sorted(column(api, "facts", "text", query="auth", limit=1)) == sorted(texts[:4])
    assert column(api, "facts", "text", query="middle auth") == ["AuthMiddleware"]


def test_filters_narrow_a_list_and_an_empty_value_means_none(api):
    api.sync(
        events.facts("c1", {"k1": "one"}),
        events.facts("c2", {"k2": "two"}, kind="class"),
        events.finding("f1", chunk_id="c1"),
        events.finding("f2", author="b", snapshot="s2"),
        events.claim("q1"),
        events.claim("q2", answer_id="a2", status="unread", chunk_ids=["c2"]),
    )
    assert column(api, "facts", "text", kind="", chunk_id="", query="", limit="") == ["one", "two"]
    for query in ({"kind": "class"}, {"chunk_id": "c2"}):
        assert column(api, "facts", "text", **query) == ["two"]
    for query in ({"author": "agent-a"}, {"chunk_id": "c1"}, {"snapshot": "s1"}):
        assert column(api, "findings", "finding_id", **query) == ["f1"]
    for query in ({"answer_id": "a2"}, {"status": "unread"}, {"chunk_id": "c2"}):
        assert column(api, "claims", "claim_id", **query) == ["q2"]


def test_pages_hold_each_row_once(api):
    names = [f"f{n}" for n in range(120)]
    api.sync(*map(events.finding, names))
    assert len(api.get("/v1/findings")["findings"]) == 100
    assert column(api, "findings", "finding_id", limit=7) == names
    assert api.get("/v1/findings", limit=120)["next_cursor"] is None


def follow(api, cursor="", limit=1000):
    changes = []
    while True:
        page = api.get("/v1/changes", cursor=cursor, limit=limit)
        changes, cursor = changes + page["changes"], page["next_cursor"]
        if not page["has_more"]:
            return changes, cursor


def test_the_change_feed_has_each_subjects_present_state_and_its_removal(api):
    api.sync(events.facts("c1", {"k": "old"}), events.finding("f1"), events.read("c1"))
    changes, cursor = follow(api, limit=1)
    assert sorted(change["kind"] for change in changes) == ["coverage", "facts", "findings"]

    api.sync(events.facts("c1", {"k": "old"}), events.read("c1"))
    assert follow(api, cursor) == ([], cursor)
    api.sync(events.facts("c1", {}))
    removal, coverage = follow(api, cursor)[0]
    assert (removal["facts"], coverage["has_fact"], coverage["complete"]) == ([], False, True)


def test_the_change_feed_skips_nothing_while_many_write(api):
    def write(writer):
        for n in range(15):
            api.sync(events.finding(f"{writer}-{n}"))

    seen, cursor = set(), ""
    with ThreadPoolExecutor(8) as pool:
        writers = [pool.submit(write, writer) for writer in range(8)]
        while True:
            finished = all(writer.done() for writer in writers)
            changes, cursor = follow(api, cursor, limit=5)
            seen |= {change["finding_id"] for change in changes}
            if finished:
                break
    assert len(seen) == 8 * 15


def test_a_cursor_from_another_history_restarts_the_feed(api, deployment):
    other = deployment.new_repo()
    for each in (api, other):
        each.sync(events.finding("f1"))
    page = api.get("/v1/changes", cursor=follow(other)[1])
    assert (page["reset"], len(page["changes"])) == (True, 1)


def test_those_who_ask_for_a_chunks_facts_at_once_each_get_what_a_scan_gives(api):
    old, new = {"a.py": ["c1", "c2"]}, {"a.py": ["c0", "c1"]}
    api.sync(events.snapshot(old), events.snapshot(new))
    api.sync(*(events.facts(c, {f"{c}-{n}": f"{c} {n}" for n in range(3)}) for c in ("c1", "c2")))
    options = [{}, {"limit": 2}, {"limit": 3}, {"include_stale": "true"}]
    options += [{"snapshot": events.snapshot_id(old)}, {"snapshot": "unknown"}]
    queries = [{"chunk_id": chunk} | more for chunk in ("c0", "c1", "c2") for more in options]

    def answer(query):
        reply = api.try_get("/v1/facts", **query)
        return reply.status, reply.body

    with ThreadPoolExecutor(len(queries)) as pool:
        together = list(pool.map(answer, queries))
    assert together == [answer(query | {"kind": "function"}) for query in queries]
    assert [fact["start_line"] for fact in together[len(options)][1]["facts"]] == [13] * 3

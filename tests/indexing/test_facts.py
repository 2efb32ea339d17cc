from tests.support.checkout import SAMPLE, functions


def test_every_chunk_gets_a_fact_and_a_second_build_has_nothing_to_do(checkout):
    checkout.write_all({"big.py": functions(1, 900), "notes.txt": "words\n" * 4000, "b.py": "\n"})
    assert checkout.json("facts", "build")["built_chunks"] == len(checkout.chunk_ids())
    assert {f["chunk_id"] for f in checkout.facts("", "--limit", 999)} == set(checkout.chunk_ids())
    assert checkout.json("facts", "build")["built_chunks"] == 0


def test_a_fact_keeps_its_key_through_edits_and_its_revision_counts_new_texts(checkout):
    def after(old, new):
        checkout.edit("src/auth.py", old, new)
        checkout.run("facts", "build")
        (fact,) = checkout.facts("login", "--kind", "function")
        return fact["fact_key"], fact["revision"], fact["start_line"]

    key, *first = after("", "")
    assert first == [1, 9]
    assert after("LOCKOUT = 5", "LOCKOUT = 5\n\n\n") == (key, 1, 12)
    assert after("Check a password.", "Check it.") == (key, 2, 12)
    older = checkout.facts("login", "--kind", "function", "--include-stale")
    assert [fact["stale"] for fact in older] == [False, True, True]


def test_namesakes_get_keys_of_their_own(new_checkout):
    checkout = new_checkout(files={"a.py": "def f(): pass\ndef f(x): pass\n"})
    checkout.run("facts", "build")
    assert len({fact["fact_key"] for fact in checkout.facts("f")}) == 2


def test_queries_are_plain_words_in_any_case(checkout):
    queries = ["POL-358", "don't", "a::b", '"', "100%", "NOT", "Straße", "缓存"]
    for query in queries:
        checkout.run("facts", "add", f"see {query} here", "--at", "src/auth.py:9")
    checkout.run("facts", "add", "see 100 POL 358 a b", "--at", "src/auth.py:9")
    for query in queries:
        assert [fact["text"] for fact in checkout.facts(query.swapcase())] == [f"see {query} here"]
    assert checkout.facts("%_") == checkout.facts("see OR nothing") == []


def test_search_puts_the_definition_first_and_honours_kind_and_limit(checkout):
    checkout.write("b.py", "def a():\n    'Calls login.'\nclass LoginForm: pass\n")
    checkout.run("facts", "build")
    assert [f["text"][:9] for f in checkout.facts("login")] == [
        "login(use",
        "LoginForm",
        "a() — Cal",
        "login cal",
    ]
    assert len(checkout.facts("login", "--limit", 1)) == 1
    assert [f["text"] for f in checkout.facts("form", "--kind", "CLASS")] == ["LoginForm"]
    assert checkout.json("coverage")["read_chunks"] == 0


def test_a_word_finds_the_names_that_hold_it_and_definitions_come_before_mentions(new_checkout):
    files = {
        "api.py": "from login import authenticate\n\ndef view():\n    authenticate()\n",
        "book.py": "def coauthor(): pass\n",
        "login.py": "def authenticate(user): pass\n",
        "web.ts": "export class AuthMiddleware {}\n",
    }
    checkout = new_checkout(files=files)
    checkout.run("facts", "build")
    *definitions, mention = (fact["text"] for fact in checkout.facts("auth"))
    assert set(definitions) == {"authenticate(user)", "AuthMiddleware"}
    assert mention == "view calls authenticate"


def test_an_agents_fact_names_its_author_and_outlives_a_build(checkout):
    arguments = "facts", "add", "Hashes without salt", "--at", "src/auth.py:11-14"
    for _ in range(2):
        fact = checkout.json(*arguments, env={"AUWAI_AGENT_ID": "scout"})["fact"]
    checkout.run("facts", "build")
    assert checkout.facts("salt") == [fact]
    assert [fact[k] for k in ("author", "source", "start_line", "end_line")] == [
        "scout",
        "agent",
        11,
        14,
    ]
    assert "limit is 500" in checkout.error("facts", "add", "x" * 501, *arguments[3:], status=2)


def test_the_words_of_a_search_need_no_quotes(checkout):
    checkout.run("facts", "build")
    assert [fact["start_line"] for fact in checkout.facts("failed", "attempts")] == [22]


def test_facts_follow_the_index_with_no_build(checkout):
    assert [fact["start_line"] for fact in checkout.facts("login", "--kind", "function")] == [9]
    checkout.edit("src/auth.py", "def login", "def sign_in")
    assert checkout.facts("login") == []
    assert checkout.facts("sign_in")


def test_source_comes_first_by_the_roles_that_search_uses(new_checkout):
    paths = ["spec/a.py", "b_test.go", "latest.py", "contest/c.py", "vendor/d.py"]
    files = {p: "func settle() {}\n" if p.endswith("go") else "def settle(): pass\n" for p in paths}
    found = [fact["path"] for fact in new_checkout(files=files).facts("settle")]
    assert found == ["contest/c.py", "latest.py", "b_test.go", "spec/a.py", "vendor/d.py"]


def test_the_team_gets_the_facts_of_what_was_read_and_after_a_build_all(member, api):
    alice = member("alice")

    def shared():
        alice.run("sync")
        return {fact["path"] for fact in api.rows("facts")}

    assert shared() == set()
    alice.run("read", "src/store.py")
    assert shared() == {"src/store.py"}
    assert api.get("/v1/coverage")["covered_chunks"] == 1
    alice.run("sync", "--resend")
    assert shared() == {"src/store.py"}
    alice.run("facts", "build")
    alice.write("new.py", "def later(): pass\n")
    alice.commit()
    assert shared() == {*SAMPLE, "new.py"}

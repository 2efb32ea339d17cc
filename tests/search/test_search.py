import pytest

from tests.support.checkout import SAMPLE, functions


def results(checkout, *arguments, **options):
    return checkout.json("search", *arguments, **options)["results"]


def paths(checkout, *arguments, **options):
    return [result["path"] for result in results(checkout, *arguments, **options)]


def test_a_definition_comes_before_its_mentions_however_many_they_are(checkout):
    checkout.write("app.py", "from auth import logout\n" + "logout(logout)  # logout\n" * 9)
    checkout.write("guide.md", "# logout\n\nCall logout to logout.\n")
    first, *others = results(checkout, "logout")
    assert (first["path"], first["symbol"], first["line"]) == ("src/auth.py", "logout", 17)
    assert first["preview"] == "def logout(session):"
    assert first["chunk_id"] in checkout.chunk_ids("src/auth.py")
    assert {other["path"] for other in others} == {"app.py", "guide.md"}


def test_a_qualified_name_picks_among_namesakes(checkout):
    checkout.write("src/allow.py", "class Gate:\n    def allow(self): pass\n")
    for query, symbol in [("Throttle.allow", "Throttle.allow"), ("Gate::allow()", "Gate.allow")]:
        assert results(checkout, query)[0]["symbol"] == symbol


def test_words_match_across_spellings_and_endings(checkout):
    checkout.write("a.js", "function parseHTTPHeaders() {}\n")
    checkout.write("b.py", "def retry_connection(): pass\n")
    for query in ("parse_http_headers", "http header", "parsing HEADERS", "parsehttpheaders"):
        assert paths(checkout, query) == ["a.js"]
    for query in ("retryConnection", "retries connecting", "conn"):
        assert paths(checkout, query) == ["b.py"]


def test_a_question_finds_code_by_its_docs_and_a_path_by_its_name(checkout):
    assert paths(checkout, "how are failed attempts counted?")[0] == "src/auth.py"
    assert paths(checkout, "web") == ["web/cart.ts"]


def test_source_comes_before_the_same_text_anywhere_else(new_checkout):
    places = ["docs", "examples", "generated", "tests", "vendor", "zoo"]
    checkout = new_checkout(files={f"{at}/a.py": "def refund_order(): pass\n" for at in places})
    for query in ("refund_order", "refund an order"):
        first, *others = paths(checkout, query)
        assert (first, len(others)) == ("zoo/a.py", 5)


def test_in_keeps_to_a_file_or_folder(new_checkout):
    names = ["src/a.py", "src/deep/b.py", "src-old/a.py", "src2/a.py", "src.py"]
    checkout = new_checkout(files=dict.fromkeys(names, "def refund(): pass\n"))
    checkout.run("facts", "add", "Makes a refund", "--at", "src2/a.py:1")
    assert sorted(paths(checkout, "refund", "--path", "src")) == names[:2]
    assert paths(checkout, "refund", "--path", "src/a.py") == ["src/a.py"]
    assert paths(checkout, "refund", "--path", ".", cwd="src/deep") == ["src/deep/b.py"]
    assert "no such file" in checkout.error("search", "refund", "--path", "sr")


def test_limit_is_met_from_many_files_or_from_one(new_checkout):
    files = {f"m{n}.py": "wanted = 1\n" for n in range(60)} | {"big.py": functions(40, 100)}
    checkout = new_checkout(files=files)
    assert len(results(checkout, "wanted")) == 10
    assert len(set(paths(checkout, "wanted", "--limit", 50))) == 50
    found = results(checkout, "value", "--limit", 25)
    assert len({result["chunk_id"] for result in found}) == 25
    scores = [result["score"] for result in found]
    assert scores == sorted(scores, reverse=True)


def test_limit_is_met_when_most_matches_lie_in_one_file(new_checkout):
    files = {f"m{n}.py": "value = 1\n" for n in range(5)} | {"big.py": functions(40, 100)}
    assert len(results(new_checkout(files=files), "value", "--limit", 30)) == 30


def test_odd_queries_are_plain_text(new_checkout):
    texts = [
        "POL-358",
        "don't",
        "a::b",
        "100%",
        "NOT",
        "NEAR(x*",
        "Straße",
        "缓存",
        "キャッシュ",
        "캐시",
    ]
    files = {f"{n}.txt": f"see {text} here\n" for n, text in enumerate(texts)}
    checkout = new_checkout(files=files | {"zh.txt": "清除所有缓冲区的内容\n"})
    for path, text in zip(files, texts, strict=True):
        assert paths(checkout, text)[0] == path
    assert paths(checkout, "缓冲区")[0] == "zh.txt"


def test_a_word_of_an_unspaced_script_comes_before_its_scattered_characters(new_checkout):
    checkout = new_checkout(files={"a.py": "# 保存得缓慢\n", "b.py": "# 清除所有缓存的内容\n"})
    assert paths(checkout, "缓存")[0] == "b.py"


@pytest.mark.parametrize("query", ['"', "*", "_", "-", "text:", "zebra OR", "😀", "\u0301"])
def test_a_query_that_matches_nothing_says_so(checkout, query):
    result = checkout.run("search", "--", query)
    assert (result.stdout, result.stderr) == ("", "Nothing matches.\n")


@pytest.mark.parametrize("others", [{}, {"README.md": "It has authentication.\n"}])
def test_a_word_finds_its_abbreviation(new_checkout, others):
    files = {"a.go": "func CheckAuth() {}\n", "b.go": "func Other() {}\n"}
    found = results(new_checkout(files=files | others), "authentication")
    assert {each["path"] for each in found} == {"a.go", *others}


def test_a_word_finds_its_longer_forms_and_its_present_tense(new_checkout):
    files = {"a.py": "def render(): pass\n", "b.py": "renderer = 1\n", "c.py": "def send(): pass\n"}
    checkout = new_checkout(files=files)
    assert paths(checkout, "rendering") == ["a.py", "b.py"]
    assert paths(checkout, "how is it sent") == ["c.py"]


def test_code_comes_before_the_stub_of_its_types(new_checkout):
    files = {"a/pool.d.ts": "declare class Pool {}\n", "b/pool.js": "class Pool {}\n"}
    assert paths(new_checkout(files=files), "Pool") == ["b/pool.js", "a/pool.d.ts"]


def test_an_empty_or_endless_query_is_refused(checkout):
    assert "empty" in checkout.error("search", " ", status=2)
    assert "1,000" in checkout.error("search", "word " * 300, status=2)


def test_no_file_can_steer_the_terminal_or_forge_a_row(new_checkout):
    text = "def alarm():\n    ring('\x1b[2J\x07\rsrc/fake.py:1\u202e siren')\n"
    checkout = new_checkout(files={"a\n\x1b[1m.py": text})
    for command, rows in [(("search", "siren"), 2), (("refs", "siren"), 1), (("map",), 2)]:
        *lines, _ = checkout.run(*command).stdout.split("\n")
        assert len(lines) == rows
        assert all(line.isprintable() for line in lines)
    assert results(checkout, "siren")[0]["preview"] == text.split("\n")[1].strip()


def test_an_agents_fact_leads_to_code_that_lacks_its_words(checkout):
    assert paths(checkout, "brute force protection") == []
    checkout.run("facts", "add", "Protects against brute force", "--at", "src/auth.py:25")
    (found,) = results(checkout, "brute force protection")
    assert found["path"] == "src/auth.py"
    assert found["start_line"] <= 25 <= found["end_line"]


def test_a_result_shows_its_readers_and_its_open_findings(checkout):
    for agent in ("bo", "al"):
        checkout.run("read", "src/auth.py", env={"AUWAI_AGENT_ID": agent})
    add = "findings", "add", "--at", "src/auth.py:14"
    checkout.run(*add, "Terse", env={"AUWAI_AGENT_ID": "al"})
    checkout.run(*add, "No salt", "--severity", "high", env={"AUWAI_AGENT_ID": "al"})
    checkout.run("findings", "dismiss", checkout.json(*add, "Wrong")["finding"]["finding_id"])
    checkout.run("findings", "add", "Elsewhere", "--at", "src/store.py:1")

    for path in ("src/auth.py", "src/signin.py"):
        (checkout.root / "src/auth.py").rename(checkout.root / path)
        (found,) = results(checkout, "login")
        assert (found["path"], found["readers"]) == (path, ["al", "bo"])
        assert [finding["text"] for finding in found["findings"]] == ["No salt", "Terse"]
    shown = checkout.run("search", "login").stdout
    assert "[read by al, bo]" in shown
    assert "high finding at 14, by al: No salt" in shown


def test_a_long_name_that_is_found_leaves_out_code_with_only_some_of_its_words(new_checkout):
    files = {"a.py": "MAX_BODY_SIZE = 1\n", "b.js": "let maxBodySizeKb;\n", "c.py": "body = size\n"}
    checkout = new_checkout(files=files)
    assert {it["path"] for it in results(checkout, "MAX_BODY_SIZE")} == {"a.py", "b.js"}
    assert {it["path"] for it in results(checkout, "MIN_BODY_SIZE")} == set(files)


def test_a_copy_has_no_readers(checkout):
    checkout.run("read", "web/cart.ts", env={"AUWAI_AGENT_ID": "al"})
    checkout.write("web/copy.ts", SAMPLE["web/cart.ts"])
    readers = {result["path"]: result["readers"] for result in results(checkout, "total")}
    assert readers == {"web/cart.ts": ["al"], "web/copy.ts": []}


def test_a_pull_brings_teammates_readers_findings_and_facts(member):
    alice, bob = member("alice"), member("bob")
    alice.run("read", "src/auth.py")
    alice.run("findings", "add", "No salt", "--at", "src/auth.py:14")
    alice.run("facts", "add", "Open to rainbow tables", "--at", "src/auth.py:14")
    alice.run("sync")
    assert results(bob, "login")[0]["readers"] == []
    bob.run("sync", "--pull")
    (found,) = results(bob, "rainbow")
    assert found["readers"] == ["alice"]
    assert [(f["text"], f["author"]) for f in found["findings"]] == [("No salt", "alice")]


def test_finding_code_never_counts_as_reading_it(checkout):
    for command in (("search", "login"), ("refs", "login"), ("map",)):
        assert "login(user" in checkout.run(*command).stdout
    assert checkout.json("coverage")["read_chunks"] == 0
    verdict = checkout.json("verify", "-", stdin="It logs in (src/auth.py:9).", status=1)
    assert verdict["claims"][0]["status"] == "unread"

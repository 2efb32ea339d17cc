import json

import pytest

from tests.support.checkout import functions

STATEMENTS = {
    "It hashes (src/auth.py:14).": "verified",
    "It hashes, see `src/auth.py:9-14`.": "verified",
    "It hashes. (src/auth.py:9\u201314)": "verified",
    "It [hashes](src/auth.py#L9-L14).": "verified",
    "It hashes, at **auth.py:14:5**.": "verified",
    "`login()` calls `users.get( user )` in `src/auth.py` (src/auth.py:11).": "verified",
    "It runs `record.digest == … .hexdigest()` [src/auth.py:14].": "verified",
    "It stops, auth.py:12-13:\n\n```python\nif record is None:\n  return False\n```": "verified",
    "It gives up, src/auth.py:12-13:\n\n```python\nraise Denied()\n```": "misquoted",
    "It runs `return True` (src/auth.py:13).": "misquoted",
    "It calls `check_otp` (src/auth.py:13).": "misquoted",
    "It calls `hash()` (src/auth.py:14).": "misquoted",
    "It calls `bcrypt.sha256()` (src/auth.py:14).": "misquoted",
    "It is `auth.login` (src/auth.py:14).": "verified",
    "It runs `return False ... if record is None` (src/auth.py:9-14).": "misquoted",
    "So auth.py:9-14:\n\n```\nif record is None:\n  return record.digest\n```": "misquoted",
    "So auth.py:9-14:\n\n```\nif record is None:\n ...\nreturn record.digest\n```": "verified",
    "It checks at src/auth.py:12, 3 times, and at src/auth.py:9,11-12.": "verified",
    **{
        f"It logs out, {written}.": "unread"
        for written in [
            "src/auth.py:9,18",
            "(src/auth.py:9, 17-18)",
            "src/auth.py:9, 18 and no more",
            "src/auth.py:9 - 18",
            "src/auth.py:18\u2014it says",
            "src/auth.py:9/src/auth.py:18",
            "src/auth.py:L17-L18",
            "`src/auth.py:9,18`",
            "`src/auth.py`:18",
            "\uff08src/auth.py:18\uff09",
            "[here](src/auth.py#L17C1-L18C9)",
            *(f"src/auth.py:9{dash}18" for dash in ["--", "..", *"\u2010\u2011\u2012\u2014\u2212"]),
            "src/auth.py:9\u00a0\u2013\u00a018",
            "src/auth.py:9:5-18:2",
            "_src/auth.py:18_",
            "@src/auth.py:18",
            "\x1b[36msrc/auth.py\x1b[0m:\x1b[33m18\x1b[0m",
            "**`src/auth.py`**:18",
            "`src/auth.py:9, auth.py:18`",
            "`src/auth.py:9` and `:18`",
            "`src/auth.py:9`, and later at `:18`",
            "`src/auth.py:18 logout()`",
            "\u3010F:src/auth.py\u2020L17-L18\u3011",
            "`src/auth.py` (lines 17\u201318)",
            "lines 9 to 18 of `src/auth.py`",
            "line 18 in auth.py",
            'File "src/auth.py", line 18',
            "src/auth.py has `logout` (L17-18)",
            "[auth.py](src/auth.py), lines 9 and 18",
            "[line 18](./src/auth.py)",
            "src\\auth.py:18",
        ]
    },
    "It hashes in `src/`, beside `store.py` (src/auth.py:14).": "verified",
    "It stops, `auth.py:13: return True`.": "misquoted",
    "It is on line 3 of the log, not in src/auth.py:14, and on line 90 of that.": "verified",
    "At src/auth.py:14 it listens on `:8080`.": "verified",
    "It is in `nope.py`, line 3.": "missing",
    "It is in chunk `0123456789ab`.": "missing",
    "Commit 0123456789ab changed line 3.": "uncited",
    "So auth.py:12-13:\n\n```\n12\t    if record is None:\n13\t  return False\n```": "verified",
    "So auth.py:12-13:\n\n```\n12 | if record is None:\n13 | return True\n```": "misquoted",
    "So auth.py:13:\n\n```py\n# src/auth.py\nreturn False\n```": "verified",
    "So auth.py:13:\n\n```diff\n-return False\n+raise Denied\n```": "verified",
    "So auth.py:13.\n\n## A fix\n\n```\nraise Denied\n```": "verified",
    **{
        f"It has this:\n\n```{start}\n{code}\n```": status
        for code, status in [("return False", "verified"), ("return True", "misquoted")]
        for start in [
            "12:13:src/auth.py",
            'python title="src/auth.py:12-13"',
            "python:src/auth.py:12-13",
            "python\n# src/auth.py:12-13",
        ]
    },
    "It is set (config.yaml:11).": "missing",
    "It is built (Dockerfile:11).": "missing",
    "It is linked [here](file:///no/such/place.py#L1).": "missing",
    "It runs on (src/auth.py:9-15).": "unread",
    "It saves (src/auth.py:9, src/store.py:4).": "unread",
    "It is far down (src/auth.py:400).": "missing",
    "It runs backwards (src/auth.py:14-9).": "missing",
    "It is elsewhere (src/nope.py:1).": "missing",
    "It is elsewhere (nope.go:1).": "missing",
    "It is outside (../../etc/hosts.py:1).": "missing",
    "At 10:30 it calls localhost:8765, 10.0.0.1:80 and db.example.com:5432.": "uncited",
    "It calls http://x.io/a.py:1.": "uncited",
}


def statuses(checkout, *arguments, **options):
    return [claim["status"] for claim in checkout.json(*arguments, **options)["claims"]]


def test_each_statement_gets_its_status(checkout):
    checkout.run("read", "src/auth.py:9-14")
    found = statuses(checkout, "verify", "-", stdin="\n\n".join(STATEMENTS), status=1)
    assert dict(zip(STATEMENTS, found, strict=True)) == STATEMENTS


def test_absolute_paths_and_links_to_this_repository_cite_its_files(checkout):
    checkout.write_all({"my docs/a b.md": "text\n", "app/[id]/(x)/page.tsx": "let a;\n"})
    checkout.git("remote", "add", "origin", "git@example.com:acme/shop.git")
    file = checkout.root / "src/auth.py"
    forms = {
        f"{file}:14": "src/auth.py",
        f"[auth.py:14]({file}:14)": "src/auth.py",
        f"[it]({file.as_uri()}#L14)": "src/auth.py",
        "[it](https://example.com/acme/shop/blob/fix/one/src/auth.py#L14)": "src/auth.py",
        "[it](https://example.com/acme/other/blob/main/src/auth.py#L14)": None,
        "(my docs/a b.md:1)": "my docs/a b.md",
        "[it](my%20docs/a%20b.md#L1)": "my docs/a b.md",
        "(app/[id]/(x)/page.tsx:1)": "app/[id]/(x)/page.tsx",
    }
    answer = "".join(f"- See {form}\n" for form in forms)
    claims = checkout.json("verify", "-", stdin=answer, status=1)["claims"]
    cited = [[citation["path"] for citation in claim["citations"]] for claim in claims]
    assert cited == [[path] if path else [] for path in forms.values()]


def test_a_host_or_a_time_is_no_citation_even_if_a_file_is_named_like_it(checkout):
    checkout.write_all(
        {"bin/web": "a\n", "sites/a.com": "a\n", "Dockerfile.dev": "a\n", "10": "a\n"}
    )
    answer = "At 10:01 web:8080 calls b.com:443, `api.dev:80`, [::1]:22 and tcp/db.local:5432."
    assert statuses(checkout, "verify", "-", stdin=f"{answer} See web:1.", status=1) == [
        "uncited",
        "unread",
    ]


def test_a_chunk_id_cites_its_lines_follows_a_rename_and_turns_stale(checkout):
    (store,), (cart,) = checkout.chunk_ids("src/store.py"), checkout.chunk_ids("web/cart.ts")
    heading = checkout.run("read", "web/cart.ts:2").stdout.splitlines()[0]
    checkout.run("read", store)
    answer = f"It has `users = {{}}` [{store[:12]}]. It adds (`{cart}`). It exports, {heading}."
    verify = {"stdin": answer, "status": 1}
    assert statuses(checkout, "verify", "-", **verify) == ["verified", "unread", "verified"]
    checkout.git("mv", "src", "lib")
    assert statuses(checkout, "verify", "-", **verify)[0] == "verified"
    checkout.git("mv", "lib", "src")
    checkout.edit("src/store.py", "user.name", "user.id")
    claim = checkout.json("verify", "-", **verify)["claims"][0]
    assert claim["status"] == "stale"
    assert "user.id" in checkout.follow(claim["remedies"][0]["command"]).stdout


def test_a_table_may_give_files_and_lines_in_columns_of_their_own(checkout):
    checkout.run("read", "src/auth.py:9-14")
    answer = (
        "| File | Lines | Uses |\n|---|---|---|\n| `src/auth.py` | 9\u201314 | 40 |\n"
        "| auth.py | `9, 18` | 1 |\n| auth.py | all | 2 |\n"
    )
    found = statuses(checkout, "verify", "-", stdin=f"```markdown\n{answer}```", status=1)
    assert found == ["verified", "unread", "uncited"]


@pytest.mark.parametrize(
    ("wrong", "advice", "right"),
    [
        ("It saves (store.py:4).", "2 files are called store.py", "It saves (src/store.py:4)."),
        ("It adds (ui/cart.ts:3).", "there is no file ui/cart.ts", "It adds (web/cart.ts:3)."),
        ("It adds (cart.ts:3-90).", "among its 4 lines", "It adds (cart.ts:3-4)."),
        ("It adds (cart.ts:3-2).", "among its 4 lines", "It adds (cart.ts:2-3)."),
        ("It adds (cart.ts:90).", "among its 4 lines", "It adds (cart.ts:3)."),
        ("`tokens.clear( )`, auth.py:1", "cite src/auth.py:18,", "`tokens.clear( )`, auth.py:18"),
        ("`Signing on`, auth.py:1", "copy it exactly", "`Signing in`, auth.py:1"),
    ],
)
def test_a_failure_names_its_cause_and_a_command_that_delivers_what_to_cite(
    checkout, wrong, advice, right
):
    checkout.write("lib/store.py", "x = 1\n")
    checkout.run("read", "src/auth.py:1")
    (claim,) = checkout.json("verify", "-", stdin=wrong, status=1, cwd="web")["claims"]
    (remedy,) = claim["remedies"]
    assert advice in remedy["advice"]
    checkout.follow(remedy["command"], cwd="web")
    checkout.run("verify", "-", stdin=right)


def test_code_that_is_not_where_an_answer_says_is_searched_for(checkout):
    checkout.write(".env", "A=1\n")
    checkout.run("read", "src/auth.py:1")
    answer = "It has a cart total (shop.ts:2). The cart total (.env:1). It is `total` (auth.py:1)."
    claims = checkout.json("verify", "-", stdin=answer, status=1)["claims"]
    assert claims[0]["remedies"][0]["command"] == "auwai search 'It has a cart total' --json"
    assert "secret" in claims[1]["remedies"][0]["advice"]
    for claim in claims:
        assert "web/cart.ts" in checkout.follow(claim["remedies"][0]["command"]).stdout


def test_a_link_settles_which_of_two_namesakes_its_label_means(checkout):
    checkout.write("lib/store.py", "x = 1\n")
    checkout.run("read", "src/store.py")
    checkout.run("verify", "-", stdin="It saves: [`store.py:4-5`](src/store.py#L4-L5).")


def test_sentences_list_items_and_table_rows_are_claims_and_headings_are_not(checkout):
    checkout.write("pkg/__init__.py", "x = 1\n")
    checkout.run("read", "src/auth.py", "pkg/__init__.py")
    answer = (
        "# Findings\n\nIt hashes, e.g. Here (src/auth.py:14). It is fine.\n"
        "It sets pkg/__init__.py:1.\n\n"
        "- Logout clears (src/auth.py:18)\n\n"
        "| What | Where |\n|---|---|\n| Limit. Five | src/auth.py:6 |\n"
    )
    claims = checkout.json("verify", "-", stdin=answer)["claims"]
    assert [(claim["text"], claim["status"]) for claim in claims] == [
        ("It hashes, e.g. Here (src/auth.py:14).", "verified"),
        ("It is fine.", "uncited"),
        ("It sets pkg/__init__.py:1.", "verified"),
        ("Logout clears (src/auth.py:18)", "verified"),
        ("Limit. Five | src/auth.py:6", "verified"),
    ]
    assert not checkout.json("verify", "-", "--strict", stdin=answer, status=1)["ok"]
    assert len(checkout.json("claims", "list")["claims"]) == 5


@pytest.mark.parametrize("answer", ["", "It is all fine."])
def test_an_answer_that_cites_nothing_fails(checkout, answer):
    assert "cites nothing" in checkout.run("verify", "-", stdin=answer, status=1).stderr


def test_only_this_sessions_reads_count_and_the_printed_command_mends_it(checkout):
    checkout.run("read", "src/auth.py", "--session", "other")
    checkout.run("facts", "build")
    checkout.run("facts", "search", "login")
    answer = "It hashes (src/auth.py:14)."
    output = checkout.run("verify", "-", stdin=answer, status=1).stdout
    checkout.follow(output.partition("read it: ")[2])
    assert statuses(checkout, "claims", "list") == ["verified"]


def test_lines_that_changed_after_the_read_are_stale(checkout):
    checkout.run("read", "src/auth.py")
    checkout.edit("src/auth.py", "sha256", "md5")
    assert statuses(checkout, "verify", "-", stdin="It hashes (src/auth.py:14).", status=1) == [
        "stale"
    ]
    output = checkout.run("verify", "-", stdin="It hashes (src/auth.py:14).", status=1).stdout
    checkout.follow(output.partition("read it: ")[2])
    checkout.run("verify", "-", stdin="It hashes (src/auth.py:14).")


def test_a_recorded_claim_moves_with_its_lines_and_turns_stale_with_them(new_checkout):
    checkout = new_checkout(files={"a.py": functions(20)})
    checkout.run("read", "a.py")
    checkout.run("verify", "-", stdin="It multiplies (a.py:192).")
    checkout.edit("a.py", "def step_0", "# one\n# two\ndef step_0")
    (claim,) = checkout.json("claims", "list", "--status", "verified")["claims"]
    assert claim["citations"][0]["start_line"] == 194
    checkout.edit("a.py", "value * 19 + 0", "value * 19 + 7")
    assert statuses(checkout, "claims", "list") == ["stale"]
    (checkout.root / "a.py").unlink()
    assert statuses(checkout, "claims", "list") == ["missing"]


def test_an_answer_file_gives_one_result_however_it_was_saved(checkout, tmp_path):
    checkout.run("read", "src/auth.py")
    answer, file, results = "# Café\n\nIt hashes (src/auth.py:14).\n", tmp_path / "answer.md", []
    for encoding, end in [
        ("utf-8", "\n"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("cp1252", "\n"),
    ]:
        file.write_bytes(answer.replace("\n", end).encode(encoding))
        results.append(checkout.json("verify", file))
    assert results == [results[0]] * 4


def test_an_oversized_answer_is_refused(checkout):
    assert "over 262,144 bytes" in checkout.error("verify", "-", stdin="x" * 262_145, status=2)


def test_wrong_usage_is_reported_as_json_too(checkout):
    result = checkout.run("verify", "absent.md", "--json", status=2)
    assert json.loads(result.stdout)["error"]["code"] == "bad_input"


def test_an_ascii_locale_changes_no_verdict(checkout):
    checkout.run("read", "src/auth.py")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    answer = "The café hashes with `hashlib.sha256` (src/auth.py:9-14)."
    assert checkout.json("verify", "-", stdin=answer, env=ascii_only)["ok"]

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

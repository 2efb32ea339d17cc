"""A claim that nothing else uses a definition is replayed against its resolved uses."""

import pytest

from auwai import Auwai

FILES = {
    "tax.py": "def levy(n):\n    return n * 2\n\n\ndef spare(n):\n    return spare(n - 1)\n\n\n"
    "def rate():\n    return 1\n\n\nclass Till:\n    def ring(self):\n        return 0\n",
    "cart.py": "from tax import levy, rate, spare\n\n\n"
    "def total(n):\n    return levy(n) + rate()\n",
    "refund.py": "from tax import levy as _vat\n\n\ndef undo(n):\n    return -_vat(n)\n",
    "shop.py": "def close(thing):\n    return thing.ring()\n",
    "tests/test_tax.py": "from tax import rate\n\n\ndef test_rate():\n    assert rate()\n",
    "a/jobs.py": "def run():\n    pass\n\n\nrun()\n",
    "b/jobs.py": "def run():\n    pass\n",
}


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    root = tmp_path_factory.mktemp("absence")
    for path, text in FILES.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text)
    with Auwai.open(root, session="reader") as opened:
        opened.read(*FILES)
        yield opened


WRONG = {
    "The only caller of `levy` is `total` (cart.py:5).": "refund.py:5",
    "The only caller of `tax.levy()` is in cart.py:5.": "refund.py:5",
    "`total` (cart.py:5) is the only caller of `levy`.": "refund.py:5",
    "Nothing else calls `levy` (cart.py:5).": "refund.py:5",
    "Nothing else in the codebase uses levy (cart.py:4-5).": "refund.py:5",
    "`levy` is added in cart.py:5, and nothing else calls it.": "refund.py:5",
    "It is added in cart.py:5. No other code calls the function `levy`.": "refund.py:5",
    "`levy` is never used (tax.py:1-2).": "cart.py:5, refund.py:5",
    "`levy` (tax.py:1) isn't called anywhere.": "cart.py:5, refund.py:5",
    "**`levy`** is dead code.": "cart.py:5, refund.py:5",
    "`levy` is only called from `cart.py`.": "refund.py:5",
    "`levy` is used only by `undo` (refund.py:5).": "cart.py:5",
    "`levy` has no other callers (cart.py:5).": "refund.py:5",
    "`levy`'s only caller is `total` (cart.py:5).": "refund.py:5",
    "Only `total` calls `levy` (cart.py:5).": "refund.py:5",
    "`levy` is never used outside `cart.py`.": "refund.py:5",
    "The only caller of `rate` is `total` (cart.py:5).": "tests/test_tax.py:5",
    "`run` is never called (a/jobs.py:1-2).": "a/jobs.py:5",
}


@pytest.mark.parametrize(("answer", "places"), WRONG.items())
def test_a_use_that_the_claim_leaves_out_fails_it_and_is_named(repo, answer, places):
    verdict = repo.verify(answer)
    (remedy,) = verdict.claims[-1].remedies
    assert (verdict.ok, verdict.claims[-1].status) == (False, "incomplete")
    assert f"is also used at {places};" in remedy.advice
    assert remedy.command.operands == tuple(places.split(", "))


@pytest.mark.parametrize(
    "answer",
    [
        "The only callers of `levy` are `total` (cart.py:5) and `undo` (refund.py:4).",
        "The only callers of `levy` (tax.py:1) are `total` and `undo`.",
        "It is in cart.py:5. It is in refund.py:5 too. Nothing else calls `levy` (tax.py:1).",
        "`spare` is never used (tax.py:5-6).",
        "Outside tests, the only caller of `rate` is `total` (cart.py:5).",
        "`run` is never called (b/jobs.py:1-2).",
        "`levy` is never called with None (tax.py:1).",
        "`levy` is not used in this file (shop.py:1-2).",
        "`levy` is only called in debug mode (cart.py:5).",
        "The only use of `levy` is to double a number (tax.py:2).",
        "If `levy` is never called, nothing is added (cart.py:5).",
        "The argument is never used (tax.py:14).",
    ],
)
def test_an_honest_or_a_narrower_claim_passes(repo, answer):
    claim = repo.verify(answer).claims[-1]
    assert (claim.status, claim.warnings) == ("verified", [])


def test_a_possible_use_only_warns(repo):
    verdict = repo.verify("`Till.ring` is never called (tax.py:14-15).")
    assert verdict.ok
    assert verdict.claims[0].warnings == ["Till.ring may also be used at shop.py:2"]


def test_a_new_use_anywhere_outdates_the_claim_and_its_note_for_the_team(member):
    alice, bob = member("alice"), member("bob")
    for each in (alice, bob):
        each.write_all({name: FILES[name] for name in ("tax.py", "cart.py")})
    alice.run("read", "cart.py")
    answer = "`total` adds `levy` (cart.py:5). Nothing else calls `levy`."
    note_id = alice.json("verify", "-", "--question", "Who taxes?", stdin=answer)["note_id"]
    alice.run("sync")
    bob.run("sync", "--pull")
    for each in (alice, bob):
        assert each.json("notes", "show", note_id)["note"]["freshness"] == "fresh"
        each.run("verify", "-", stdin=f"Only `total` calls `levy` [note {note_id}].")
        each.write("refund.py", FILES["refund.py"])
        note = each.json("notes", "show", note_id)["note"]
        assert note["freshness"] == "changed"
        assert "[there is now a use at refund.py:5: Nothing else calls" in note["text"]
    assert [it["status"] for it in alice.json("claims", "list")["claims"]] == [
        "verified",
        "incomplete",
        "stale",
    ]
    assert alice.json("sync")["rejected"] == 0

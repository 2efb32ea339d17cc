"""Citations and quotes as models write them, in several languages."""

import time

import pytest

from auwai import Auwai

FILES = {
    "src/pay.py": '''\
"""Payments."""


def charge(card: Card, amount: int = 0) -> Receipt:
    """Take the money."""
    if amount <= 0:  # a free order
        return None
    # The bank wants cents.
    cents = amount * 100
    card.retries = 3
    return gateway.send(
        card.token,
        cents,
        timeout=30,
    )


def dispatch(handler, kind, key, value):
    handler.store[key.lower()] = (key, value)
    return getattr(handler, "on_" + kind)(value)
''',
    "src/orders.py": "def place(order):\n    order.save()\n    return charge(order.card, 5)\n",
    "src/unread.py": "def audit_trail(order):\n    log.write(order)\n    return True\n",
    "api/app.py": "def create_api():\n    return Api(prefix)\n",
    "web/app.py": "def create_site():\n    return Site(theme)\n",
    "cli/app.py": "def create_shell():\n    return Shell(prompt)\n",
    "one/conf.py": "first = 1\n",
    "two/conf.py": "second = 2\n",
    "server.go": "package main\n\n// Serve runs until it fails.\nfunc (s *Server) Serve() error {\n"
    "\tif err := s.listen(); err != nil {\n\t\treturn err // fatal\n\t}\n\treturn s.loop()\n}\n",
    "Cart.java": "class Cart {\n  /** Adds one. */\n  void add(Item item) {\n"
    "    items.add(item); /* may grow */\n    total += item.price();\n  }\n}\n",
    "lib.rs": "#[derive(Debug)]\npub struct Pool;\n\nimpl Pool {\n    pub fn take(&self) -> u8 {\n"
    "        self.free.pop().unwrap_or(0)\n    }\n}\n",
    "文档/说明.md": "一\n二\n三\n",
}
UNREAD = {"src/unread.py", "web/app.py", "cli/app.py"}


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    root = tmp_path_factory.mktemp("citations")
    for path, text in FILES.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text)
    with Auwai.open(root, session="reader") as opened:
        opened.read(*FILES.keys() - UNREAD)
        yield opened


def last_claim(repo, answer):
    return repo.verify(answer).claims[-1]


def cited(claim):
    return " ".join(f"{each.path}:{each.start_line}-{each.end_line}" for each in claim.citations)


PLACES = {
    "It stops early (src/pay.py: 7).": "src/pay.py:7-7",
    "It stops early, in src/pay.py#l7.": "src/pay.py:7-7",
    "It is in `src/pay.py`. It stops early (line 7).": "src/pay.py:7-7",
    "It is in src/pay.py.\n\nIt stops early (`:7`).": "src/pay.py:7-7",
    "It is in src/pay.py. It stops early (:6-7).": "src/pay.py:6-7",
    "## src/pay.py\n\n- It stops early, L6-L7": "src/pay.py:6-7",
    "**`src/pay.py`:**\n\n1. **Lines 6-7**: it stops": "src/pay.py:6-7",
    "In src/pay.py:\n\n| Step | Lines |\n|---|---|\n| Stop | 6-7 |": "src/pay.py:6-7",
    "In src/pay.py:\n\n```py\n# lines 6-7\nif amount <= 0:\n```": "src/pay.py:6-7",
    "See pay.py, lines 3, 7 and 9-12.": "src/pay.py:3-3 src/pay.py:7-7 src/pay.py:9-12",
    "See lines 6-7 in pay.py and 2-3 in orders.py.": "src/pay.py:6-7 src/orders.py:2-3",
    "In pay.py it is set on line 10 to 3.": "src/pay.py:10-10",
    "In pay.py it tries on line 10, 3 times.": "src/pay.py:10-10",
    "See pay.py. It is on line `9` of that function.": "src/pay.py:9-9",
    "See pay.py, lines `6`-`7` and `9`.": "src/pay.py:6-7 src/pay.py:9-9",
    "See pay.py. It is on line 9 of `charge`.": "src/pay.py:9-9",
    "See pay.py. See orders.py. It saves (line 2).": "src/orders.py:2-2",
    "See pay.py. See orders.py. Then `cents` is set (line 9).": "src/pay.py:9-9",
    "See pay.py. It finds `orders.py` or `app.py` files (line 2).": "src/pay.py:2-2",
    "See pay.py. The `Pool::take` method (lines 5-7) pops.": "lib.rs:5-7",
    "The audit_trail function writes (line 2).": "src/unread.py:2-2",
    "It is `app.py` line 2.": "api/app.py:2-2",
    "`create_site` is at `app.py` line 1.": "web/app.py:1-1",
    "It runs `return Shell(prompt)` (app.py:2).": "cli/app.py:2-2",
    "It starts in web/app.py. It returns (app.py:2).": "web/app.py:2-2",
    "It sets `second`. It does so at once (conf.py:1).": "two/conf.py:1-1",
    "It dispatches (src/pay.py:18-21).": "src/pay.py:18-20",
    "It dispatches (src/pay.py:18-22).": "src/pay.py:18-20",
    "It stops (src/pay.py\uff1a7).": "src/pay.py:7-7",
    "It stops (src/pay.py:2~7).": "src/pay.py:2-7",
    "金额在src/pay.py:9中换算。": "src/pay.py:9-9",
    "请看文档/说明.md:2。": "文档/说明.md:2-2",
    "逻辑在src/pay.py中。第6-7行提前返回。": "src/pay.py:6-7",
    "src/pay.pyの9行目で計算します。": "src/pay.py:9-9",
    'It stops.:codex-file-citation{path="src/pay.py" line_range_start=6 line_range_end=7}': (
        "src/pay.py:6-7"
    ),
    "It stops :codex-file-citation[codex-file-citation]{line_range_start=6 line_range_end=7 "
    'path=src/pay.py git_url="https://example.com/a/b/blob/main/src/pay.py#L6-L7"}.': (
        "src/pay.py:6-7"
    ),
    'See :codex-file-citation{path="src/pay.py" purpose="source"}. It stops on line 7.': (
        "src/pay.py:7-7"
    ),
    "See pay.py. It sets `self.conf` and `self.md` (line 10).": "src/pay.py:10-10",
    "See pay.py. In Node.js it stops too (line 7).": "src/pay.py:7-7",
    "See pay.py. It loads `instance/cards.py` if it can (line 7).": "src/pay.py:7-7",
    "See pay.py. It listens on `:8`.": "",
    "See pay.py. It sends the status line 200 first.": "",
    "See pay.py. It fills the L1-L2 cache.": "",
}


@pytest.mark.parametrize(("answer", "lines"), PLACES.items())
def test_a_citation_is_given_the_lines_that_it_means(repo, answer, lines):
    assert cited(last_claim(repo, answer)) == lines


def block(lines, code):
    return f"It does this ({lines}):\n\n```\n{code}\n```"


HONEST = [
    "It never calls `bank.refund()` (pay.py:7).",
    "It no longer calls `bank.refund()` (pay.py:7).",
    "You could add `cents = round(cents)` at pay.py:9.",
    "I removed the call `check_limit(card)` from it (pay.py:6-9).",
    "Even with `DEBUG=True` it stops (pay.py:7).",
    "It skips `private/*` and `CON` (pay.py:7).",
    "It stores `(original_key, value)` (pay.py:19).",
    "It calls `on_refund()` (pay.py:20).",
    "It is called by `place()` and `Cart.add` (pay.py:4).",
    "With `timeout=5` it would give up sooner (pay.py:14).",
    "When `amount == 0`, it stops (pay.py:6-7).",
    "It sends `Content-Type` to `/cards/<id>` in `O(1)` (pay.py:11).",
    "It is behind `shop pay --now` (pay.py:4).",
    "`pay.charge(card, **kwargs)` (pay.py:4) takes the money.",
    "Call `charge(visa, amount=price)` to pay (pay.py:4).",
    "It gives an `Optional[Receipt]` (pay.py:4).",
    "`charge(card, amount)` (pay.py:4) takes the money.",
    'So `charge("visa", 5)` (pay.py:4-15) takes 500 cents.',
    "`charge` (pay.py:4) computes `amount * 100`.",
    "It calls `gateway.send(card.token, cents, timeout=30)` (pay.py:11).",
    "It uses `getattr(handler, 'on_' + kind)` (pay.py:20).",
    "It multiplies instead of calling `to_cents()` (pay.py:9).",
    "To fix pay.py:9, write:\n\n```\ncents = round(amount * 100)\n```",
    block("pay.py:4-9", "if amount <= 0:\n    return None  # nothing to pay\ncents = amount * 100"),
    block("pay.py:4-6", "def charge(card: Card, amount: int = 0) -> Receipt:\n  if amount <= 0:"),
    block("pay.py:6-15", "if amount <= 0:\n    # stop, or else\nreturn gateway.send(...)"),
    block(
        "server.go:4-9", "func (s *Server) Serve() error {\n\t// ... listen\n\treturn s.loop()\n}"
    ),
    block("server.go:5-7", "if err := s.listen(); err != nil { // start\n    return err\n}"),
    block("Cart.java:3-6", "void add(Item item) {\n  items.add(item);\n  total += item.price();"),
    block("lib.rs:1-7", "#[derive(Debug)]\npub struct Pool;\n/* ... */\nself.free.pop()"),
]


@pytest.mark.parametrize("answer", HONEST)
def test_a_mention_or_a_faithful_quote_passes(repo, answer):
    assert last_claim(repo, answer).status == "verified"


FAULTS = {
    "In `src/refunds.py` it is undone. It checks first (line 3).": "missing",
    "See pay.py. In `src/refunds.py`, `charge` is undone (line 4).": "missing",
    "在src/refunds.py:3中退款。": "missing",
    "See pay.py.\n\n## 2. `refunds.py`\n\nIt checks first (line 3).": "missing",
    "See pay.py. It ends (line 90).": "missing",
    "See pay.py. It ends (`:90`).": "missing",
    "It ends (pay.py:18-23).": "missing",
    "It ends (pay.py:21).": "missing",
    "It is set (conf.py:1).": "missing",
    "See pay.py. See unread.py. It logs (line 2).": "unread",
    "It calls `verify_card()` (pay.py:9).": "misquoted",
    "It calls `place()` (pay.py:9).": "misquoted",
    "See pay.py. When `verify_card(card)` passes, it goes on (line 9).": "misquoted",
    "The `verify_card` function is at pay.py:9.": "misquoted",
    "It runs `cents = amount * 10` (pay.py:9).": "misquoted",
    "It sets `card.retries = 5` (pay.py:10).": "misquoted",
    "It passes `timeout=60` (pay.py:14).": "misquoted",
    "The guard, `if amount < 0`, comes first (pay.py:6).": "misquoted",
    "See pay.py.\n\n- Line 9: `cents = amount / 100`": "misquoted",
    "For example, pay.py:9 says:\n\n```\ncents = amount / 100\n```": "misquoted",
    block("pay.py:6-7", "if amount >= 0:  # a free order\n    return None"): "misquoted",
    block("pay.py:6-7", "# It checks the card."): "misquoted",
    block("pay.py:6-10", "return None\ncard.retries = 3"): "misquoted",
    block("server.go:5-7", "if err := s.listen(); err == nil {\n\treturn err\n}"): "misquoted",
    block("lib.rs:1-2", "#[derive(Clone)]\npub struct Pool;"): "misquoted",
}


@pytest.mark.parametrize(("answer", "status"), FAULTS.items())
def test_a_fault_fails(repo, answer, status):
    assert last_claim(repo, answer).status == status


@pytest.mark.parametrize(
    ("doubtful", "warning"),
    [
        ("It broke on line 3 of the log.", "not checked: line 3"),
        ("The output had 300 lines, and line 200 said so.", "not checked: line 200"),
        ("It ends in /usr/lib/python3.11/json/decoder.py:355.", "not checked: line 355"),
        ("It may be at `:900` too.", "not checked: line 900"),
        ("See [it](https://example.com/a/b/blob/main/x.py#L4).", "not checked: line 4"),
        ("It calls `gateway.send(card.token)` (pay.py:11-15).", "taken as a mention"),
        ("It heeds `MAX_CENTS` too (pay.py:9).", "taken as a mention"),
    ],
)
def test_a_doubtful_phrase_gets_a_warning_and_fails_nothing(repo, doubtful, warning):
    verdict = repo.verify(f"It stops (pay.py:7). {doubtful}")
    (given,) = verdict.claims[-1].warnings
    assert verdict.ok
    assert given.startswith(warning)


def test_a_warning_is_shown_in_text_and_in_json(checkout):
    checkout.run("read", "src/auth.py")
    answer = "It hashes (src/auth.py:14). See line 3 of the log."
    assert "warning: not checked: line 3" in checkout.run("verify", "-", stdin=answer).stderr
    claims = checkout.json("verify", "-", stdin=answer)["claims"]
    assert [len(claim["warnings"]) for claim in claims] == [0, 1]


@pytest.mark.parametrize(
    "answer", ["It runs `;` (Cart.java:1).", "It runs `return None` (pay.py:9)."]
)
def test_a_remedy_does_not_point_to_lines_that_merely_have_the_same_few_marks(repo, answer):
    (remedy,) = last_claim(repo, answer).remedies
    assert "copy it exactly" in remedy.advice


def test_headings_labels_and_bare_replies_are_not_claims(repo):
    answer = "# Why\n\nNo. It stops (pay.py:7).\n\n**The long way**\n\nShort answer:\n\nNot quite."
    verdict = repo.verify(answer, strict=True)
    assert [claim.text for claim in verdict.claims] == ["It stops (pay.py:7)."]
    assert verdict.ok


@pytest.mark.parametrize(
    "form",
    [
        "It stops [note {}].",
        "It stops. [note {}]",
        "It stops. `[note {}]`",
        "It stops. [note `{}`]",
        "It stops.\n[note {}]",
        "It stops (src/pay.py:6-7, note {}).",
        "It stops. `(src/pay.py:6-7, note {})`",
        "It stops (`src/pay.py:6-7`, `note {}`).",
    ],
)
def test_a_reference_to_a_note_stays_with_its_sentence_and_is_no_chunk_or_quote(repo, form):
    sentence = form.format(repo.chunks("src/orders.py")[0].chunk_id[:8])
    first, second = repo.verify(f"{sentence} Then it ends.").claims
    assert (first.text, second.text) == (sentence.replace("\n", " "), "Then it ends.")
    assert cited(first) == ("src/pay.py:6-7" if "pay" in form else "")
    assert first.misquotes == first.warnings == []


@pytest.mark.parametrize(
    ("start", "piece"),
    [
        ("", "See app.py and pay.py. `charge` stops (line 7). "),
        ("It stops (pay.py:7) ", "`a_b(c)` "),
        ("It stops (pay.py:7)", "\n\n(pay.py:7)"),
        ("", "line 1 "),
        ("line 1", ", 1"),
        ("", "a_b."),
        ("", ". ("),
        ("", "文a"),
        ("", "<code>"),
        ("", "Nothing else calls `charge`. "),
        ("", "<pre><code "),
        ("", "a ```b\n"),
        ("a", "`"),
        ("", "note 1a2b3c, "),
        ("", ":codex-file-citation{"),
        ("It stops (pay.py:7):\n\n```\n", "/* '\"\n"),
        ("It stops (pay.py:7) `", 'a("/'),
    ],
)
def test_time_is_linear_in_the_size_of_an_answer(repo, start, piece):
    def seconds(size):
        before = time.process_time()
        repo.verify(start + piece * (size // len(piece)) + "`")
        return time.process_time() - before

    assert seconds(96_000) < 24 * seconds(12_000) + 0.2  # squared, it would be 64 times

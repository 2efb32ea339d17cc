import pytest

from tests.support.checkout import functions

JAVASCRIPT = """\
import { a } from "./a.js";
const fs = require("fs");

/**
 * Loads the settings.
 */
export async function load(path, retry = () => { hidden(); }) { hidden(); }

// Doubles a number.
const double = x => x * 2;
module.exports.save = function (data) { hidden(); };

class Cache extends Map {
  get(key /* hidden */) { hidden(); }
  clear = () => hidden();
}
"""

TYPESCRIPT = """\
export interface Item extends Priced { name: string }
export type Id = string;
enum Colour { Red }

/** A cart. */
@Injectable()
export abstract class Cart<T> implements Sized {
  /** Adds an item. */
  @Logged()
  add(
    item: Item,
  ): void { hidden(); }
  abstract size(): number;
}
export const View = (props: Props): JSX.Element => <p>{hidden()}</p>;
"""

PYTHON = '''\
import os, json as j
from . import sibling

LIMIT = hidden()


@cached
async def fetch(
    url: str,  # hidden
    key=lambda item: hidden(item),
) -> bytes:
    """
    Gets a page.

    hidden
    """
    hidden()


class Store(Base, metaclass=Meta):
    # Opens it.
    def open(self):
        local = hidden()
        "hidden"
'''

EXPECTED = {
    "a.js": {
        ("import", "imports ./a.js, fs", 1),
        ("variable", "fs", 2),
        ("function", "load(path, retry = () => …) — Loads the settings.", 7),
        ("function", "double(x) — Doubles a number.", 10),
        ("function", "module.exports.save(data)", 11),
        ("class", "Cache extends Map", 13),
        ("method", "Cache.get(key)", 14),
        ("method", "Cache.clear()", 15),
    },
    "a.tsx": {
        ("interface", "Item extends Priced", 1),
        ("type", "Id", 2),
        ("enum", "Colour", 3),
        ("class", "Cart implements Sized — A cart.", 7),
        ("method", "Cart.add(item: Item): void — Adds an item.", 10),
        ("method", "Cart.size(): number", 13),
        ("function", "View(props: Props): JSX.Element", 15),
    },
    "a.py": {
        ("import", "imports json, os, .", 1),
        ("variable", "LIMIT", 4),
        ("function", "fetch(url: str, key=lambda item: …) -> bytes — Gets a page.", 8),
        ("class", "Store(Base, metaclass=Meta)", 20),
        ("method", "Store.open(self) — Opens it.", 22),
    },
    "a.md": {("outline", "a.md: Title; Usage", 1)},
    "a.yaml": {("outline", "a.yaml: name; jobs", 1)},
    "a.csv": {("outline", "a.csv: text", 1)},
}
SOURCES = {
    "a.js": JAVASCRIPT,
    "a.tsx": TYPESCRIPT,
    "a.py": PYTHON,
    "a.md": "# Title\n\nhidden\n\n```sh\n# hidden\n```\n\nUsage\n-----\n",
    "a.yaml": "name: hidden\njobs:\n  hidden: 1\n",
    "a.csv": "hidden,1\n",
}


@pytest.mark.parametrize("path", SOURCES)
def test_facts_hold_names_signatures_and_first_doc_lines_and_no_body(new_checkout, path):
    checkout = new_checkout(files={path: SOURCES[path]})
    checkout.run("facts", "build")
    assert {(f["kind"], f["text"], f["start_line"]) for f in checkout.facts("")} == EXPECTED[path]


def test_every_chunk_gets_a_fact_and_a_second_build_has_nothing_to_do(checkout):
    checkout.write_all({"big.py": functions(1, 900), "notes.txt": "words\n" * 4000, "b.py": "\n"})
    assert checkout.json("facts", "build")["built_chunks"] == len(checkout.chunk_ids())
    assert {f["chunk_id"] for f in checkout.facts("", "--limit", 999)} == set(checkout.chunk_ids())
    assert checkout.json("facts", "build")["built_chunks"] == 0


def test_a_fact_keeps_its_key_through_edits_and_its_revision_counts_new_texts(checkout):
    def after(old, new):
        checkout.edit("src/auth.py", old, new)
        checkout.run("facts", "build")
        (fact,) = checkout.facts("login")
        return fact["fact_key"], fact["revision"], fact["start_line"]

    key, *first = after("", "")
    assert first == [1, 9]
    assert after("LOCKOUT = 5", "LOCKOUT = 5\n\n\n") == (key, 1, 12)
    assert after("Check a password.", "Check it.") == (key, 2, 12)
    older = checkout.facts("login", "--include-stale")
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
    ]
    assert len(checkout.facts("login", "--limit", 1)) == 1
    assert [f["text"] for f in checkout.facts("form", "--kind", "CLASS")] == ["LoginForm"]
    assert checkout.json("coverage")["read_chunks"] == 0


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

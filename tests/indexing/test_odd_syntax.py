"""Files that are broken, or larger or deeper than a grammar expects."""

import json

import pytest

from tests.support.checkout import AUTH, functions


def text_of(checkout, path):
    return "".join(c["text"] for c in checkout.json("read", path, "--max-bytes", 0)["chunks"])


def facts_of(checkout, query, *options):
    checkout.run("facts", "build")
    return [(fact["start_line"], fact["text"]) for fact in checkout.facts(query, *options)]


@pytest.mark.parametrize(
    "damage",
    [
        "def broken(:\n    return stray_word\n",
        "<<<<<<< HEAD\nlimit = 1\n=======\nlimit = stray_word\n>>>>>>> topic\n",
    ],
    ids=["syntax error", "conflict"],
)
def test_a_broken_file_keeps_its_lines_and_its_other_definitions(checkout, damage):
    text = f"{AUTH}\n\n{damage}\n\n{functions(30)}"
    checkout.write("src/auth.py", text)
    assert text_of(checkout, "src/auth.py") == text
    assert "stray_word" in checkout.json("search", "stray_word")["results"][0]["preview"]
    for name in ("logout", "step_29"):
        assert len(checkout.json("refs", name)["definitions"]) == 1


@pytest.mark.parametrize(
    ("path", "text"),
    [("deep.yaml", "- " * 254 + "a\n"), ("long.rb", "a=<<" + "E" * 1019 + "\nx\n")],
    ids=["yaml", "ruby"],
)
def test_a_file_that_crashes_its_grammar_is_cut_as_plain_text(checkout, path, text):
    checkout.write(path, text)
    result = checkout.run("index", "--json")
    assert (json.loads(result.stdout)["skipped"], result.stderr) == ([], "")
    assert text_of(checkout, path) == text
    assert facts_of(checkout, path) == [(1, f"{path}: text")]
    assert facts_of(checkout, "logout", "--kind", "function") == [(17, "logout(session)")]


@pytest.mark.parametrize("length", [32_767, 32_768, 40_000])
def test_yaml_keeps_its_keys_however_long_it_is(new_checkout, length):
    head = ["paths:", "", "  /orders:", "    hidden:"]
    tail = ['  "/carts": {}', "script: |", "  hidden: 1", "steps:", "  - hidden: 1", "    also: 2"]
    lines = [*head, *["      - 1"] * (length - len(head + tail)), *tail]
    checkout = new_checkout(files={"api.yaml": "\n".join(lines)}, git=False)
    assert sorted(facts_of(checkout, "", "--kind", "key")) == [
        (1, "paths: /orders, /carts"),
        (length - 4, "script"),
        (length - 2, "steps"),
    ]


WIDE = {
    "a.py": ("class Wide:\n", "    def m{}(self): f(1)\n", ""),
    "a.js": ("class Wide {\n", "  m{}() {{ f(1); }}\n", "}\n"),
    "a.ts": ("interface Wide {\n", "  m{}(): void;\n", "}\n"),
    "a.go": ("package a\ntype Wide interface {\n", "  m{}()\n", "}\n"),
    "a.rs": ("trait Wide {\n", "  fn m{}();\n", "}\n"),
    "a.java": ("class Wide {\n", '  @GetMapping("/a") void m{}() {{}}\n', "}\n"),
    "a.kt": ("class Wide {\n", "  fun m{}() {{}}\n", "}\n"),
    "a.cs": ("class Wide {\n", "  [Fact] void m{}() {{}}\n", "}\n"),
    "a.cpp": ("class Wide {\n", "  void m{}();\n", "};\n"),
    "a.rb": ("class Wide\n", "  def m{}; end\n", "end\n"),
    "a.php": ("<?php class Wide {\n", "  function m{}() {{}}\n", "}\n"),
}


def test_a_type_with_thousands_of_members_loses_none(new_checkout):
    files = {
        path: head + "".join(map(member.format, range(1500))) + tail
        for path, (head, member, tail) in WIDE.items()
    }
    mapped = new_checkout(files=files, git=False).json("map", "--tokens", 10**6)["files"]
    assert {file["path"]: len(file["symbols"]) for file in mapped} == dict.fromkeys(WIDE, 1501)


def test_a_chain_of_thousands_of_calls_does_not_cost_a_file_its_definitions(new_checkout):
    """Were its query quadratic, the file would run out of time and be cut as plain text."""
    text = "app\n" + ".get('/x', f)\n" * 8000 + "function after() {}\n"
    checkout = new_checkout(files={"a.js": text}, git=False)
    assert facts_of(checkout, "after") == [(8002, "after()")]

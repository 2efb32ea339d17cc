"""Each file in `samples/` has its facts beside it, one to a row: line, kind and text."""

from pathlib import Path

import pytest

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.facts"))


@pytest.mark.parametrize("expected", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_has_the_facts_that_are_listed_beside_it(new_checkout, expected):
    source = expected.with_suffix("")
    checkout = new_checkout(files={source.name: source.read_bytes()}, git=False)
    checkout.run("facts", "build")
    found = checkout.facts("", "--limit", 999)
    rows = ["{start_line}\t{kind}\t{text}".format(**fact) for fact in found]
    assert sorted(rows) == sorted(expected.read_text("utf-8").splitlines())


def test_no_sample_shows_what_it_marks_as_hidden():
    """Each has that word in its bodies, values and comments, and in what only resembles a fact."""
    for expected in SAMPLES:
        assert "hidden" in expected.with_suffix("").read_text("utf-8").lower()
        assert "hidden" not in expected.read_text("utf-8").lower()


def test_a_script_without_a_suffix_is_known_by_its_first_line(new_checkout):
    files = {
        "bin/deploy": "#!/usr/bin/env python3\ndef from_python(): pass\n",
        "bin/clean": "#!/bin/sh\nfrom_shell() { true; }\n",
        "bin/notes": "def from_nowhere(): pass\n",
    }
    checkout = new_checkout(files=files, git=False)
    checkout.run("facts", "build")
    assert {fact["text"] for fact in checkout.facts("from")} == {"from_python()", "from_shell"}


def test_a_file_as_windows_saves_it_has_the_same_facts(new_checkout):
    suffixes = (".vue", ".svelte", ".swift", ".scala", ".dart", ".lua", ".ex", ".tf", ".cpp")
    sources = [it.with_suffix("") for it in SAMPLES if it.with_suffix("").suffix in suffixes]
    files = {
        it.name.upper(): "\ufeff" + it.read_text("utf-8").replace("\n", "\r\n") for it in sources
    }
    found = new_checkout(files=files, git=False).facts("", "--limit", 999)
    assert sorted("{start_line}\t{kind}\t{text}".format(**fact) for fact in found) == sorted(
        row for it in sources for row in Path(f"{it}.facts").read_text("utf-8").splitlines()
    )


@pytest.mark.parametrize(
    ("name", "defining", "opening"),
    [
        ("a.vue", "<script>function save() {}</script>", '<script a="\n{{ {\n<a :b=\n'),
        ("a.svelte", "<script>function save() {}</script>", "{ <style \n"),
        ("a.h", "void save() {}", "#if A\n#else\n"),
    ],
)
def test_what_is_opened_many_times_and_never_closed_hides_nothing_above_it(
    new_checkout, name, defining, opening
):
    checkout = new_checkout(files={name: f"{defining}\n{opening * 3000}"}, git=False)
    assert [it["start_line"] for it in checkout.json("refs", "save")["definitions"]] == [1]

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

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

"""Wrong usage exits 2, says what is wrong, and changes nothing."""

import json
import shlex

import pytest


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--bogus", "No such option"),
        ("init --url ftp://example.com", "--url must be an address"),
        ("init --repo-id ''", "--repo-id must be"),
        ("findings add text --at ''", "the path is empty"),
        ("coverage --fail-under nan", "not a finite number"),
        ("coverage --whole", "goes with --fail-under"),
        ("fullread run --exec cat --timeout inf", "not a finite number"),
        ("fullread plan --cancel-older", "goes with --jobs"),
        ("serve --check --database oracle://db", "must start with"),
        ("admin export out --database oracle://db", "must start with"),
    ],
)
def test_wrong_usage_exits_2(checkout, line, message):
    error = json.loads(checkout.run(*shlex.split(line), "--json", status=2).stdout)["error"]
    assert error["code"] == "bad_input"
    assert message in error["message"]
    assert checkout.git("status", "--short", "--ignored") == ""

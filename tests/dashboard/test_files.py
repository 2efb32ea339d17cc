"""The dashboard's files, as the gateway serves them and as the wheel carries them."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
STATIC = ROOT / "libs/dashboard/auwai_dashboard/static"


def test_the_page_needs_no_token_and_may_load_only_the_gateways_own_files(api):
    status, body, headers = api.as_(None).send("GET", "/")
    assert (status, body) == (200, (STATIC / "index.html").read_text())
    policy = dict(part.split(" ", 1) for part in headers["Content-Security-Policy"].split("; "))
    assert set(policy.values()) == {"'none'", "'self'", "'script'"}
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"


def test_a_file_is_sent_again_only_if_it_differs(api):
    known = {"If-None-Match": api.send("GET", "/static/main.js").headers["ETag"]}
    assert api.send("GET", "/static/main.js", headers=known).status == 304
    assert api.send("GET", "/static/api.js", headers=known).status == 200


@pytest.mark.parametrize("name", ["none.js", "kit", "../__init__.py", "..%2F__init__.py", "%00"])
def test_nothing_else_is_served(api, name):
    assert api.send("GET", f"/static/{name}").problem == (404, "not_found")


def test_the_wheel_has_every_file(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory"]
    subprocess.run([*build, tmp_path], cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(*tmp_path.glob("*.whl")) as wheel:
        packed = {name for name in wheel.namelist() if name.startswith("auwai_dashboard/static/")}
    assert packed == {str(path.relative_to(STATIC.parents[1])) for path in STATIC.rglob("*.*")}

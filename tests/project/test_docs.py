"""The manual is checked against the code."""

import re
import subprocess
import sys
from importlib.metadata import metadata
from pathlib import Path

import click
import pytest
from packaging.specifiers import SpecifierSet

from auwai.cli import main
from auwai_protocol.routes import INGEST_ROUTES, JOB_ROUTES

ROOT = Path(__file__).parents[2]
PAGES = {page: page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def commands(group, prefix=""):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


COMMANDS = dict(commands(main))
STORE_OPTIONS = {"--database", "--queue", "--queue-url", "--queue-name", "--config"}


@pytest.mark.parametrize(("name", "command"), COMMANDS.items(), ids=list(COMMANDS))
def test_a_commands_options_are_in_the_manual(name, command):
    cells = " ".join(re.findall(r"(?m)^\| (`.*?`) \|", PAGES[ROOT / "docs/cli.md"]))
    (usage,) = re.findall(rf"`{name}(?: [^`]*)?`", cells)
    described = PAGES[ROOT / "docs/team.md"] if name == "serve" else usage
    options = {o for p in command.params for o in p.opts if o.startswith("--")}
    shared = {"--repo", "--session", "--json"} | (STORE_OPTIONS if "admin" in name else set())
    assert {o for o in options if o not in described} <= shared


def test_every_route_and_its_fields_are_in_the_manual():
    page = PAGES[ROOT / "docs/api.md"]
    for route in INGEST_ROUTES + JOB_ROUTES:
        assert re.search(rf"`{route.method} {re.escape(route.path)}[`?]", page)
        assert [name for name in route.request.model_fields if name not in page] == []


def test_links_and_named_tests_exist():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", text):
            linked = (page.parent / target if target else page).read_text(errors="replace")
            titles = [t.lower().replace(" ", "-") for t in re.findall(r"(?m)^#+ (.*)", linked)]
            assert not anchor or anchor in titles
        assert [p for p in re.findall(r"`(tests/\S+)`", text) if not (ROOT / p).exists()] == []


def test_the_readmes_commands_work(checkout):
    script = re.search(r"```sh\n(auwai .*?)```", PAGES[ROOT / "README.md"], re.DOTALL)[1]
    path = {"PATH": f"{Path(sys.executable).parent}:{checkout.environment['PATH']}"}
    options = {"cwd": checkout.root, "env": checkout.environment | path, "text": True}
    assert "verified   Login hashes" in subprocess.check_output(["sh", "-ec", script], **options)


def test_every_pinned_package_installs_on_any_python_3_11():
    pinned = re.findall(r"(?m)^(\S+)==", (ROOT / "constraints.txt").read_text())
    needs = {name: metadata(name).get("Requires-Python", "") for name in pinned}
    assert {name: need for name, need in needs.items() if "3.11.0" not in SpecifierSet(need)} == {}

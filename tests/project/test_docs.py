"""The manual and the list of public names are checked against the code."""

import re
import subprocess
import sys
from importlib.metadata import metadata
from pathlib import Path

import click
import pytest
from packaging.specifiers import SpecifierSet

from auwai.checkout.config import KNOWLEDGE_KEYS, NotesRule, PackRule, RetentionRule
from auwai.cli import main
from auwai.ledger.schema import MIGRATIONS
from auwai.mcp.tools import TOOLS
from auwai_adapters.database import schema
from auwai_gateway import openapi
from auwai_protocol import ids
from auwai_protocol.routes import OPEN_ROUTES, TOKEN_ROUTES
from auwai_runtime.settings import Settings
from tests.support.python_names import python_names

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
SHARED_OPTIONS = {"--repo", "--session", "--json"}
STORE_OPTIONS = {"--database", "--queue", "--queue-url", "--queue-name", "--config"}


@pytest.mark.parametrize(("name", "command"), COMMANDS.items(), ids=list(COMMANDS))
def test_a_commands_options_are_in_the_manual(name, command):
    cells = " ".join(re.findall(r"(?m)^\| (`.*?`) \|", PAGES[ROOT / "docs/cli.md"]))
    (usage,) = re.findall(rf"`{name}(?: [^`]*)?`", cells)
    described = PAGES[ROOT / "docs/team.md"] if name == "serve" else usage
    options = {o for p in command.params for o in p.opts if o.startswith("--")}
    shared = SHARED_OPTIONS | (STORE_OPTIONS if "admin" in name else set())
    assert {o for o in options if o not in described} <= shared


def test_every_route_and_its_fields_are_in_the_manual():
    page = PAGES[ROOT / "docs/api.md"]
    for route in TOKEN_ROUTES + OPEN_ROUTES:
        assert re.search(rf"`{route.method} {re.escape(route.path)}[`?]", page)
        assert [name for name in route.request.model_fields if name not in page] == []


def public_names():
    for name, command in {"auwai": main, **COMMANDS}.items():
        yield f"command {name}"
        arguments = [param for param in command.params if isinstance(param, click.Argument)]
        for param in command.params:
            spellings = param.opts + param.secondary_opts
            for word in [f"${arguments.index(param) + 1}"] if param in arguments else spellings:
                if command is main or word not in SHARED_OPTIONS:
                    yield f"command {name} {word}"
                yield from (
                    f"command {name} {word} {c}" for c in getattr(param.type, "choices", ())
                )
    for name, tool in TOOLS.items():
        for argument, shape in tool.model_json_schema()["properties"].items():
            yield f"tool {name} {argument}"
            yield from (f"tool {name} {argument} {choice}" for choice in shape.get("enum", ()))
    yield from (f"route {route.method} {route.path}" for route in TOKEN_ROUTES + OPEN_ROUTES)
    for name, shape in openapi.document()["components"]["schemas"].items():
        yield from (f"key {name} {key}" for key in shape.get("properties", ()))
    yield from (f"config knowledge.{key}" for key in KNOWLEDGE_KEYS)
    yield from (f"config notes.{key}" for key in NotesRule._fields)
    yield from (f"config retention.{key}" for key in RetentionRule._fields)
    yield from (f"config packs.NAME.{key}" for key in PackRule._fields)
    yield from (f"variable AUWAI_{name.upper()}" for name in Settings.model_fields)
    yield from python_names()
    for version, statements in enumerate(MIGRATIONS, start=1):
        yield f"ledger {version} {ids.digest(*' '.join(statements).split())}"
    yield from (f"schema {step.version} {step.checksum}" for step in schema.MIGRATIONS)


def test_no_public_name_goes_and_each_new_one_is_recorded():
    recorded = set((ROOT / "tests/project/public.txt").read_text().splitlines())
    present = set(public_names())
    assert sorted(recorded - present) == [], "users rely on these; see docs/compatibility.md"
    # A migration may change until it is released, and its hash is recorded then.
    new = {name for name in present - recorded if not name.startswith(("ledger ", "schema "))}
    assert sorted(new) == [], "add these to tests/project/public.txt"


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
    assert "1 of 1 claim verified" in subprocess.check_output(["sh", "-ec", script], **options)


def test_every_pinned_package_installs_on_any_python_3_11():
    pinned = re.findall(r"(?m)^(\S+)==", (ROOT / "constraints.txt").read_text())
    needs = {name: metadata(name).get("Requires-Python", "") for name in pinned}
    assert {name: need for name, need in needs.items() if "3.11.0" not in SpecifierSet(need)} == {}

import shutil
import subprocess
import sys

from auwai.ledger.schema import MIGRATIONS
from tests.support.checkout import Checkout, functions


def as_a_later_release(checkout, change, *arguments):
    """Run auwai with some of its constants changed."""
    program = f"{change}\nfrom auwai.cli import main\nmain()"
    options = {"cwd": checkout.root, "env": checkout.environment, "text": True}
    return subprocess.check_output([sys.executable, "-c", program, *arguments], **options)


def test_an_upgrade_keeps_all_and_the_older_release_then_refuses_the_ledger(checkout):
    checkout.run("findings", "add", "Kept", "--at", "src/auth.py:9")
    step = (
        "from auwai.ledger import schema; schema.MIGRATIONS += (('ALTER TABLE findings ADD x',),)"
    )
    assert "Kept" in as_a_later_release(checkout, step, "findings", "list")
    assert checkout.sql("SELECT text, x FROM findings") == [("Kept", None)]

    before = (checkout.root / ".auwai/auwai.sqlite").read_bytes()
    known = len(MIGRATIONS)
    assert f"schema version {known + 1}, newer than the {known}" in checkout.error("index")
    assert (checkout.root / ".auwai/auwai.sqlite").read_bytes() == before


def test_a_new_chunker_version_carries_knowledge_over_by_its_lines(new_checkout):
    checkout = new_checkout(files={"a.py": functions(20)})
    checkout.run("read", "a.py:15-160")
    checkout.run("findings", "add", "Odd", "--at", "a.py:92-94")
    checkout.run("facts", "add", "Noted", "--at", "a.py:92")
    before = checkout.chunk_ids()
    recut = (
        "from auwai.indexing import versions\nfrom auwai.parsing import chunker\n"
        "versions.CHUNKER_VERSION, chunker._TOP_LEVEL_ODDS = 99, 1"
    )
    assert "Read:\n  a.py: 15-160\n" in as_a_later_release(checkout, recut, "recap")
    assert checkout.sql("SELECT COUNT(*) FROM chunks WHERE current") == [(20,)] != [(len(before),)]
    assert "fresh    a.py:92-94" in as_a_later_release(checkout, recut, "findings", "list")
    assert "a.py:92  note  Noted" in as_a_later_release(checkout, recut, "facts", "search", "noted")


def test_a_ledger_from_another_checkout_is_refused_until_adopted(checkout, tmp_path):
    checkout.run("findings", "add", "Kept")
    moved = Checkout(shutil.move(checkout.root, tmp_path / "moved"), checkout.environment)
    assert "auwai init --adopt" in moved.error("findings", "list")
    assert "belongs to another checkout" in moved.error("init")
    moved.run("init", "--adopt")
    assert [finding["text"] for finding in moved.findings()] == ["Kept"]


def test_a_file_that_is_no_ledger_is_refused_and_left_alone(checkout):
    checkout.write(".auwai/auwai.sqlite", "not a database " * 100)
    assert "not a database" in checkout.error("index")
    assert (checkout.root / ".auwai/auwai.sqlite").read_text() == "not a database " * 100

    checkout.write(".auwai/auwai.sqlite", "")
    checkout.sql("CREATE TABLE recipes (name)")
    assert "not an Auwai ledger" in checkout.error("index")
    assert checkout.sql("SELECT name FROM sqlite_master") == [("recipes",)]


def test_local_commands_open_no_socket_and_import_no_service_library(checkout):
    watch = (
        "import os, sys\n"
        "def watch(event, details):\n"
        "    imported = details[0] if event == 'import' else ''\n"
        "    if event.startswith('socket.') or imported in ('pydantic', 'aiohttp'):\n"
        "        print(event, imported, file=sys.stderr, flush=True); os._exit(9)\n"
        "sys.addaudithook(watch)"
    )
    checkout.write("answer.md", "It hashes (src/auth.py:14).")
    commands = (
        "init; index; chunks; facts build; facts search login; begin Title; read src/auth.py;"
        " findings add Note; findings list; verify answer.md; claims list; recap; coverage;"
        " sync --status; fullread plan --jobs; fullread claim --worker w; fullread status"
    )
    for command in commands.split(";"):
        assert as_a_later_release(checkout, watch, *command.split())

"""Files as people really save and name them, through `auwai index`."""

import os
import signal
import subprocess
import sys
import unicodedata

import pytest

from tests.support.checkout import AUTH, SAMPLE, functions
from tests.support.secrets import PRIVATE_KEY

either_kind_of_folder = pytest.mark.parametrize("git", [True, False], ids=["git", "no git"])


def skipped(checkout):
    return {each["path"]: each["reason"] for each in checkout.json("index")["skipped"]}


def paths(checkout):
    return {chunk["path"] for chunk in checkout.json("chunks")["chunks"]}


def test_a_known_tree_has_its_pinned_ids(new_checkout):
    """If this fails because the chunker cuts differently, raise its version."""
    prose = "".join(f"# Part {n}\n\n" + f"Words about {n}.\n" * 90 for n in range(9))
    checkout = new_checkout(files=SAMPLE | {"big.py": functions(40, 30), "guide.md": prose})
    plan = checkout.json("fullread", "plan", "--context-window", 9000, env={"AUWAI_REPO_ID": "r"})
    assert (plan["chunker_version"], plan["snapshot"], plan["plan_id"]) == (
        2,
        "62232c3bd51fda365d96759e96be0b4b",
        "9e3510fbdd9c6f8d9ba598fdbd318010",
    )


def test_encodings_and_line_ends_do_not_change_the_text_or_the_ids(checkout):
    text = AUTH + "# Café ☕\n"
    checkout.write("src/auth.py", text)
    snapshot = checkout.json("index")["snapshot"]
    crlf = text.replace("\n", "\r\n")
    saved = [text.encode("utf-8-sig"), text.encode("utf-16"), crlf.encode(), crlf.encode("utf-16")]
    for data in [*saved, b"\xfe\xff" + text.encode("utf-16-be"), text.rstrip().encode()]:
        checkout.write("src/auth.py", data)
        assert checkout.json("index")["snapshot"] == snapshot
    assert "".join(c["text"] for c in checkout.json("read", "src/auth.py")["chunks"]) == text


def test_a_windows_1252_file_reads_back_ungarbled(checkout):
    checkout.write("old.py", "# déjà vu, 5 €\n".encode("cp1252"))
    assert "1\t# déjà vu, 5 €" in checkout.run("read", "old.py").stdout


def test_only_line_feeds_end_lines(checkout):
    checkout.write("odd.txt", "a\fb\u2028c\rd\x85e\nsecond\n")
    assert checkout.json("read", "odd.txt:2")["chunks"][0]["text"] == "second\n"


@either_kind_of_folder
def test_what_is_left_out_is_listed_with_its_reason(new_checkout, tmp_path, git):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/private.py").write_text("x = 1\n")
    files = {
        "x.ico": b"\0\0\1\0",
        ".env": "A=1\n",
        "web/.env.production": "A=1\n",
        "prod.env": "A=1\n",
        ".env.example": "A=\n",
        "deploy.pem": PRIVATE_KEY,
        "bundle.js": "var a=1;" * 250_000,
        "dump.sql": "select 1;\n" * 900_000,
        "empty.py": "",
    }
    checkout = new_checkout(files=files, git=git)
    (checkout.root / "file-link").symlink_to(tmp_path / "outside/private.py")
    (checkout.root / "folder-link").symlink_to(tmp_path / "outside")
    (checkout.root / "loop").symlink_to("loop")
    (checkout.root / os.fsdecode(b"bad\xff.py")).write_text("x = 1\n")

    first = checkout.run("index")
    assert first.stderr == ""
    assert skipped(checkout) == {
        "x.ico": "binary",
        **dict.fromkeys([".env", "prod.env", "web/.env.production", "deploy.pem"], "secret"),
        "bundle.js": "minified",
        "dump.sql": "too_large",
        **dict.fromkeys(["file-link", "folder-link", "loop"], "symlink"),
        "bad\\xff.py": "bad_name",
    }
    again = checkout.json("index")
    assert again["snapshot"] in first.stdout
    assert (again["files"], again["changed_files"]) == (2, 0)
    assert paths(checkout) == {".env.example"}
    assert "skipped as secret" in checkout.error("read", ".env")


def test_a_tracked_folder_that_became_a_link_is_not_followed(checkout, tmp_path):
    (checkout.root / "src").rename(tmp_path / "elsewhere")
    (checkout.root / "src").symlink_to(tmp_path / "elsewhere")
    assert skipped(checkout)["src/auth.py"] == "symlink"


@either_kind_of_folder
def test_ignore_rules_apply_as_in_git(new_checkout, git):
    files = {
        ".gitignore": "\ufeff*.log\r\n!keep.log\r\n[\r\n",
        "web/.gitignore": ".output\n",
        **dict.fromkeys(["web/.output/a.js", ".output/a.js", "web/a.log", "web/keep.log"], "x\n"),
    }
    kept = {".gitignore", "web/.gitignore", ".output/a.js", "web/keep.log"}
    assert paths(new_checkout(files=files, git=git)) == kept


def test_odd_names_are_indexed_and_readable(new_checkout):
    names = ["脚本/é.py", "with space.py", "-dash.py", "a:3", "it's.py"]
    checkout = new_checkout(files=dict.fromkeys(names, "x = 1\n"))
    assert [c["path"] for c in checkout.json("read", "--", *names)["chunks"]] == names


def test_composed_and_decomposed_accents_give_one_id(new_checkout):
    spellings = [unicodedata.normalize(form, "é.py") for form in ("NFC", "NFD")]
    one, other = (new_checkout(str(n), {name: "x = 1\n"}) for n, name in enumerate(spellings))
    assert one.chunk_ids(spellings[1]) == other.chunk_ids(spellings[0]) != []


@either_kind_of_folder
def test_an_empty_folder_works(new_checkout, git):
    checkout = new_checkout(files={}, git=git)
    assert checkout.json("index")["chunks"] == 0
    assert checkout.json("fullread", "plan")["segments"] == []
    assert checkout.json("coverage")["total_chunks"] == 0


def test_the_snapshot_depends_on_the_tree_alone(new_checkout):
    committed, loose = new_checkout("one"), new_checkout("elsewhere/two", git=False)
    assert committed.json("index")["snapshot"] == loose.json("index")["snapshot"]
    assert committed.git("status", "--porcelain") == ""


def test_only_changed_files_count_and_a_dry_run_keeps_nothing(checkout):
    before = checkout.json("index")
    checkout.edit("src/auth.py", "LOCKOUT = 5", "LOCKOUT = 6")
    (checkout.root / "README.md").unlink()
    (checkout.root / "src/store.py").touch()
    rehearsal = checkout.json("index", "--dry-run")
    assert checkout.json("index") == rehearsal
    assert (rehearsal["changed_files"], rehearsal["files"]) == (2, before["files"] - 1)


KILLED_WITH_ALL_FILES_STORED = """
import signal
from auwai import Auwai
from auwai.api.frontend import Frontend

Frontend.indexing = lambda _, done, total: done == total and signal.raise_signal(signal.SIGKILL)
Auwai.open().index()
"""


def test_an_indexer_killed_midway_leaves_the_previous_snapshot(checkout):
    before = checkout.json("index")
    checkout.write_all({f"new/m{n}.py": functions(60, 20, f"f{n}") for n in range(150)})
    command = [sys.executable, "-c", KILLED_WITH_ALL_FILES_STORED]
    process = subprocess.run(command, cwd=checkout.root, env=checkout.environment, check=False)
    assert process.returncode == -signal.SIGKILL
    assert checkout.sql("SELECT value FROM meta WHERE key = 'snapshot'") == [(before["snapshot"],)]
    assert checkout.sql("SELECT COUNT(*) FROM chunks") == [(before["chunks"],)]
    assert checkout.json("index")["changed_files"] == 150


ODD_TEXTS = {
    "one Latin-1 byte": ("# café ☕\n".encode() + b"# \xe9\n", "read as windows-1252"),
    "Shift-JIS": ("# 税を計算する\n".encode("shift_jis"), "not UTF-8"),
    "a byte order mark and a stray byte": (b"\xef\xbb\xbf# \xe9\n", "not UTF-8"),
    "CR alone": (b"a = 1\rb = 2\r", "carriage returns"),
}


@pytest.mark.parametrize(("data", "cause"), ODD_TEXTS.values(), ids=list(ODD_TEXTS))
def test_text_that_may_be_garbled_gets_a_notice_until_it_is_mended(checkout, data, cause):
    checkout.write("odd.py", data)
    for command in (["index"], ["index"], ["read", "odd.py"]):
        (notice,) = checkout.run(*command).stderr.splitlines()
        assert notice.startswith("odd.py: ")
        assert cause in notice
        assert [each["path"] for each in checkout.json(*command)["notices"]] == ["odd.py"]
    assert checkout.run("read", "README.md").stderr == ""
    checkout.write("odd.py", "# café\r\n".encode("utf-16"))
    assert checkout.run("index").stderr == checkout.run("read", "odd.py").stderr == ""


def test_a_long_file_whose_lines_end_in_cr_is_skipped_with_that_cause(checkout):
    checkout.write("mac.py", b"a = 1\r" * 5000)
    assert "carriage returns" in checkout.run("index").stderr
    assert "carriage returns" in checkout.error("read", "mac.py")


def test_an_answer_that_is_not_utf_8_gets_a_notice(checkout):
    checkout.write("answer.md", "Voilà (README.md:1).".encode("cp1252"))
    assert "read as windows-1252" in checkout.run("verify", "answer.md", status=1).stderr

"""`coverage --diff`: the gate for a pull request."""

import json

import pytest

from tests.support.checkout import Checkout, functions

STEPS = functions(40)
GATE = "coverage", "--diff", "main", "--fail-under", 1


@pytest.fixture
def branch(new_checkout):
    checkout = new_checkout(files={"src/a.py": STEPS, "src/b.py": functions(9, prefix="b")})
    checkout.git("switch", "-qc", "work")
    return checkout


def changed(checkout, *options):
    unread = checkout.json("coverage", "--diff", "main", "--unread", *options)["unread"]
    return [(chunk["path"], chunk["start_line"], chunk["end_line"]) for chunk in unread]


def chunk_at(checkout, path, line):
    chunks = checkout.json("chunks", path)["chunks"]
    return next((path, c["start_line"], c["end_line"]) for c in chunks if c["end_line"] >= line)


def test_the_gate_covers_what_the_branch_changed_and_opens_once_that_is_read(branch):
    branch.edit("src/a.py", "value * 20 + 1", "value * 20 - 1")
    branch.commit()
    branch.git("switch", "-q", "main")
    branch.edit("src/a.py", "value * 39 + 1", "value * 39 - 1")
    branch.commit()
    branch.git("switch", "-q", "work")
    branch.edit("src/b.py", "+ 1", "+ 9")
    branch.write('nëw "one".txt', "++ new/0\n@@ -1 +1,400 @@\n")

    expected = [
        ('nëw "one".txt', 1, 2),
        chunk_at(branch, "src/a.py", 203),
        chunk_at(branch, "src/b.py", 3),
    ]
    assert changed(branch) == expected
    assert "under 1" in branch.run(*GATE, status=1).stderr
    branch.run("read", *(f"{path}:{first}" for path, first, _ in expected))
    coverage = branch.json(*GATE)  # though no fact was ever built
    assert (coverage["total_chunks"], coverage["merge_base"]) == (
        3,
        branch.git("rev-parse", "HEAD~"),
    )
    branch.run(*GATE, "--whole", status=1)
    branch.run("read", *(f"{path}:{first}-{last}" for path, first, last in expected))
    branch.run(*GATE, "--whole")


def test_an_empty_diff_a_deleted_file_and_a_pure_rename_pass(branch):
    assert branch.json(*GATE)["semantic_coverage"] == 1
    (branch.root / "src").rename(branch.root / "lib")
    (branch.root / "lib/b.py").unlink()
    assert branch.json(*GATE)["total_chunks"] == 0
    branch.commit()
    assert branch.json(*GATE)["total_chunks"] == 0


def test_a_renamed_file_needs_only_its_edits_read_and_a_copy_needs_everything(branch):
    for setting in ("diff.renames=false", "diff.noprefix=true", "color.ui=always"):
        branch.git("config", "--global", *setting.split("="))
    (branch.root / "src/a.py").rename(branch.root / "moved.py")
    branch.edit("moved.py", "value * 20 + 1", "value * 20 - 1")
    assert changed(branch) == [chunk_at(branch, "moved.py", 203)]
    branch.write("twin.py", (branch.root / "src/b.py").read_text())
    assert len(changed(branch)) == 1 + len(branch.chunk_ids("twin.py"))


@pytest.mark.parametrize("line", [1, 203])
def test_a_deleted_line_counts_against_the_code_around_it(branch, line):
    lines = STEPS.splitlines(keepends=True)
    branch.write("src/a.py", "".join(lines[: line - 1] + lines[line:]))
    assert changed(branch) == [chunk_at(branch, "src/a.py", line)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_new_encoding_or_line_end_is_no_change_and_hides_none(branch, encoding):
    branch.write("src/a.py", STEPS.replace("\n", "\r\n").encode(encoding))
    assert changed(branch) == []
    branch.commit()
    branch.git("branch", "-f", "main")
    edited = STEPS.replace("value * 20 + 1", "value * 20 - 1")
    branch.write("src/a.py", edited.replace("\n", "\r\n").encode(encoding))
    assert changed(branch) == [chunk_at(branch, "src/a.py", 203)]


def test_a_notebook_changes_with_its_cells_and_not_with_its_outputs(new_checkout):
    def notebook(code, output):
        cell = {"cell_type": "code", "outputs": [{"text": [output] * 500}], "source": code}
        return json.dumps({"cells": [cell]}, indent=1)

    checkout = new_checkout(files={"n.ipynb": notebook(STEPS, "old")})
    checkout.write("n.ipynb", notebook(STEPS, "new"))
    assert changed(checkout) == []
    checkout.write("n.ipynb", notebook(STEPS.replace("value * 20 + 1", "0"), "new"))
    assert changed(checkout) == [chunk_at(checkout, "n.ipynb", 206)]


def test_a_root_below_the_top_of_the_repository_sees_only_its_own_changes(branch):
    branch.edit("src/b.py", "+ 1", "+ 9")
    branch.write("outside.txt", "new\n")
    assert [path for path, *_ in changed(branch, "--repo", "src")] == ["b.py"]


@pytest.mark.parametrize("ref", ["absent", "", "--all", "-h", "main..work", "^main", "main:src"])
def test_a_bad_ref_gets_one_message(branch, ref):
    assert "git knows no commit called" in branch.error("coverage", "--diff", ref)


def test_a_checkout_without_the_merge_base_is_told_why(branch, new_checkout, tmp_path):
    branch.commit()
    branch.git("clone", "-q", "--depth=1", "--no-single-branch", branch.root.as_uri(), "../clone")
    clone = Checkout(tmp_path / "clone", branch.environment)
    assert "git fetch --unshallow" in clone.error("coverage", "--diff", "origin/main")
    clone.git("fetch", "-q", "--unshallow")
    clone.run("coverage", "--diff", "origin/main", "--fail-under", 1)

    branch.git("checkout", "-q", "--orphan", "apart")
    branch.git("commit", "-qm", "another history")
    assert "no commit in common" in branch.error(*GATE)
    assert "not a git checkout" in new_checkout("plain", git=False).error(*GATE)

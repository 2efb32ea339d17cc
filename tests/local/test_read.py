import json
import os

import pytest

from tests.support.checkout import AUTH, functions


def counts(checkout):
    coverage = checkout.json("coverage")
    return coverage["read_chunks"], coverage["complete_chunks"]


def test_a_range_is_printed_with_line_numbers_and_is_complete_once_all_lines_came(new_checkout):
    checkout = new_checkout(files={"a.txt": "one\ntwo\nthree\n"})
    assert checkout.run("read", "a.txt:2-9").stdout.splitlines()[1:] == ["2\ttwo", "3\tthree"]
    assert counts(checkout) == (1, 0)
    assert not checkout.json("read", "a.txt:1", "--session", "other")["chunks"][0]["complete"]
    assert checkout.json("read", "a.txt:1")["chunks"][0]["complete"]
    assert counts(checkout) == (1, 1)


def test_a_chunk_is_read_by_a_unique_prefix_of_its_id(checkout):
    (chunk_id,) = checkout.chunk_ids("README.md")
    (chunk,) = checkout.json("read", chunk_id[:8].upper())["chunks"]
    assert (chunk["chunk_id"], chunk["path"], chunk["complete"]) == (chunk_id, "README.md", True)
    checkout.edit("README.md", "Shop", "Store")
    assert "has changed or gone" in checkout.error("read", chunk_id)


def test_every_spelling_of_a_path_means_the_same_file(checkout, tmp_path):
    (tmp_path / "link").symlink_to(checkout.root)
    spellings = [
        (".", "src\\auth.py:3"),
        (".", "./src/auth.py:3"),
        (".", f"{checkout.root}/src/auth.py:3"),
        (".", f"{tmp_path}/link/src/auth.py:3"),
        ("src", "auth.py:3"),
        ("web", "../src/auth.py:3"),
        ("web", "src/auth.py:3"),
    ]
    for cwd, target in spellings:
        assert (
            checkout.json("findings", "add", "x", "--at", target, cwd=cwd)["finding"]["path"]
            == "src/auth.py"
        )
    assert checkout.json("read", "src/auth.py:3", "--repo", checkout.root, cwd="..")["chunks"]


@pytest.mark.parametrize(
    ("target", "status", "message"),
    [
        ("deadbeef", 1, "no chunk or file is called deadbeef"),
        ("nope.py", 1, "no such file"),
        ("src", 1, "is a folder"),
        ("../home", 1, "outside the checkout"),
        ("src/auth.py:99", 1, "has 27 lines"),
        ("src/auth.py:9-3", 2, "runs forward"),
        ("src/auth.py:0", 2, "count from 1"),
    ],
)
def test_a_bad_target_gives_one_message_and_nothing_counts(checkout, target, status, message):
    assert message in checkout.error("read", "README.md", target, status=status)
    assert counts(checkout) == (0, 0)


def test_with_json_a_failure_is_one_object_too(checkout):
    assert checkout.json("read", "nope.py", status=1)["error"]["code"] == "not_found"


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_following_next_delivers_every_line_once_within_the_budget(new_checkout, form):
    files = {"sub/-it's é.py": functions(12), "b.py": AUTH}
    checkout = new_checkout(files=files)
    flags = ["--max-bytes", 1500, "--session", "s 1", *form]
    output, delivered = checkout.run("read", "./-it's é.py", "b.py", *flags, cwd="sub").stdout, ""
    while True:
        assert len(output.encode()) <= 1500
        if form:
            page = json.loads(output)
            delivered += "".join(chunk["text"] for chunk in page["chunks"])
            command = page["next"]
        else:
            rows = output.splitlines(keepends=True)
            delivered += "".join(row.split("\t", 1)[1] for row in rows if row[0] != "=")
            command = output.partition("== next: ")[2]
        if not command:
            break
        output = checkout.follow(command, cwd="sub").stdout
    assert delivered == "".join(files.values())
    assert counts(checkout)[1] == len(checkout.chunk_ids())


def test_only_the_page_that_was_printed_counts(new_checkout):
    checkout = new_checkout(files={"a.py": functions(200)})
    page = checkout.json("read", "a.py")
    assert page["next"]
    (read,) = checkout.json("recap")["reads"]
    assert read["end_line"] == page["chunks"][-1]["end_line"]
    assert checkout.json("read", "a.py", "--max-bytes", 0)["next"] is None
    assert checkout.json("read", "a.py", "--max-bytes", 1)["chunks"][0]["end_line"] == 1


def test_a_closed_pipe_earns_no_credit(checkout):
    reader, writer = os.pipe()
    os.close(reader)
    with checkout.start("read", "src/auth.py", stdout=writer) as process:
        os.close(writer)
        assert process.communicate()[1] == b""
    assert (process.returncode, counts(checkout)) == (1, (0, 0))


def test_a_reader_that_leaves_early_earns_no_credit(new_checkout):
    checkout = new_checkout(files={"a.py": functions(900)})
    with checkout.start("read", "a.py", "--max-bytes", 0) as process:
        assert process.stdout.readline().startswith(b"== a.py:1")
        process.stdout.close()
        process.wait()
    assert counts(checkout) == (0, 0)


def test_a_read_serves_the_file_as_it_is_now(checkout):
    checkout.run("read", "src/auth.py")
    checkout.edit("src/auth.py", "LOCKOUT = 5", "LOCKOUT = 7")
    assert "LOCKOUT = 7" in checkout.run("read", "src/auth.py:6").stdout


def test_control_codes_in_a_file_do_not_reach_the_terminal(new_checkout):
    text = "a\x1b[2Jb\x9b\u202ec\n"
    checkout = new_checkout(files={"a.txt": text})
    assert checkout.run("read", "a.txt").stdout.endswith("1\ta\\u001b[2Jb\\u009b\\u202ec\n")
    output = checkout.run("read", "a.txt", "--json").stdout
    assert output.isascii()
    assert json.loads(output)["chunks"][0]["text"] == text


def test_twenty_processes_record_fifty_reads_each(new_checkout):
    files = {f"f{n}.txt": f"{n}\n" for n in range(50)}
    checkout = new_checkout(files=files)
    readers = [checkout.start("read", *files, "--session", n) for n in range(20)]
    assert [(each.communicate()[1], each.returncode) for each in readers] == [(b"", 0)] * 20
    assert checkout.sql("SELECT COUNT(*), SUM(complete) FROM reads") == [(1000, 1000)]

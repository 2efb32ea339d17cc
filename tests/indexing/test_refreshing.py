"""`read` refreshes no more than it must, and a long run shows how far it is."""

import os

import pytest

from tests.support.waiting import eventually


@pytest.fixture
def settled(checkout):
    """A checkout whose files are old enough for the index to go by their sizes and times."""

    def has_every_stamp():
        checkout.run("index")
        return not checkout.sql("SELECT 1 FROM files WHERE stamp = ''")

    eventually(has_every_stamp)
    return checkout


def text_of(checkout, target, **options):
    return "".join(chunk["text"] for chunk in checkout.json("read", target, **options)["chunks"])


def test_an_unchanged_file_is_read_without_indexing_the_others(settled):
    settled.write("src/store.py", "users = []\n")
    (settled.root / "README.md").unlink()
    assert text_of(settled, "src/auth.py:6") == "LOCKOUT = 5\n"
    assert settled.json("index")["changed_files"] == 2
    assert settled.json("coverage")["read_chunks"] == 1


def test_an_edit_that_keeps_a_files_size_and_time_is_still_seen(settled):
    file = settled.root / "src/auth.py"
    before, (chunk_id, *_) = file.stat(), settled.chunk_ids("src/auth.py")
    settled.edit("src/auth.py", "LOCKOUT = 5", "LOCKOUT = 6")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "has changed or gone" in settled.error("read", chunk_id)
    assert text_of(settled, "src/auth.py:6") == "LOCKOUT = 6\n"


def test_a_file_that_is_gone_new_or_now_a_link_is_not_read_from_the_index(settled):
    (settled.root / "src/store.py").unlink()
    assert "no such file" in settled.error("read", "src/store.py")
    settled.write("src/README.md", "Nearer.\n")
    assert text_of(settled, "README.md", cwd="src") == "Nearer.\n"
    (settled.root / "web").rename(settled.root.parent / "web")
    (settled.root / "web").symlink_to(settled.root.parent / "web")
    assert "skipped as symlink" in settled.error("read", "web/cart.ts")

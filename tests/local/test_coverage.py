from tests.support.checkout import SAMPLE, functions


def covered(checkout):
    coverage = checkout.json("coverage")
    return coverage["covered_chunks"], coverage["total_chunks"]


def test_a_chunk_is_covered_by_a_read_whichever_command_ran_last(checkout):
    total = len(checkout.chunk_ids())
    assert covered(checkout) == (0, total)
    checkout.run("read", *SAMPLE)
    assert checkout.json("coverage", "--fail-under", 1)["semantic_coverage"] == 1
    checkout.run("facts", "build")
    checkout.edit("src/auth.py", "LOCKOUT = 5", "LOCKOUT = 6")
    checkout.run("coverage", "--fail-under", 1, status=1)
    checkout.run("read", "src/auth.py")
    assert checkout.json("coverage", "--fail-under", 1)["semantic_coverage"] == 1


def test_an_edit_loses_one_chunk_and_undoing_it_wins_it_back(new_checkout):
    checkout = new_checkout(files={"a.py": functions(20)})
    checkout.run("facts", "build")
    checkout.run("read", "a.py")
    before = checkout.chunk_ids()
    checkout.edit("a.py", "value * 7 + 1", "value * 7 - 1")
    (unread,) = checkout.json("coverage", "--unread")["unread"]
    assert unread["chunk_id"] not in before
    assert covered(checkout) == (len(before) - 1, len(before))
    checkout.git("checkout", "a.py")
    assert covered(checkout) == (len(before), len(before))


def test_a_move_keeps_its_credit_and_a_copy_earns_none(new_checkout):
    checkout = new_checkout(files={"a.txt": "text\n"})
    checkout.run("facts", "build")
    checkout.run("read", "a.txt")
    checkout.write("copy.txt", "text\n")
    assert covered(checkout) == (1, 2)
    checkout.git("mv", "a.txt", "moved.txt")
    assert covered(checkout) == (1, 2)
    (checkout.root / "copy.txt").unlink()
    assert covered(checkout) == (1, 1)

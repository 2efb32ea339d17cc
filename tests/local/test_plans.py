from hypothesis import given, settings
from hypothesis import strategies as st

from auwai.checkout.spans import Chunk
from auwai.fullread.segments import cut_segments
from tests.support.checkout import SAMPLE, functions
from tests.support.plans import paths_by_segment, planned_paths

paths = st.builds(
    "{}{}.py".format, st.sampled_from(["", "a/", "a/b/", "a-b/", "c/"]), st.integers(0, 5)
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    st.dictionaries(paths, st.lists(st.integers(1, 1500), min_size=1, max_size=5)),
    st.integers(1500, 9000),
    st.dictionaries(paths, st.dictionaries(paths, st.integers(1, 200))),
)
def test_segments_hold_each_chunk_once_fit_and_split_no_file_that_fits(files, budget, ties):
    chunks = [
        Chunk(f"{path}:{line}", "", path, line, line, None, tokens)
        for path, sizes in files.items()
        for line, tokens in enumerate(sizes, start=1)
    ]
    segments = cut_segments(chunks, budget, ties)
    assert segments == cut_segments(chunks[::-1], budget, ties)
    assert sorted(chunk for segment in segments for chunk in segment) == sorted(chunks)
    assert all(0 < sum(chunk.tokens for chunk in segment) <= budget for segment in segments)
    for path, sizes in files.items():
        holders = [segment for segment in segments if any(c.path == path for c in segment)]
        assert len(holders) == 1 or sum(sizes) > budget


def test_files_that_use_each_other_share_a_segment_across_folders(new_checkout):
    def module(name, uses=""):
        head = f"from {uses} import {uses.rpartition('.')[2]}_0\n" if uses else ""
        return head + functions(6, prefix=name)

    files = {
        "api/orders.py": module("orders", uses="storage.ledger"),
        "jobs/mailer.py": module("mailer", uses="text.letter"),
        "storage/ledger.py": module("ledger"),
        "text/letter.py": module("letter"),
    }
    room_for_two = "--context-window", 2 * len(files["api/orders.py"]) * 5 // 6
    checkout = new_checkout(files=files)
    assert paths_by_segment(checkout, *room_for_two) == [
        {"api/orders.py", "storage/ledger.py"},
        {"jobs/mailer.py", "text/letter.py"},
    ]
    checkout.write_all({"api/orders.py": module("orders"), "jobs/mailer.py": module("mailer")})
    assert paths_by_segment(checkout, *room_for_two)[0] == {"api/orders.py", "jobs/mailer.py"}


def test_two_checkouts_get_one_plan_id_and_another_window_gets_another(new_checkout):
    one, two = (new_checkout(name, AUWAI_REPO_ID="acme/x") for name in ("one", "two"))
    plan_id = one.json("fullread", "plan")["plan_id"]
    assert two.json("fullread", "plan")["plan_id"] == plan_id
    assert two.json("fullread", "plan", "--context-window", 99_000)["plan_id"] != plan_id


def test_a_pack_chooses_the_files(new_checkout):
    extra = dict.fromkeys(["tests/test_a.py", "vendor/lib.js", "web/cart.test.ts"], "x = 1\n")
    checkout = new_checkout(files=SAMPLE | extra)
    checkout.write(
        ".auwai/config.toml", '[packs.api]\ninclude = ["src/**"]\nexclude = ["store.py"]\n'
    )
    assert planned_paths(checkout) == {*SAMPLE, *extra}
    assert planned_paths(checkout, "--pack", "source") == set(SAMPLE)
    assert planned_paths(checkout, "--pack", "api") == {"src/auth.py"}
    assert "the packs are all, source, api" in checkout.error("fullread", "plan", "--pack", "x")


def test_unread_leaves_out_only_what_was_read_whole(checkout):
    checkout.run("read", "src/auth.py", "src/store.py", "README.md:1")
    assert planned_paths(checkout, "--unread") == {"README.md", "web/cart.ts"}


def test_a_window_too_small_for_a_chunk_is_refused(new_checkout):
    checkout = new_checkout(files={"a.py": functions(1, 80)})
    assert "cannot hold a.py:1" in checkout.error(
        "fullread", "plan", "--context-window", 500, status=2
    )


def test_planning_again_queues_a_segment_that_was_given_up(checkout):
    for attempt in (1, 2):
        checkout.run("fullread", "plan")
        job = checkout.json("fullread", "claim", "--worker", "w")["job"]
        assert job["attempts"] == attempt
        checkout.run("fullread", "done", "--job", job["job_id"], "--summary", "No.", "--failed")

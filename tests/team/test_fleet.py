"""Twenty workers read a tree through the service, and five are killed on the way.

`AUWAI_TEST_TREE=FOLDER pytest -s tests/team/test_fleet.py` reads a copy of real code instead.
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, closing

from auwai.parsing.decoding import lines_in
from auwai.printable import escaped
from auwai_protocol.slices import slices
from tests.support.checkout import Checkout, functions
from tests.support.deployment import deployment_at
from tests.support.waiting import eventually

TREE = os.environ.get("AUWAI_TEST_TREE")
WORKERS, KILLED = 20, 5
READS_ALL = 'cat >"$NOTES/$AUWAI_SESSION_ID.whole"; echo "Read in $AUWAI_SESSION_ID"'
STALLS = 'head -c 300 >/dev/null; touch "$NOTES/$AUWAI_SESSION_ID.stalled"; sleep 3600'


def planned_checkout(new_checkout, api, notes):
    files = {f"p{n % 6}/m{n}.py": functions(8, prefix=f"m{n}") for n in range(0 if TREE else 40)}
    variables = {"AUWAI_KNOWLEDGE_TOKEN": api.token, "NOTES": str(notes)}
    lead = new_checkout("lead", files, **variables)
    if TREE:
        left_out = shutil.ignore_patterns(".git", ".auwai")
        shutil.copytree(TREE, lead.root, symlinks=True, ignore=left_out, dirs_exist_ok=True)
        lead.commit()
    lead.run("init", "--url", api.url, "--repo-id", api.repo_id)
    window = [] if TREE else ["--context-window", 2000]
    return lead, lead.json("fullread", "plan", "--share", "--jobs", *window)


def delivered_chunks(notes, lead):
    """Session and id of each chunk that a command saved, once the text matches its file."""
    chunks = defaultdict(list)
    for chunk in lead.json("chunks")["chunks"]:
        chunks[chunk["path"]].append(chunk)
    for saved in notes.glob("*.whole"):
        _, *parts = re.split(r"(?m)^== (?:end of \S+|(.*):(\d+)(?:-(\d+))?)\n", saved.read_text())
        for path, first, last, text in slices(parts[:-4], 4):
            lines = lines_in(path, (lead.root / path).read_bytes()).lines
            numbers = range(int(first), int(last or first) + 1)
            assert text == escaped("".join(f"{n}\t{lines[n - 1]}\n" for n in numbers))
            for chunk in chunks[path]:
                if chunk["start_line"] in numbers and chunk["end_line"] in numbers:
                    yield saved.stem, chunk["chunk_id"]


def test_twenty_workers_read_everything_once_though_five_are_killed(new_checkout, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    with deployment_at(tmp_path / "service") as service, ExitStack() as stack:
        api = service.new_repo()
        lead, plan = planned_checkout(new_checkout, api, notes)
        places = []
        for number in range(WORKERS):
            lead.git("worktree", "add", "-q", "--detach", tmp_path / f"w{number}")
            places.append(Checkout(tmp_path / f"w{number}", lead.environment))
            places[-1].run("index")

        def start(place, command, *options):
            arguments = "fullread", "run", "--remote", "--json", "--exec", command, *options
            process = stack.enter_context(place.start(*arguments, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        began = time.monotonic()
        doomed = [start(place, STALLS, "--lease-seconds", 15) for place in places[:KILLED]]
        eventually(lambda: len(list(notes.glob("*.stalled"))) == KILLED, seconds=600)
        survivors = [start(place, READS_ALL) for place in places[KILLED:]]
        eventually(lambda: list(notes.glob("*.whole")), seconds=600)
        for process in doomed:
            process.kill()
        summaries = [json.loads(process.communicate()[0]) for process in survivors]
        seconds = time.monotonic() - began
        assert [process.returncode for process in survivors] == [0] * (WORKERS - KILLED)
        for place in places[:KILLED]:
            place.run("sync")  # so that any credit which they had kept would show

        results = [result for summary in summaries for result in summary["results"]]
        jobs, coverage = api.rows("jobs"), api.get("/v1/coverage", snapshot=plan["snapshot"])
        assert len(jobs) == len(plan["segments"])
        assert sorted((r["job_id"], r["outcome"], r["worker"]) for r in results) == sorted(
            (job["job_id"], "done", job["worker"]) for job in jobs if job["status"] == "done"
        )
        assert Counter(finding["text"] for finding in api.rows("findings")) == Counter(
            f"Read in {result['session']}" for result in results
        )
        assert api.metric("auwai_expired_leases_total") == KILLED
        assert coverage["complete_chunks"] == coverage["covered_chunks"] == coverage["total_chunks"]

    delivered = sorted(delivered_chunks(notes, lead))
    with closing(sqlite3.connect(tmp_path / "service/knowledge.sqlite")) as database:
        assert sorted(database.execute("SELECT session, chunk_id FROM chunk_reads")) == delivered
    assert sorted(chunk_id for _, chunk_id in delivered) == sorted(lead.chunk_ids())
    tokens = sum(segment["tokens"] for segment in plan["segments"])
    print(f"\n{len(jobs)} jobs, {len(delivered):,} chunks, {tokens:,} tokens, in {seconds:.0f} s")

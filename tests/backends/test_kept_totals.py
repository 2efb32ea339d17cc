"""The totals that each replica keeps are those that a weighing of the whole snapshot gives."""

import posixpath
import random
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing

import pytest

from auwai_protocol import ids, limits
from auwai_protocol.coverage import COMPLETE, FACT, READ, Credit, chunk_flags, tally, weigh
from auwai_protocol.freshness import Cited
from tests.support import events
from tests.support.backends import DATABASES, each
from tests.support.events import snapshot, snapshot_id

PATHS = ["a.py", "src/a.py", "src/b.py", "src/deep/er/c.py", "docs/d.md", "docs/e.md"]
TEXTS = "pqrstu"  # so few that most chunks have twins, which compete for credit


class Team:
    """Makes events at random, each about what came before."""

    def __init__(self, seed):
        self.chance, self.trees, self.chunks, self.found = random.Random(seed), [{}], [], {}

    def edit(self):
        tree = dict(self.chance.choice(self.trees))
        for path in self.chance.sample(PATHS, 2):
            texts = self.chance.sample(TEXTS, self.chance.randrange(4))
            tree[path] = [f"{text}@{path}" for text in texts]
            self.chunks += tree[path]
        tree.pop(self.chance.choice(PATHS * 2 + [None] * 12), None)
        self.trees.append(tree)
        return snapshot(tree)

    def read(self):
        chunk_id = self.chance.choice(self.chunks)
        content_id = self.chance.choice([f"text-{chunk_id[0]}"] * 6 + [None, "text-p"])
        return events.read(chunk_id, self.chance.random() < 0.5, content_id)

    def state_facts(self):
        return events.facts(self.chance.choice(self.chunks), self.chance.choice([{"k": "f"}, {}]))

    def find(self):
        chunk_id, last = self.chance.choice(self.chunks), self.chance.choice([4, 4, 14])
        anchor = {"chunk_id": chunk_id, "path": chunk_id[2:], "start_line": 2, "end_line": last}
        finding_id = f"f{self.chance.randrange(12)}"
        status = self.chance.choice(["open", "open", "resolved"])
        anchor = self.found.setdefault(finding_id, anchor)
        return events.finding(finding_id, status=status, status_version=len(self.trees), **anchor)

    def place(self):
        anchor, tree = self.chance.choice([*self.found.values()]), self.trees[-1]
        files = defaultdict(str, {path: ids.file_id(path, held) for path, held in tree.items()})
        path = self.chance.choice([*tree])
        placed = {"anchor_id": Cited.of(anchor).anchor_id, "home": files[anchor["path"]]}
        placed |= {"file_id": files[path], "path": path, "start_line": 1, "end_line": 3}
        return events.event("placements", {"placements": [placed | {"freshness": "moved"}]})


def weighed_anew(api, tree):
    credits = [
        Credit(
            it["chunk_id"],
            it["content_id"],
            READ * it["read"] + COMPLETE * it["complete"] + FACT * it["has_fact"],
        )
        for it in api.get("/v1/changes", kind="coverage", limit=1000)["changes"]
    ]
    flags = chunk_flags(
        {it: f"text-{it[0]}" for path in sorted(tree) for it in tree[path]}, credits
    )
    listed = api.rows("findings", status="open", snapshot=snapshot_id(tree))
    findings = Counter(it["path"] for it in listed if it["chunk_ids"])
    directories = defaultdict(list)
    for path in filter(tree.get, tree):
        directories[posixpath.dirname(path) or "."] += map(flags.get, tree[path])
    files = [
        {"path": path, "open_findings": findings[path]}
        | weigh((50, flags[it]) for it in tree[path])._asdict()
        for path in sorted(tree)
    ]
    counts = [{"directory": it} | tally(directories[it])._asdict() for it in sorted(directories)]
    return tally(flags.values())._asdict(), {"file": files, "directory": counts}


@pytest.mark.parametrize("pair", each([f"{name}+db" for name in DATABASES]))
def test_two_replicas_keep_their_totals_right_through_any_changes(replica, pair):
    first, team = replica().new_repo(), Team(seed=pair)
    apis, chance = [first, first._replace(url=replica().url)], team.chance
    first.sync(*(team.edit() for _ in range(4)), team.find())
    acts = [team.edit, team.read, team.read, team.state_facts, team.find, team.place]
    for _ in range(60):
        chance.choice(apis).sync(*(act() for act in chance.choices(acts, k=chance.randrange(4))))
        tree, by = chance.choice(team.trees[-3:]), chance.choice(["file", "file", "directory"])
        kept = chance.choice(apis).get("/v1/coverage", snapshot=snapshot_id(tree), by=by)
        totals, parts = weighed_anew(first, tree)
        assert totals.items() <= kept.items()
        assert kept["files" if by == "file" else "directories"] == parts[by]


@pytest.mark.parametrize("pair", ["sqlite+db"])
def test_totals_are_weighed_anew_after_a_restore_or_a_prune(replica, variables):
    api, path = replica().new_repo(), variables["AUWAI_DATABASE"].removeprefix("sqlite://")
    old, new = {"a.py": ["a", "b", "c"], "b.py": ["d"]}, {"a.py": ["a", "b", "c"]}
    api.sync(snapshot(old))
    with closing(sqlite3.connect(path)) as live, closing(sqlite3.connect(":memory:")) as backup:
        live.backup(backup)
        api.sync(events.read("d"))
        assert api.get("/v1/coverage")["read_chunks"] == 1
        backup.backup(live)
        api.sync(events.read("a"), events.read("b"))
        assert api.get("/v1/coverage")["read_chunks"] == 2

        api.sync(snapshot(new))
        for table in ("snapshots", "snapshot_shards"):
            live.execute(f"DELETE FROM {table} WHERE snapshot = ?", [snapshot_id(old)])
        live.commit()
    assert api.get("/v1/coverage")["total_chunks"] == 3


@pytest.mark.parametrize("pair", ["sqlite+db"])
def test_by_size_the_largest_files_are_named_and_the_rest_are_summed(replica):
    api, small = replica().new_repo(), {f"src/{n:03}.py": [f"c{n}"] for n in range(600)}
    api.sync(snapshot(small | {"z/large.py": ["x", "y"], "zz/a.py": ["a"]}), events.read("c599"))
    areas = {it["path"]: it for it in api.get("/v1/coverage", by="size")["areas"]}
    named = limits.AREAS - 4  # beside `src/`, `z/` and its file, and `zz/`
    assert areas.keys() == {"z/large.py", *[*small][:named], "src/", "zz/"}
    assert (areas["src/"]["files"], areas["src/"]["read_tokens"]) == (600 - named, 50)

    api.sync(snapshot(small | {"src/599.py": ["c599", "more"]}))
    assert api.get("/v1/coverage", by="size")["areas"][0]["path"] == "src/599.py"

"""Where the lines that notes rest on are in a snapshot: what a ledger there would say.

Lines that lie inside a chunk of the snapshot are fresh. For the rest, a ledger has to have looked.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from auwai_adapters.database import Connection
from auwai_ingest.queries.snapshots import Layout, files_at, lay_out
from auwai_ingest.tables.notes import PLACEMENTS, Recorded
from auwai_ingest.tables.trees import BRANCHES, FILE_CHUNKS, SNAPSHOTS, FileChunkRow, SnapshotRow
from auwai_protocol import freshness
from auwai_protocol.freshness import HOLDING, PRESENT, Cited, Placement
from auwai_protocol.slices import slices
from auwai_protocol.terms import ServiceFreshness

_IDS_PER_QUERY = 500
# This asks only for columns that an index holds, or SQLite scans the repository instead.
_TWINS = "SELECT chunk_id, content_id FROM file_chunks WHERE repo_id = ? AND content_id IN ?"


class Location(NamedTuple):
    """What has become of some lines, and where they are, or else were when they were recorded."""

    freshness: ServiceFreshness
    path: str
    start_line: int
    end_line: int
    stale: bool
    has_chunk: bool  # the snapshot has the one in which they were recorded
    chunk_ids: list[str]

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        """A record's fields with these lines. One that was sent with none still has none."""
        lines = {name: getattr(self, name) for name in ("start_line", "end_line") if stored[name]}
        state = {name: getattr(self, name) for name in ("freshness", "stale", "chunk_ids")}
        return stored | lines | state | {"path": self.path or None}


class _Verdict(NamedTuple):
    freshness: ServiceFreshness
    path: str
    start_line: int
    end_line: int


def bears_on(wanted: str | None, recorded_at: str, locations: Iterable[Location]) -> bool:
    """`snapshot=` keeps what was recorded at that snapshot, or has been judged against it."""
    is_known = (it.has_chunk or it.freshness != "unjudged" for it in locations)
    return wanted in (None, recorded_at) or any(is_known)


async def locate(
    db: Connection, repo_id: str, snapshot: str | None, wanted: Iterable[Recorded]
) -> dict[Recorded, Location]:
    wanted = set(wanted)
    layout = await lay_out(
        db, repo_id, snapshot, filter(None, (it.cited.chunk_id for it in wanted))
    )
    verdicts: dict[Recorded, _Verdict] = {}
    spanned: dict[Recorded, list[str]] = {}
    if snapshot and wanted:
        verdicts, spanned = await _Judge(db, repo_id, snapshot, layout).judge(wanted)

    def location(each: Recorded) -> Location:
        chunk_id, has_chunk = each.cited.chunk_id, each.cited.chunk_id in layout.places
        if verdict := verdicts.get(each):
            return Location(*verdict, verdict.freshness not in HOLDING, has_chunk, spanned[each])
        own = [chunk_id] if chunk_id and has_chunk else []
        unjudged = _as_recorded("unjudged", each.cited, layout)
        return Location(*unjudged, layout.is_stale(chunk_id), has_chunk, own)

    return {each: location(each) for each in wanted}


def _as_recorded(state: ServiceFreshness, cited: Cited, layout: Layout) -> _Verdict:
    place = layout.places.get(cited.chunk_id or "")
    lines = cited.lines_from(layout.start_of(cited.chunk_id, cited.chunk_start))
    return _Verdict(state, place.path if place else cited.path, *lines)


async def placements_in(
    db: Connection, repo_id: str, snapshot: str, homes: dict[str, str]
) -> dict[str, list[Placement]]:
    """Those that fit a snapshot, by anchor. `homes` has the file at each anchor's path there."""
    found: list[Placement] = []
    for piece in slices(sorted(homes), _IDS_PER_QUERY):
        where = "WHERE repo_id = ? AND anchor_id IN ? AND home IN ?"
        rows = await PLACEMENTS.select(db, where, [repo_id, piece, [*{homes[it] for it in piece}]])
        found += (row.placement for row in rows if row.home == homes[row.anchor_id])
    files = await files_at(db, repo_id, snapshot, (it.path for it in found if it.is_elsewhere))
    fitting = defaultdict(list)
    for each in found:
        if not each.is_elsewhere or files[each.path] == each.file_id:
            fitting[each.anchor_id].append(each)
    return fitting


class _Judge:
    """Tries one source of a verdict after another, each on what those before it have left."""

    def __init__(self, db: Connection, repo_id: str, snapshot: str, layout: Layout) -> None:
        self._db, self._repo_id, self._snapshot, self._layout = db, repo_id, snapshot, layout
        self._files = {place.path: place.file_id for place in layout.places.values()}
        self._chunks: dict[str, list[FileChunkRow]] = {}
        self._verdicts: dict[Recorded, _Verdict] = {}

    async def judge(
        self, wanted: set[Recorded]
    ) -> tuple[dict[Recorded, _Verdict], dict[Recorded, list[str]]]:
        """The verdicts, and the chunks that each one's lines are in."""
        inside = self._inside_their_chunks(wanted)
        if rest := wanted - inside:
            await self._look_up_files(it.cited.path for it in rest)
            await self._by_contents([it for it in rest if it.cited.contents])
            for source in (self._by_placements, self._by_same_file, self._by_branch):
                if rest := rest - self._verdicts.keys():
                    await source(rest)
        spanned = {it: [it.cited.chunk_id or ""] for it in inside}
        present = {it: v for it, v in self._verdicts.items() if v.freshness in PRESENT}
        await self._look_up_chunks(verdict.path for verdict in present.values())
        for each, verdict in self._verdicts.items():
            held = self._chunks[verdict.path] if each in present else []
            reach = (c for c in held if c.start_line <= verdict.end_line)
            spanned[each] = [c.chunk_id for c in reach if verdict.start_line <= c.end_line]
        fresh = {it: _as_recorded("fresh", it.cited, self._layout) for it in inside}
        return fresh | self._verdicts, spanned

    def _inside_their_chunks(self, wanted: Collection[Recorded]) -> set[Recorded]:
        """Lines inside a chunk of another chunker version get a verdict, for their own chunks."""
        inside = set()
        for each in wanted:
            place = self._layout.places.get(each.cited.chunk_id or "")
            if place and each.cited.lines_from(place.start_line)[1] <= place.end_line:
                if place.is_other_cut:
                    self._verdicts[each] = _as_recorded("fresh", each.cited, self._layout)
                else:
                    inside.add(each)
        return inside

    async def _by_contents(self, summaries: list[Recorded]) -> None:
        heirs = await self._heirs([it.cited for it in summaries if not self._files[it.cited.path]])
        paths = {it: heirs.get(it.cited, it.cited.path) for it in summaries}
        await self._look_up_chunks(filter(None, paths.values()))
        for each, path in paths.items():
            self._verdicts[each] = _as_recorded("gone", each.cited, self._layout)
            if path:
                state, first, last, *_ = freshness.summarised(each.cited, path, self._chunks[path])
                self._verdicts[each] = _Verdict(state, path, first, last)

    async def _heirs(self, lost: list[Cited]) -> dict[Cited, str | None]:
        twins = await self._paths_with(key for each in lost for key, _ in each.contents)
        return {
            each: freshness.heir_among(
                (path, length) for key, length in dict(each.contents).items() for path in twins[key]
            )
            for each in lost
        }

    async def _paths_with(self, content_ids: Iterable[str]) -> defaultdict[str, list[str]]:
        """The path of each chunk of the snapshot that has one of these texts."""
        twins: dict[str, str] = {}
        for piece in slices(sorted(set(content_ids)), _IDS_PER_QUERY):
            twins |= {
                row[0]: row[1] for row in await self._db.fetch(_TWINS, [self._repo_id, piece])
            }
        paths = defaultdict(list)
        for key, place in (
            await lay_out(self._db, self._repo_id, self._snapshot, twins)
        ).places.items():
            paths[twins[key]].append(place.path)
        return paths

    async def _by_placements(self, rest: set[Recorded]) -> None:
        anchor_ids = {it: it.cited.anchor_id for it in rest}
        homes = {key: self._files[it.cited.path] for it, key in anchor_ids.items()}
        fitting = await placements_in(self._db, self._repo_id, self._snapshot, homes)
        for each, key in anchor_ids.items():
            if best := freshness.best_placement(fitting.get(key, ())):
                self._verdicts[each] = _Verdict(*best.verdict)

    async def _by_same_file(self, rest: set[Recorded]) -> None:
        """Lines that run on past their chunk are fresh in the very file that they were seen in."""
        by_snapshot = defaultdict(list)
        for each in rest:
            if place := self._layout.places.get(each.cited.chunk_id or ""):
                by_snapshot[each.snapshot].append((each, place))
        for snapshot, held in by_snapshot.items():
            then = await files_at(self._db, self._repo_id, snapshot, (it.path for _, it in held))
            for each, place in held:
                if then[place.path] == place.file_id:
                    self._verdicts[each] = _as_recorded("fresh", each.cited, self._layout)

    async def _by_branch(self, rest: set[Recorded]) -> None:
        """Until a ledger here has looked: a file of another branch, whose text is nowhere here."""
        homeless = [it for it in rest if it.cited.path and not self._files[it.cited.path]]
        if not homeless:
            return
        origins = await self._snapshots(it.snapshot for it in homeless)
        branches = await self._branches()
        foreign = {it.snapshot for it in origins if _is_of_other_branch(it, branches)}
        twins = await self._paths_with(filter(None, (it.cited.content_id for it in homeless)))
        for each in homeless:
            if each.snapshot in foreign and not twins[each.cited.content_id or ""]:
                self._verdicts[each] = _as_recorded("not_on_branch", each.cited, self._layout)

    async def _snapshots(self, names: Iterable[str]) -> list[SnapshotRow]:
        return await SNAPSHOTS.find(self._db, "snapshot", names, repo_id=self._repo_id)

    async def _branches(self) -> set[str]:
        heads = await BRANCHES.find(self._db, "snapshot", [self._snapshot], repo_id=self._repo_id)
        labels = {row.branch or "" for row in await self._snapshots([self._snapshot])}
        return labels | {row.name for row in heads}

    async def _look_up_files(self, paths: Iterable[str]) -> None:
        unknown = set(paths) - self._files.keys()
        found = await files_at(self._db, self._repo_id, self._snapshot, unknown)
        self._files |= {path: found[path] for path in unknown}

    async def _look_up_chunks(self, paths: Iterable[str]) -> None:
        unknown = set(paths) - self._chunks.keys()
        await self._look_up_files(unknown)
        path_of = {self._files[path]: path for path in unknown}
        self._chunks |= {path: [] for path in unknown}
        rows = await FILE_CHUNKS.find(self._db, "file_id", path_of, repo_id=self._repo_id)
        for row in sorted(rows, key=lambda row: row.start_line):
            self._chunks[path_of[row.file_id]].append(row)


def _is_of_other_branch(origin: SnapshotRow, branches: Collection[str]) -> bool:
    """A clean tree of the default branch may be in the past of a branch that cut a file."""
    is_mainline = origin.default_branch and not origin.dirty
    return bool(origin.branch) and origin.branch not in branches and not is_mainline

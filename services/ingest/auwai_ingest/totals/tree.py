"""The totals of a snapshot's files, summed by folder."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from operator import sub
from typing import NamedTuple

from auwai_protocol.coverage import tally, weigh


class Totals(NamedTuple):
    """What is counted of some files."""

    files: int = 0
    total_chunks: int = 0
    read_chunks: int = 0
    complete_chunks: int = 0
    covered_chunks: int = 0
    tokens: int = 0
    read_tokens: int = 0
    complete_tokens: int = 0
    covered_tokens: int = 0
    open_findings: int = 0

    @classmethod
    def of_file(cls, chunks: Collection[tuple[int, int]]) -> "Totals":
        """Each chunk is its tokens and its flags."""
        return cls(1, *tally(flags for _, flags in chunks)[:4], *weigh(chunks))

    @classmethod
    def of_all(cls, parts: Iterable["Totals"]) -> "Totals":
        return cls(*map(sum, zip(*parts, strict=True)))

    def without(self, part: "Totals") -> "Totals":
        return Totals._make(map(sub, self, part))


NOTHING = Totals()


class _Entry(NamedTuple):
    """A file or a folder. They sort largest first."""

    rank: int
    name: str  # a folder's ends in a slash
    folder: "Folder | None"


class Folder:
    """A folder, with the totals of all that is below it. Its own files go by their names."""

    def __init__(self) -> None:
        self.totals = NOTHING
        self.files: dict[str, Totals] = {}
        self.folders: dict[str, Folder] = {}

    def put(self, weighed: Mapping[str, Totals]) -> None:
        """Give files new totals, or `NOTHING` to remove them. Their findings stay as counted."""
        self.add({path: new.without(self._reading_of(path)) for path, new in weighed.items()})

    def add(self, changes: Mapping[str, Totals]) -> None:
        """Add to the totals of these files, and so to those of the folders above them."""
        by_folder: dict[tuple[str, ...], dict[str, Totals]] = defaultdict(dict)
        for path, change in changes.items():
            if change != NOTHING:
                *parents, name = path.split("/")
                by_folder[*parents][name] = change
        for names, own in by_folder.items():
            self._add_within(names, own)

    def walk(self) -> Iterator[tuple[str, "Folder"]]:
        """Each folder with its path, which is empty or ends in a slash."""
        waiting = [("", self)]
        while waiting:
            path, folder = waiting.pop()
            yield path, folder
            waiting += ((f"{path}{name}/", it) for name, it in folder.folders.items())

    def outline(self, size: int) -> Iterator[tuple[str, Totals]]:
        """The files among the `size` largest files and folders, and what is left of each folder."""
        left: dict[str, Totals] = {"": self.totals}
        # Of each folder that is reached, the largest entry that has not been taken.
        waiting: list[tuple[int, str, int, Folder]] = []

        def offer(path: str, folder: Folder, place: int) -> None:
            if place < len(folder._largest):
                heapq.heappush(waiting, (folder._largest[place].rank, path, place, folder))

        offer("", self, 0)
        while waiting and size:
            _, path, place, parent = heapq.heappop(waiting)
            _, name, folder = parent._largest[place]
            if folder:
                taken = left[path + name] = folder.totals
                offer(path + name, folder, 0)
            else:
                yield path + name, (taken := parent.files[name])
            left[path] = left[path].without(taken)
            offer(path, parent, place + 1)
            size -= 1
        yield from ((path, rest) for path, rest in left.items() if rest.files)

    @cached_property
    def _largest(self) -> list[_Entry]:
        files = (_Entry(-it.tokens, name, None) for name, it in self.files.items())
        folders = (_Entry(-it.totals.tokens, f"{name}/", it) for name, it in self.folders.items())
        return sorted((*files, *folders))

    def _reading_of(self, path: str) -> Totals:
        *parents, name = path.split("/")
        folder = self
        for parent in parents:
            if parent not in folder.folders:
                return NOTHING
            folder = folder.folders[parent]
        return folder.files.get(name, NOTHING)._replace(open_findings=0)

    def _add_within(self, names: tuple[str, ...], changes: Mapping[str, Totals]) -> None:
        trail = [self]
        for name in names:
            trail.append(trail[-1].folders.setdefault(name, Folder()))
        files = trail[-1].files
        for name, change in changes.items():
            files[name] = Totals.of_all([files[name], change]) if name in files else change
            if files[name] == NOTHING:
                del files[name]
        in_all = Totals.of_all(changes.values())
        keeps_order = not any(it.files or it.tokens for it in changes.values())
        for folder in trail:
            folder.totals = Totals.of_all([folder.totals, in_all])
            if not keeps_order:
                vars(folder).pop("_largest", None)
        for parent, name in zip(trail, names, strict=False):
            if parent.folders[name].totals == NOTHING:
                del parent.folders[name]

"""The checkout's files, as resolving sees them. A file is summarised when it is first needed."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from auwai.indexing.indexer import Progress
from auwai.ledger import Ledger, chunks, definitions, files, summaries
from auwai.ledger.summaries import StoredEdges
from auwai.parsing.languages import rules_of, scope_grammar
from auwai.parsing.scope_rules import Rules
from auwai.parsing.scopes.stored import StoredSummary, encoded
from auwai.parsing.scopes.summary import Summary
from auwai.references.resolving.values import folder_of
from auwai_protocol.slices import slices

_FILES_PER_BATCH = 16
_FEWEST_FOR_A_POOL = 64
_MOST_LOADED = 3000  # summaries

_Source = tuple[str, str, str]  # a file's path, language and text


class Codebase:
    """A `Project` that reads the ledger, and notes what it was asked about."""

    def __init__(self, ledger: Ledger, progress: Progress | None) -> None:
        self.ledger, self.progress = ledger, progress
        self.languages = files.languages(ledger)
        self._rules = {language: rules_of(language) for language in set(self.languages.values())}
        self.consulted: set[str] = set()  # paths, and what `name_key` and `part_key` give
        self.new_summaries: dict[str, str] = {}
        self.new_edges: list[StoredEdges] | None = None
        self._summaries: dict[str, StoredSummary] = {}
        self._definers: dict[str, list[str]] = {}
        self._has_all_definers = False
        self._texts: dict[str, str] = {}

    def rules(self, path: str) -> Rules | None:
        return self._rules.get(self.languages.get(path))

    def summary(self, path: str) -> StoredSummary:
        self.consulted.add(path)
        if (found := self._summaries.get(path)) is None:
            if len(self._summaries) >= _MOST_LOADED:
                self._summaries.clear()
            found = self._summaries[path] = self._load(path)
        return found

    def _load(self, path: str) -> StoredSummary:
        if not self.rules(path):
            return StoredSummary(encoded(Summary.empty()))
        stored = self.new_summaries.get(path) or summaries.get(self.ledger, path)
        if not stored:
            stored = self.new_summaries[path] = _summarized([self._source(path)])[path]
        return StoredSummary(stored)

    def _source(self, path: str) -> _Source:
        return path, self.languages[path] or "", chunks.text_of(self.ledger, path)

    def prepare(self, paths: Iterable[str]) -> None:
        """Summarise many files at once, on all cores."""
        wanted = {path for path in paths if self.rules(path)} - self.new_summaries.keys()
        lacking = sorted(wanted - summaries.held(self.ledger, wanted))
        if len(lacking) >= _FEWEST_FOR_A_POOL:
            from auwai.indexing.pool import on_all_cores

            batches, done = deque(slices(map(self._source, lacking), _FILES_PER_BATCH)), 0
            for made in on_all_cores(_summarized, batches):
                self.new_summaries |= made
                if self.progress:
                    self.progress(done := done + len(made), len(lacking))

    def definers(self, name: str) -> Sequence[str]:
        self.consulted.add(name_key(name))
        if not (self._has_all_definers or name in self._definers):
            self._definers[name] = sorted({it.path for it in definitions.named(self.ledger, name)})
        return self._definers.get(name, ())

    def load_definers(self) -> dict[str, list[str]]:
        """The files that define each name. One query is faster than thousands."""
        self._definers, self._has_all_definers = {}, True
        for name, path in sorted(definitions.names(self.ledger)):
            self._definers.setdefault(name, []).append(path)
        return self._definers

    def ending_in(self, tail: str) -> Sequence[str]:
        self.consulted.add(part_key(tail))
        named = self._by_end.get(_end_of(tail), ())
        return [path for path in named if path == tail or path.endswith(f"/{tail}")]

    def has_file(self, path: str) -> bool:
        self.consulted.add(part_key(path))
        return path in self.languages

    def has_folder(self, path: str) -> bool:
        self.consulted.add(part_key(path))
        return path in self._folders

    def text(self, path: str) -> str:
        self.consulted.add(path)
        if path not in self._texts:
            self._texts[path] = chunks.text_of(self.ledger, path)
        return self._texts[path]

    @cached_property
    def _by_end(self) -> dict[str, list[str]]:
        named = defaultdict(list)
        for path in sorted(self.languages):
            named[_end_of(path)].append(path)
        return named

    @cached_property
    def _folders(self) -> set[str]:
        folders = {""}
        for path in self.languages:
            while (path := folder_of(path)) not in folders:
                folders.add(path)
        return folders


def name_key(name: str) -> str:
    """Stands for the files that define a name. No path starts with a slash."""
    return f"/{name}"


def part_key(path: str) -> str:
    """Stands for the files and folders of that name, with any suffix."""
    return f"//{_end_of(path).partition('/')[0].partition('.')[0]}"


def _end_of(path: str) -> str:
    """The last part of a path, with the one before it if it stands for its folder."""
    parts = path.rsplit("/", 2)
    return "/".join(parts[-2:] if parts[-1].startswith(("__init__.", "index.")) else parts[-1:])


@contextmanager
def open_codebase(ledger: Ledger, progress: Progress | None = None) -> Iterator[Codebase]:
    """One state of the index. What is worked out in it is kept for the next time."""

    def keep() -> None:
        with ledger.writing():
            if ledger.meta["index_runs"] == run:
                summaries.save(ledger, codebase.new_summaries)
                if codebase.new_edges is not None:
                    summaries.save_edges(ledger, codebase.new_edges)

    with ledger.reading():
        run, codebase = ledger.meta["index_runs"], Codebase(ledger, progress)
        yield codebase
    if codebase.new_summaries or codebase.new_edges is not None:
        ledger.afterwards(keep)


def _summarized(sources: list[_Source]) -> dict[str, str]:
    """The grammar has come through each of these texts in the indexer, so it will not crash."""
    from auwai.parsing.scopes.summarizing import summarize

    return {
        path: encoded(summarize(scope_grammar(language, rules), rules, text))
        for path, language, text in sources
        if (rules := rules_of(language))
    }

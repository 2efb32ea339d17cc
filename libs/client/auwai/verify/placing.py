"""Which file a citation means, when it names none or gives a name that several files have."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from auwai.checkout.spans import Span
from auwai.verify import quotes
from auwai.verify.citations import Cited, is_chunk_id
from auwai.verify.file_names import NamedFile
from auwai.verify.names import Names
from auwai.verify.sources import overlaps
from auwai.verify.statement import Code, Statement

_OVERSHOOT = 2  # lines by which a range may run past the end of its file
_LEAST_SHARE = 0.4  # of a clue, which lines must have to fit it
# These bound the work for one citation.
_MOST_FILES = 12
_MOST_CLUES = 6  # on either side
_MOST_WORDS = 30  # of a clue
_RARE = 3  # a name with more definitions may be at the cited lines of some file by chance

Lead = NamedFile | Cited | Code  # what a statement has that bears on its citations


class _Clue(NamedTuple):
    code: str
    words: list[str]
    weight: float
    more_lines: int  # a block may be cited by its first line


class Placer:
    """Follows which files an answer is speaking of, from its first statement to its last."""

    def __init__(self, names: Names) -> None:
        self._names, self._sources = names, names.sources
        self._discussed: list[str] = []  # as they were typed, or by their paths; the latest first
        self._settled: dict[str, str] = {}  # the file that each name last meant
        self._cited: set[str] = set()
        self._earlier: list[_Clue] = []  # of the statements before, which only break ties

    def place(self, statement: Statement, leads: Sequence[Lead]) -> None:
        """Fill in what the statement cites, and warn of what is left unchecked."""
        blocks = [code for code in statement.code if code.stance == "block"][:_MOST_CLUES]
        files = (lead for lead in leads if isinstance(lead, NamedFile) and self._is_a_topic(lead))
        named = [self._known_as(file.typed) for file in islice(files, _MOST_FILES)]
        for index, lead in enumerate(leads):
            if isinstance(lead, NamedFile) and self._is_a_topic(lead):
                self._discuss(self._known_as(lead.typed))
            elif isinstance(lead, Cited):
                clues = list(_clues(leads, index, blocks))
                if path := self._path(lead, clues, named):
                    statement.cited += (self._within(path, span) for span in lead.spans)
                elif not (statement.cited and lead.certainty == "foreign"):
                    lines = str(lead.spans[0]).rpartition(":")[2]
                    statement.warnings.append(
                        f"not checked: line {lines} is of no file that is known; "
                        f"if it is of this checkout, cite it as PATH:{lines}"
                    )
        own = [clue._replace(weight=0.1) for clue in _clues(leads, len(leads), [])]
        self._earlier = [*own, *self._earlier][:_MOST_CLUES]

    def _is_a_topic(self, file: NamedFile) -> bool:
        """A file may be called `test` or `build`, which are words too."""
        if file.is_one_of_several or (file.typed.isalpha() and file.typed.islower()):
            return False
        return file.is_a_place or self._names.is_file(file.typed)

    def _known_as(self, typed: str) -> str:
        return self._names.path_of(typed) or typed

    def _discuss(self, typed: str) -> None:
        self._discussed = [typed, *(each for each in self._discussed if each != typed)]
        del self._discussed[_MOST_FILES:]
        if self._names.path_of(typed) == typed:
            self._settled[typed.rpartition("/")[2]] = typed

    def _path(self, cited: Cited, clues: list[_Clue], named: list[str]) -> str | None:
        span = cited.spans[0]
        if cited.certainty == "foreign":
            return None
        if is_chunk_id(span):
            return span.path
        if span.path:
            path: str | None = self._among_namesakes(span, clues)
        else:
            path = self._for_bare_lines(cited, clues, named)
        if path:
            self._discuss(path)
            self._cited.add(path)
        return path

    def _among_namesakes(self, span: Span, clues: list[_Clue]) -> str:
        """The name as it was typed, if nothing tells its files apart."""
        several = self._names.candidates(span.path)
        if len(several) < 2:
            return several[0] if several else span.path
        settled = self._settled.get(several[0].rpartition("/")[2])
        read = self._names.read_paths
        likely = several if len(several) <= _MOST_FILES else self._likely(span.path)
        ranks = {}
        for path in dict.fromkeys([*likely, *[settled or ""] * (settled in several)]):
            lines = self._within(path, span)
            if lines.end_line <= self._sources.length(path):
                was_seen = path in read and self._names.has_seen(lines)
                fit, earlier_fit = self._fit(lines, clues), self._fit(lines, self._earlier)
                ranks[path] = fit, path == settled, was_seen, path in read, earlier_fit
        best = [path for path, rank in ranks.items() if any(rank) and rank == max(ranks.values())]
        if len(best) == 1:
            return best[0]
        return settled if settled and settled in several and not ranks else span.path

    def _likely(self, typed: str) -> list[str]:
        read = (path for path in self._names.candidates(typed) if path in self._names.read_paths)
        return list(islice(read, _MOST_FILES))

    def _for_bare_lines(self, cited: Cited, clues: list[_Clue], named: list[str]) -> str | None:
        """The file under discussion, unless the code that the sentence names is in another."""
        span, length = cited.spans[0], self._sources.length
        typed = dict.fromkeys([*self._discussed, *filter(self._names.is_file, named)])
        paths = [self._among_namesakes(span._replace(path=each), clues) for each in typed]
        latest = paths[0] if paths else None
        is_named_here = next(iter(typed), None) in named or latest in named
        is_invented = latest is not None and not self._names.candidates(latest)
        if is_invented and is_named_here:
            return latest
        if is_invented and latest in self._cited:
            return None  # it has failed the answer already
        options = [*paths, *([] if is_invented else self._unnamed(span, clues))]
        fits = {
            path: self._fit(lines, clues)
            for path in options
            if (lines := self._within(path, span)).end_line <= length(path)
        }
        if any(fits.values()):
            return max(fits, key=fits.__getitem__)
        if latest is None or (cited.certainty != "sure" and latest not in fits):
            return None
        if is_named_here or is_invented:
            return latest
        if not clues:
            return latest if latest in fits or not fits else None
        return self._by_subject(clues[0].words[-1], paths, span) or (None if fits else latest)

    def _by_subject(self, name: str, paths: list[str], span: Span) -> str | None:
        """For lines that have nothing of what the sentence names. None if it is hard to say."""
        length, latest = self._sources.length, paths[0]
        if not length(latest) or self._sources.file(latest).has_word(name):
            return latest
        homes = {each.path for each in self._sources.defining(name)}
        if not homes:
            return latest if span.start_line <= length(latest) else None
        return next((path for path in paths if path in homes), None)

    def _unnamed(self, span: Span, clues: list[_Clue]) -> list[str]:
        """The files that define one of the sentence's names, or have its code, at those lines."""
        paths: set[str] = set()
        for clue in clues:
            defined = self._sources.defining(clue.words[-1])
            here = islice((each.path for each in defined if overlaps(each, span)), _MOST_FILES)
            is_rare = len(defined) <= _RARE
            paths.update(
                p for p in here if is_rare or self._is_qualified(clue, span._replace(path=p))
            )
            if clue.words[1:] and not clue.more_lines:
                holders = self._sources.holding(clue.code)
                paths.update(each.path for each in holders if overlaps(each, span))
        read_first = sorted(paths, key=lambda path: (path not in self._names.read_paths, path))
        return read_first[:_MOST_FILES]

    def _is_qualified(self, clue: _Clue, span: Span) -> bool:
        """As `Session.get` is, in the class `Session`."""
        return len(clue.words) > 1 and self._share(span, clue) == 1

    def _fit(self, span: Span, clues: list[_Clue]) -> float:
        shares = ((clue.weight, self._share(span, clue)) for clue in clues)
        return sum(weight * share for weight, share in shares if share >= _LEAST_SHARE)

    def _share(self, span: Span, clue: _Clue) -> float:
        """How much of the clue is at the lines. A long word tells more than a short one."""
        lines = span._replace(end_line=max(span.end_line, span.start_line + clue.more_lines))
        source = self._sources.file(span.path)
        there = (word for word in clue.words if source.has_word_at(word, lines))
        return sum(map(len, there)) / sum(map(len, clue.words))

    def _within(self, path: str, span: Span) -> Span:
        """A range that counts the empty line after a file's last is cut back."""
        last = self._sources.length(path)
        overshoots = span.start_line <= last < span.end_line <= last + _OVERSHOOT
        return Span(path, span.start_line, last if overshoots else span.end_line)


def _clues(leads: Sequence[Lead], index: int, blocks: list[Code]) -> Iterator[_Clue]:
    """The code around a citation. The nearest before it comes first, and counts most."""
    before = leads[max(index - _MOST_CLUES, 0) : index][::-1]
    near = [
        lead
        for lead in (*before, *leads[index + 1 : index + 1 + _MOST_CLUES])
        if isinstance(lead, Code)
    ]
    weight = 3
    for code in (*near, *blocks):
        if words := quotes.telling_words(code.text[: 40 * _MOST_WORDS])[:_MOST_WORDS]:
            is_block = code.stance == "block"
            yield _Clue(code.text, words, 4 if is_block else weight, code.text.count("\n", 0, 4000))
            weight = 1

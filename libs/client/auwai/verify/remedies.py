"""What to do about a claim that has failed."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from auwai.advice import Step
from auwai.checkout.spans import Span
from auwai.ledger import chunks, files
from auwai.notes.naming import ID_CHARS
from auwai.references.absence_claims import Oversight
from auwai.verify import misquotes, quotes
from auwai.verify.citations import is_chunk_id
from auwai.verify.claims import Claim
from auwai.verify.names import Names
from auwai.verify.relays import Relays
from auwai.workspace import Workspace

_MOST_FILES = 5
_QUERY_CHARS = 200


class Remedy(NamedTuple):
    """What to do about a citation or a quote that has failed."""

    advice: str
    command: Step  # which mends it, or shows what to cite


def remedies(workspace: Workspace, claim: Claim, names: Names, relays: Relays) -> Iterator[Remedy]:
    adviser = _Adviser(workspace, claim, names)
    for citation in claim.citations:
        span = Span(*citation[:3])
        if is_chunk_id(span):
            yield adviser.for_chunk(span.path)
        elif citation.status == "missing":
            yield adviser.for_missing(span)
        elif citation.status == "unread" and (note_id := relays.covering(claim.session, span)):
            yield adviser.reading(
                f"add [note {note_id[:ID_CHARS]}] to the sentence, or read it", span
            )
        elif citation.status in ("unread", "stale"):
            yield adviser.reading("read it", span)
    yield from map(adviser.for_misquote, claim.misquotes)


def for_oversight(workspace: Workspace, oversight: Oversight) -> Remedy:
    name, uses, _ = oversight
    advice = f"{name} is also used at {some_places(uses)}; cite that, or drop the claim"
    return Remedy(advice, _reading(workspace, uses[:_MOST_FILES]))


def some_places(spans: list[Span]) -> str:
    more = len(spans) - _MOST_FILES
    return ", ".join(map(str, spans[:_MOST_FILES])) + f" and {more:,} more" * (more > 0)


def _reading(workspace: Workspace, spans: Iterable[Span]) -> Step:
    return Step.of("read", *(str(it._replace(path=workspace.as_typed(it.path))) for it in spans))


class _Adviser:
    def __init__(self, workspace: Workspace, claim: Claim, names: Names) -> None:
        self._workspace, self._ledger = workspace, workspace.ledger
        self._claim, self._names = claim, names

    def reading(self, advice: str, *spans: Span) -> Remedy:
        return Remedy(advice, _reading(self._workspace, spans))

    def for_chunk(self, prefix: str) -> Remedy:
        old = self._names.chunk(prefix)
        if old and (now := self._nearest(old.span)):
            return self.reading(f"chunk {prefix} has changed; cite what is there now", now)
        return self._searching(f"there is no chunk {prefix}")

    def for_missing(self, span: Span) -> Remedy:
        ledger = self._ledger
        if (file := chunks.whole_file(ledger, span.path)) and (near := self._nearest(span)):
            return self.reading(f"{span} is not among its {file.end_line:,} lines; cite from", near)
        if stored := files.get(ledger, span.path):
            reason = stored.skipped or "empty"
            return self._searching(f"{span.path} has no lines to cite: it is {reason}")
        several = self._names.candidates(span.path)
        paths = several or self._names.namesakes(span.path)
        # It most likely meant one that it has read.
        known = self._names.read_paths
        paths = ([path for path in paths if path in known] or paths)[:_MOST_FILES]
        problem = f"{len(several):,} files are called" if several else "there is no file"
        places = [place for path in paths if (place := self._nearest(span._replace(path=path)))]
        if places:
            return self.reading(f"{problem} {span.path}; cite the right one by its path", *places)
        return self._searching(f"{problem} {span.path}")

    def for_misquote(self, quote: str) -> Remedy:
        shown = misquotes.shown(quote)
        if name := quotes.name_in(quote):
            advice = f"not in the cited files: {shown}; drop its backticks, or cite it"
            return Remedy(advice, Step.of("refs", name))
        problem = f"not in the cited lines: {shown}"
        cited = [Span(*each[:3]) for each in self._claim.citations if each.chunk_ids]
        # Lines that merely have a `;` or a `return None` too are not the ones that were meant.
        paths = dict.fromkeys(span.path for span in cited if quotes.telling_words(quote))
        for path in paths:
            if lines := self._names.sources.file(path).listing.only_place(quote):
                span = Span(path, *lines)
                return self.reading(f"{problem}; cite {span}, which has it", span)
        return self.reading(f"{problem}; drop it, or copy it exactly from", *cited)

    def _nearest(self, span: Span) -> Span | None:
        """Those of the lines that the file has, or else all of it."""
        file = chunks.whole_file(self._ledger, span.path)
        if file is None or not file.end_line:
            return None
        first, last = sorted(max(line, 1) for line in (span.start_line, span.end_line))
        return Span(span.path, first, min(last, file.end_line)) if first <= file.end_line else file

    def _searching(self, problem: str) -> Remedy:
        statement = re.sub(r"(?<!\S)\S+[:#]L?\d\S*", "", self._claim.text)  # less its citations
        words = " ".join(re.findall(r"\w+", statement))[:_QUERY_CHARS]
        return Remedy(f"{problem}; find the code to cite", Step.of("search", words or "."))

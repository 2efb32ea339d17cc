"""A note as it stands in this checkout: its text, at the lines where its code is now."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from auwai.advice import Step
from auwai.arguments import bounded, by_prefix
from auwai.checkout.spans import Span
from auwai.errors import NotFound
from auwai.ledger import Ledger, disputes, findings, notes
from auwai.ledger.disputes import Dispute
from auwai.ledger.findings import StoredFinding
from auwai.ledger.notes import Part, StoredNote
from auwai.notes.citations import NoteCitation, anchor_of, as_shown, judge, whole_freshness
from auwai.references.absence import Replayer
from auwai.references.absence_claims import EARLIER_SENTENCES, Sentence
from auwai_protocol import limits
from auwai_protocol.freshness import HOLDING, LOST
from auwai_protocol.note_text import MOST_RELAYED, joined, notes_named_in
from auwai_protocol.terms import Freshness, NoteKind, PartStatus, Severity

_Holding = dict[str, bool]  # by the start of a note's id


class Note(NamedTuple):
    """What an agent wrote about some code. Its text is that agent's word, and no evidence."""

    note_id: str
    kind: NoteKind
    question: str | None
    text: str
    author: str
    principal: str | None
    freshness: Freshness
    citations: list[NoteCitation]
    disputes: list[Dispute]
    severity: Severity | None  # of a finding
    changed: float  # the share of its cited lines that have changed or gone
    fixed_elsewhere: bool = False  # a finding, which is resolved by a change that is not here

    def touches(self, spans: Collection[Span]) -> bool:
        return any(citation.touches(spans) for citation in self.citations)


class LocatedNote:
    """A stored note, judged against the checkout. It can be shown whole or in part."""

    def __init__(self, ledger: Ledger, stored: StoredNote, holding: _Holding | None = None) -> None:
        self.stored, self._ledger = stored, ledger
        self._judged = [judge(ledger, cited) for cited in stored.citations]
        self.citations = [each.citation for each in self._judged]
        self.freshness = whole_freshness(self.citations)
        holding = {} if holding is None else holding
        relayed = (part.text for part in stored.parts if part.status == "relayed")
        self._lapsed = {
            prefix
            for prefix in notes_named_in(" ".join(relayed))
            if not _still_holds(ledger, prefix, holding)
        }
        self._new_uses = self._uses_left_out() if self.holds else {}
        if (self._lapsed or self._new_uses) and self.holds:
            self.freshness = "changed"
        self.disputes = disputes.of_note(ledger, stored.note_id)

    @property
    def holds(self) -> bool:
        return self.freshness in HOLDING

    @cached_property
    def finding(self) -> StoredFinding | None:
        is_finding = self.stored.kind == "finding"
        return findings.get(self._ledger, self.stored.note_id) if is_finding else None

    @property
    def is_fixed_here(self) -> bool:
        """A finding that was resolved with a fix is a note only where the fix is lacking."""
        return bool(self.finding and self.finding.with_fix) and not self.holds

    @property
    def new_use(self) -> Span | None:
        """A use that the note says there is none of."""
        return next(iter(self._new_uses.values()), None)

    @cached_property
    def _shown(self) -> dict[NoteCitation, NoteCitation]:
        pairs = zip(self.stored.citations, self.citations, strict=True)
        return {now: as_shown(self._ledger, cited, now) for cited, now in pairs}

    @property
    def shown_freshness(self) -> Freshness:
        is_lost = self.freshness in LOST
        return whole_freshness([*self._shown.values()]) if is_lost else self.freshness

    @cached_property
    def parts(self) -> list[Part]:
        """The sentences, with their quotes and the present numbers of their lines."""
        parts = self.stored.parts
        if any(part.quotes and part.shared_text is None for part in parts):
            from auwai.notes.quotes import CitedText

            text = CitedText(self._ledger, [it.span if it.holds else None for it in self.citations])
            parts = [part._replace(text=text.restored(part)) for part in parts]
        if self.stored.kind == "answer":
            return [it._replace(text=self._up_to_date(at, it)) for at, it in enumerate(parts)]
        from auwai.notes.sentences import sentences

        return [part._replace(text=each) for part in parts for each in sentences(part.text)]

    def whole(self) -> Note:
        if self.stored.kind == "answer":
            return self.excerpt(range(len(self.parts)))
        return self._as_note(" ".join(part.text for part in self.stored.parts), self.citations)

    def excerpt(self, chosen: Collection[int]) -> Note:
        """Only some of its parts. An answer then has only their citations."""
        citations = self.citations
        if self.stored.kind == "answer":
            cited = {place for at in chosen for place in self.parts[at].citations}
            citations = [each for place, each in enumerate(citations) if place in cited]
        return self._as_note(joined(self._with_gaps(chosen)), citations)

    def _with_gaps(self, chosen: Collection[int]) -> Iterator[tuple[str, PartStatus]]:
        for at, part in enumerate(self.parts):
            if at in chosen:
                yield part.text, part.status
            elif at == 0 or at - 1 in chosen:
                yield "…", "stated"

    def _as_note(self, text: str, citations: list[NoteCitation]) -> Note:
        it, lines = self.stored, sum(each.lines for each in self._judged)
        same = sum(each.same_lines for each in self._judged)
        finding, citations = self.finding, [self._shown[each] for each in citations]
        return Note(
            *(it.note_id, it.kind, it.question, text, it.author, it.principal),
            self.shown_freshness,
            *(citations, self.disputes, finding.severity if finding else None),
            changed=max(round(1 - same / lines, 2), 0.01) if same < lines else 0.0,
            fixed_elsewhere=bool(finding and finding.with_fix) and self.holds,
        )

    def _uses_left_out(self) -> dict[int, Span]:
        """By its place, for each part that claims an absence which is no longer so, one use."""
        parts = self.stored.parts if self.stored.kind in ("answer", "fact") else []
        found, replayer = dict[int, Span](), Replayer(self._ledger)
        for at, part in enumerate(parts):
            places = part.citations if self.stored.kind == "answer" else range(len(self.citations))
            sentence = Sentence(part.text, [self.citations[place].span for place in places])
            uses = [use for each in replayer.oversights(sentence) for use in each.resolved]
            # The lines of a relayed part are not this note's, so it may have given any use.
            near = parts[max(at - EARLIER_SENTENCES, 0) : at + 1]
            if uses and not any(each.status == "relayed" for each in near):
                found[at] = uses[0]
        return found

    def _up_to_date(self, at: int, part: Part) -> str:
        now = [self.citations[place] for place in part.citations]
        then = [anchor_of(self.stored.citations[place]).recorded for place in part.citations]
        moves = {old: new.span for old, new in zip(then, now, strict=True) if old != new.span}
        text = part.text
        if moves:
            from auwai.notes.sentences import renumbered

            text = renumbered(text, then, moves)
        if not all(each.holds for each in now):
            return f"[its code has changed: {text}]"
        if use := self._new_uses.get(at):
            return f"[there is now a use at {use}: {text}]"
        has_lapsed = part.status == "relayed" and self._lapsed.intersection(notes_named_in(text))
        return f"[its note no longer holds: {text}]" if has_lapsed else text


def _still_holds(ledger: Ledger, prefix: str, holding: _Holding) -> bool:
    """Of a note that another one relays. Notes may relay each other in a circle."""
    if prefix not in holding:
        holding[prefix] = len(holding) < MOST_RELAYED
        found = notes.by_id_prefix(ledger, prefix).values() if holding[prefix] else []
        sources = (LocatedNote(ledger, stored, holding) for stored in found)
        holding[prefix] = any(note.holds and not note.disputes for note in sources)
    return holding[prefix]


def note_named(ledger: Ledger, prefix: str) -> StoredNote:
    prefix = bounded("the note's id", prefix, limits.ID_CHARS)
    for spelling in (prefix, prefix.lower()):
        if note := by_prefix("note", spelling, notes.by_id_prefix(ledger, spelling)):
            return note
    raise NotFound(f"no note is called {prefix}; see ", Step.of("notes list"))

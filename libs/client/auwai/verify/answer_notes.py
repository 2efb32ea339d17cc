"""From a checked answer to the parts and citations of its note."""

from collections.abc import Callable, Iterator, Sequence
from typing import cast

from auwai.anchors.location import Anchor
from auwai.ledger import Ledger
from auwai.ledger.claims import StoredClaim
from auwai.ledger.notes import Part, Quote
from auwai.notes.quotes import CitedText
from auwai.verify.answers import Fragment, Statement
from auwai.verify.claims import evidence_of
from auwai_protocol import limits
from auwai_protocol.freshness import Cited
from auwai_protocol.note_text import HIDDEN
from auwai_protocol.terms import PartStatus

_LONGEST_BLOCK = 400  # a note passes on conclusions, and `read note:ID` gives the code


def as_note(
    ledger: Ledger,
    checked: Sequence[tuple[Statement, StoredClaim]],
    shared_form: Callable[[Fragment], str],
) -> tuple[list[Part], list[Cited]]:
    """Failed claims are left out. Only the lines of verified ones become the note's citations."""
    kept = [pair for pair in checked if pair[1].status in ("verified", "relayed", "uncited")]
    places: dict[Anchor, int] = {}
    cited: list[tuple[int, ...]] = []
    for _, claim in _within_limits(kept):
        own = evidence_of(claim) if claim.status == "verified" else []
        cited.append(tuple(places.setdefault(it.anchor, len(places)) for it in own if it.anchor))
    if not places:
        return [], []
    text = CitedText(ledger, [anchor.recorded for anchor in places])
    parts = [
        _part(said, cast(PartStatus, claim.status), own, text, shared_form)
        for (said, claim), own in zip(kept, cited, strict=False)
    ]
    return [part for part in parts if part.text], [Cited(*anchor) for anchor in places]


def _within_limits(
    kept: Sequence[tuple[Statement, StoredClaim]],
) -> Iterator[tuple[Statement, StoredClaim]]:
    characters = citations = 0
    for said, claim in kept[: limits.PARTS_PER_NOTE]:
        characters += max(len(claim.text), len(claim.shared_text)) + len(HIDDEN) * len(said.quotes)
        citations += len(said.cited)
        if characters > limits.NOTE_CHARS or citations > limits.CITATIONS_PER_NOTE:
            return
        yield said, claim


def _part(
    said: Statement,
    status: PartStatus,
    cited: tuple[int, ...],
    text: CitedText,
    shared_form: Callable[[Fragment], str],
) -> Part:
    fragments = list(said.fragments)
    if status == "verified":
        inline = [fragment.text for fragment in fragments if fragment.kind == "code"]
        for quote in said.quotes:
            is_block = not any(quote in each for each in inline)
            code = " ".join(quote.split())
            if is_block and len(code) <= _LONGEST_BLOCK and text.reference(code, cited):
                fragments += [Fragment("prose", " "), Fragment("code", code)]
    quotes: list[Quote | None] = []
    for fragment in fragments:
        if fragment.kind == "code" and shared_form(fragment) == HIDDEN:
            quotes.append(text.reference(fragment.text, cited))
        else:
            quotes += [None] * str(fragment).count(HIDDEN)
    whole = Statement(fragments)
    fits = len(quotes) <= limits.QUOTES_PER_PART
    return Part(whole.wording(), status, cited, whole.wording(shared_form), tuple(quotes * fits))

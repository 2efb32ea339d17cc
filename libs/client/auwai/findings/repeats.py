"""Whether a new finding says what an open one already does."""

from auwai.checkout.spans import Span
from auwai.findings.finding import Finding
from auwai.findings.nearby import open_findings_near
from auwai.ledger import Ledger, chunks
from auwai.parsing.terms import stems_of
from auwai_protocol.words import FILLER

_ALIKE = 0.5  # the share of their stems that the two have in common


def repeated_by(ledger: Ledger, new: Finding, span: Span) -> Finding | None:
    """The open finding on some of these lines that is most like the new one, if any is much so."""
    near = open_findings_near(ledger, chunks.overlapping(ledger, span))
    stems = _stems(new.text)
    others = (it for it in near if it.touches(span) and it.finding_id != new.finding_id)
    likeness = {it: _likeness(stems, _stems(it.text)) for it in others}
    return max(
        (it for it in likeness if likeness[it] >= _ALIKE), key=likeness.__getitem__, default=None
    )


def _stems(text: str) -> set[str]:
    return {stem for word in text.split() if word.lower() not in FILLER for stem in stems_of(word)}


def _likeness(these: set[str], those: set[str]) -> float:
    return 2 * len(these & those) / (len(these) + len(those) or 1)

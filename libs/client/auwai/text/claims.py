"""Claims, and the verdict on an answer."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from auwai.advice import Wording
from auwai.text.notes import short_id
from auwai.text.phrases import count, one_line
from auwai.text.view import Table, View
from auwai.verify.claims import Claim
from auwai_protocol import limits

if TYPE_CHECKING:  # which loads the Markdown parser
    from auwai.verify.verdict import CheckedClaim, Verdict

_MOST_WARNINGS = 3
_FAILED_WIDTH = 200  # enough to know it by


def claims_view(found: list[Claim]) -> View:
    rows = ((c.status, one_line(c.session), one_line(c.text, limits.NOTE_CHARS)) for c in found)
    table = Table(("Status", "Session", "Claim"), rows)
    return View(map(claim_row, found), [] if found else ["No claims."], table)


def claim_row(claim: "Claim | CheckedClaim", width: int = limits.NOTE_CHARS) -> str:
    return f"{claim.status:9}  {one_line(claim.text, width)}"


def verdict_view(
    verdict: "Verdict", wording: Wording, *, strict: bool = False, first_hand: bool = False
) -> View:
    """One line of totals, and the claims that failed. The agent knows what else it wrote."""
    passing = {"verified", *["relayed"] * (not first_hand), *["uncited"] * (not strict)}
    failed = [claim for claim in verdict.claims if claim.status not in passing]
    doubts = dict.fromkeys(each for claim in verdict.claims for each in claim.warnings)
    warnings = [f"warning: {one_line(each)}" for each in doubts][:_MOST_WARNINGS]
    if all(claim.status == "uncited" for claim in verdict.claims):
        return View(
            [], [*warnings, "The answer cites nothing. Cite lines as PATH:LINE or PATH:A-B."]
        )
    totals = _totals(verdict)
    if any(claim.status == "uncited" for claim in failed):
        totals += " Give each uncited statement a citation, as PATH:LINE or PATH:A-B, or drop it."
    return View([totals, *_explained(failed, wording)], warnings)


def _totals(verdict: "Verdict") -> str:
    statuses = Counter(claim.status for claim in verdict.claims)
    totals = f"{statuses.pop('verified', 0):,} of {count(len(verdict.claims), 'claim')} verified"
    totals += "".join(f", {number:,} {status}" for status, number in statuses.most_common())
    return f"{totals}." + (f" Kept as note {short_id(verdict.note_id)}." if verdict.note_id else "")


def _explained(claims: "Iterable[CheckedClaim]", wording: Wording) -> Iterator[str]:
    for claim in claims:
        yield claim_row(claim, _FAILED_WIDTH)
        for advice, command in claim.remedies:
            yield f"           {one_line(advice)}: {wording.step(command)}"

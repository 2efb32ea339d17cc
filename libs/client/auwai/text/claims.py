"""Claims, and the verdict on an answer."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from auwai.advice import Wording
from auwai.text.phrases import count, one_line
from auwai.text.view import Table, View
from auwai.verify.claims import Claim
from auwai_protocol import limits

if TYPE_CHECKING:  # which loads the Markdown parser
    from auwai.verify.verdict import CheckedClaim, Verdict


def claims_view(found: list[Claim]) -> View:
    rows = ((c.status, one_line(c.session), one_line(c.text, limits.NOTE_CHARS)) for c in found)
    table = Table(("Status", "Session", "Claim"), rows, if_empty="No claims.")
    return View(map(claim_row, found), table=table)


def claim_row(claim: "Claim | CheckedClaim", width: int = limits.NOTE_CHARS) -> str:
    return f"{claim.status:9}  {one_line(claim.text, width)}"


def verdict_view(verdict: "Verdict", wording: Wording, *, strict: bool) -> View:
    remarks = [_totals(verdict)]
    if strict and {"uncited"} < {claim.status for claim in verdict.claims}:
        remarks.append(
            "Give each uncited statement a citation, as PATH:LINE or PATH:A-B, or drop it."
        )
    return View(_explained(verdict.claims, wording), remarks)


def failures_view(verdict: "Verdict", wording: Wording) -> View:
    failed = (claim for claim in verdict.claims if claim.status not in ("verified", "uncited"))
    return View(_explained(failed, wording), [_totals(verdict)])


def _totals(verdict: "Verdict") -> str:
    if all(claim.status == "uncited" for claim in verdict.claims):
        return "The answer cites nothing. Cite lines as PATH:LINE or PATH:A-B."
    verified = sum(claim.status == "verified" for claim in verdict.claims)
    return f"{verified:,} of {count(len(verdict.claims), 'claim')} verified."


def _explained(claims: "Iterable[CheckedClaim]", wording: Wording) -> Iterator[str]:
    for claim in claims:
        yield claim_row(claim)
        for advice, command in claim.remedies:
            yield f"           {one_line(advice)}: {wording.step(command)}"

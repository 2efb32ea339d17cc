"""What `Auwai.refs` and `Auwai.impact` do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from auwai.advice import Argument
from auwai.api.context import PathLike, typed_path
from auwai.api.frontend import Frontend
from auwai.checkout.spans import Span
from auwai.errors import BadInput
from auwai.workspace import Workspace

if TYPE_CHECKING:
    from auwai.impact.results import Impact


def place_of(work: Workspace, at: PathLike | None) -> Span | None:
    if at is None:
        return None
    from auwai.reading.targets import resolve

    return resolve(work, typed_path(at), exact=True)


def impact(
    work: Workspace,
    frontend: Frontend,
    symbol: str | None,
    at: PathLike | None,
    ref: str | None,
    limits: tuple[int, int],
) -> Impact:
    """`limits` are the depth and the tokens."""
    from auwai.impact.results import Budget, impact_of_diff, impact_of_name
    from auwai.text.impact import impact_view

    budget = Budget(*limits, lambda it: frontend.size_of(it, impact_view(it)), frontend.note_size)
    if symbol is not None and ref is None:
        found = impact_of_name(work, symbol, place_of(work, at), budget)
    elif ref is not None and symbol is None and at is None:
        found = impact_of_diff(work, ref, budget)
    else:
        raise BadInput(
            "give either a name, perhaps with ", Argument("at"), ", or ", Argument("diff")
        )
    if found.notes:
        from auwai.notes.offering import hand_over

        hand_over(work, found.notes)
    return found

"""What `Auwai.review` does."""

from collections.abc import Iterable
from typing import get_args

from auwai.advice import Argument
from auwai.api.context import CallContext
from auwai.api.pages import Pager
from auwai.arguments import bounded, one_of, storable
from auwai.errors import BadInput
from auwai.notes.offering import hand_over
from auwai.reading.pages import first_page
from auwai.review.check import check
from auwai.review.record import Reason, Review, ReviewPage
from auwai.review.reviewer import Reviewer
from auwai.review.unread import Unread
from auwai.text.review import reading_step
from auwai.workspace import Workspace
from auwai_protocol import limits


def reviewer_named(by: str | None, *, remote: bool) -> Reviewer:
    name = None if by is None else bounded(Argument("by"), by, limits.ID_CHARS)
    reviewer = Reviewer(name, remote)
    if reviewer.principal and not remote:
        raise BadInput("only the service knows principals; add ", Argument("remote"))
    return reviewer


def reasons_in(require: str | Iterable[str] | None) -> list[Reason]:
    """Each word may be several, with commas between them."""
    every: tuple[Reason, ...] = get_args(Reason)
    if require is None:
        return list(every)
    given = require if isinstance(require, Iterable) and not isinstance(require, str) else [require]
    words = ",".join(storable(Argument("require"), each) for each in given).split(",")
    chosen = {one_of("require", word.strip(), every) for word in words}
    return [reason for reason in every if reason in chosen]


def review(
    work: Workspace, context: CallContext, ref: str, reviewer: Reviewer, required: list[Reason]
) -> Review:
    _pull_notes(work, reviewer)
    found = check(work, ref, reviewer, required, context.frontend.note_size).review
    hand_over(work, found.notes)
    return found


def review_and_read(
    work: Workspace,
    context: CallContext,
    ref: str,
    reviewer: Reviewer,
    required: list[Reason],
    max_bytes: int,
) -> Review:
    """A page brings the notes on its own lines, as any read does."""
    if reviewer.name:
        raise BadInput(
            *(Argument("read"), " delivers to this session, so it does not go with "),
            Argument("by"),
        )
    _pull_notes(work, reviewer)
    again = reading_step(ref, required, remote=reviewer.remote)
    checked = check(work, ref, reviewer, required, None)
    with work.ledger.reading():
        unread = Unread(work.ledger, checked, max_bytes)
        pager = Pager(context, max_bytes, lambda _: again, margin=unread.margin)
        page, _ = delivery = first_page(work, unread.spans, pager.budget)
    was_taken = pager.deliver(work, page, delivery.credit)
    given = ReviewPage(page.chunks, *unread.margin(page), page.notices, page.notes)
    return (unread.after(page) if was_taken else checked.review)._replace(page=given)


def _pull_notes(work: Workspace, reviewer: Reviewer) -> None:
    if reviewer.remote:
        from auwai.sync.exchange import pull_notes

        pull_notes(work)

"""`auwai review`: holds a reviewer's reads against the items of a change."""

from typing import NamedTuple

from auwai.checkout.spans import Span
from auwai.indexing.diff import Diff, diff_since
from auwai.ledger import chunks, notes
from auwai.notes.excerpts import Size
from auwai.references.uses import open_usage
from auwai.review.items import checklist
from auwai.review.record import Item, Reason, Review
from auwai.review.reviewer import ReadLines, Reviewer, chunks_around, has_all, lines_read
from auwai.workspace import Workspace

_CONTEXT_LINES = 3


class Checked(NamedTuple):
    """A review, with what it was made from."""

    review: Review
    diff: Diff
    read: ReadLines  # in and around its items


def check(
    work: Workspace, ref: str, reviewer: Reviewer, required: list[Reason], note_size: Size | None
) -> Checked:
    """Without a `note_size` it has no notes."""
    ledger = work.ledger
    with open_usage(work) as usage:
        diff = diff_since(work.root, ledger, ref)
        items, sampled, definitions = checklist(work, usage, diff)
        near = chunks_around(work, map(with_context, items))
        emptied = {it.path for it in diff.hunks if not chunks.of_files(ledger, [it.path])}
        files = sorted({*diff.deleted, *emptied}), diff.skipped
        review = Review(
            False, diff.base, reviewer.in_words(work), required, items, sampled, *files, [], 0
        )
        if note_size and notes.exist(ledger):
            from auwai.review.noted import notes_on_change

            shown, omitted = notes_on_change(work, diff, definitions, note_size)
            review = review._replace(notes=shown, omitted_notes=omitted)
    read = lines_read(work, reviewer, near)
    return Checked(judged(review, read), diff, read)


def judged(review: Review, read: ReadLines) -> Review:
    items = [item._replace(read=has_all(read, item.span)) for item in review.items]
    review = review._replace(items=items)
    return review._replace(ok=not review.due)


def with_context(item: Item) -> Span:
    """It may run past either end of its file."""
    return Span(item.path, item.start_line - _CONTEXT_LINES, item.end_line + _CONTEXT_LINES)

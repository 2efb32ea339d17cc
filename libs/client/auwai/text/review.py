"""What a reviewer has yet to read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from auwai.advice import Step, Wording
from auwai.review.record import Item, Reason, Review
from auwai.text.margins import uses_of
from auwai.text.notes import notes_lines
from auwai.text.phrases import count, first_names, one_line, place
from auwai.text.view import View


def reading_step(ref: str, required: Sequence[Reason], *, remote: bool) -> Step:
    require = ",".join(required) if len(required) < len(get_args(Reason)) else None
    return Step.of("review", ref, read=True, require=require, remote=remote)


def review_view(review: Review, wording: Wording, ref: str, *, remote: bool) -> View:
    return View(_lines(review, wording.step(reading_step(ref, review.required, remote=remote))))


def _lines(review: Review, way_to_read: str) -> Iterator[str]:
    """Items that are read are only counted."""
    total = sum(item.reason in review.required for item in review.items)
    if review.items:
        done = f"{total - len(review.due):,} of {count(total, 'required item')}"
        yield f"{done} read by {one_line(review.reviewer)}."
    else:
        yield "No line has to be read."
    for reason in get_args(Reason):
        items = [item for item in review.items if item.reason == reason]
        if unread := [item for item in items if not item.read]:
            optional = "" if reason in review.required else ", not required"
            yield f"== {reason}: {len(unread):,} of {len(items):,} unread{optional}"
            yield from _item_rows(unread)
    if sampled := review.sampled:
        shares = [f"{it.listed} of {count(it.total, it.reason)} of {it.name}" for it in sampled]
        yield f"== sampled: {first_names(shares)}"
    if review.deleted:
        yield f"== deleted: {first_names(review.deleted)}"
    if review.skipped:
        yield f"== changed, but not indexed: {first_names(review.skipped)}"
    yield from notes_lines(review.notes)
    if review.omitted_notes:
        yield f"({count(review.omitted_notes, 'more note')})"
    if not review.ok:
        yield f"== next: {way_to_read}"


def _item_rows(items: Sequence[Item]) -> Iterator[str]:
    """One for each file and what it uses."""
    grouped = defaultdict(list)
    for item in items:
        lines = place("", item.start_line, item.end_line).removeprefix(":")
        grouped[item.path, uses_of([item])].append(lines)
    return (f"{one_line(path)}:{','.join(at)}{uses}" for (path, uses), at in grouped.items())

"""A page of source as a review delivers it: beside its diff, and under what it uses."""

from collections.abc import Iterator, Sequence

from auwai.checkout.spans import Span, joined
from auwai.reading.pages import Page
from auwai.review.record import Edit, Item, Margin
from auwai.text.phrases import count, first_names, numbered, place


def marked_lines(page: Page, margin: Margin) -> Iterator[str]:
    """As a diff marks them, under a heading for each run of lines."""
    rows = {(it.path, n): row for it in page.chunks for n, row in numbered(it.text, it.start_line)}
    added = {(it.path, it.start_line + n) for it in margin.edits for n in range(it.added)}
    edits = {edit[:2]: edit for edit in margin.edits}
    for run in _runs(page):
        yield f"== {place(*run)}{uses_of([it for it in margin.items if run.overlaps(it.span)])}"
        for number in range(run.start_line, run.end_line + 1):
            key = run.path, number
            yield from _removed(edits.pop(key, None))
            yield "+" * (key in added) + rows[key]
        if (below := (run.path, run.end_line + 1)) not in rows:
            yield from _removed(edits.pop(below, None))
    yield f"== {count(margin.left, 'item')} left" if margin.left else "== all read"


def _runs(page: Page) -> list[Span]:
    """The page's lines in their order, without the breaks between chunks."""
    runs: list[Span] = []
    for excerpt in page.chunks:
        both = joined([*runs[-1:], excerpt.span])
        if runs and len(both) == 1:
            runs[-1:] = both
        else:
            runs.append(excerpt.span)
    return runs


def _removed(edit: Edit | None) -> Iterator[str]:
    if edit:
        yield from (f"-\t{line}" for line in edit.removed)
        if edit.omitted:
            yield f"- ({count(edit.omitted, 'more removed line')})"


def uses_of(items: Sequence[Item]) -> str:
    sure = [item for item in items if item.certainty == "resolved"]
    names = sorted({name for item in sure or items for name in item.uses})
    return f"  {'uses' if sure else 'may use'} {first_names(names)}" if names else ""

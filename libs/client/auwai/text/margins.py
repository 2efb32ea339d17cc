"""A page of source as a review delivers it: beside its diff, and under what it uses."""

from collections.abc import Iterator, Sequence

from auwai.reading.pages import Page
from auwai.review.record import Edit, Item, Margin
from auwai.text.phrases import count, first_names, numbered_rows, place


def marked_lines(page: Page, margin: Margin) -> Iterator[str]:
    """As a diff marks them, under a heading for each run of lines."""
    rows = numbered_rows(page.chunks)
    added = {(it.path, it.start_line + n) for it in margin.edits for n in range(it.added)}
    edits = {edit[:2]: edit for edit in margin.edits}
    for run in page.runs():
        yield f"== {place(*run)}{uses_of([it for it in margin.items if run.overlaps(it.span)])}"
        for number in range(run.start_line, run.end_line + 1):
            key = run.path, number
            yield from _removed(edits.pop(key, None))
            yield "+" * (key in added) + rows[key]
        if (below := (run.path, run.end_line + 1)) not in rows:
            yield from _removed(edits.pop(below, None))
    yield f"== {count(margin.left, 'item')} left" if margin.left else "== all read"


def _removed(edit: Edit | None) -> Iterator[str]:
    if edit:
        yield from (f"-\t{line}" for line in edit.removed)
        if edit.omitted:
            yield f"- ({count(edit.omitted, 'more removed line')})"


def uses_of(items: Sequence[Item]) -> str:
    sure = [item for item in items if item.certainty == "resolved"]
    names = sorted({name for item in sure or items for name in item.uses})
    return f"  {'uses' if sure else 'may use'} {first_names(names)}" if names else ""

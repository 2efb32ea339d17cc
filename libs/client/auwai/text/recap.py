"""A session's recap."""

from collections.abc import Iterator
from itertools import groupby

from auwai.advice import Argument, Wording
from auwai.checkout.spans import Span, without
from auwai.reading.recap import Recap
from auwai.text.claims import claim_row
from auwai.text.findings import finding_row
from auwai.text.phrases import one_line
from auwai.text.view import View

_ROWS = 40  # of each section
_WIDTH = 160


def recap_view(summary: Recap, wording: Wording) -> View:
    return View(_lines(summary, wording))


def _lines(summary: Recap, wording: Wording) -> Iterator[str]:
    fresh, changed = (
        [Span(*read[:3]) for read in summary.reads if read.freshness == freshness]
        for freshness in ("fresh", "changed")
    )
    printed = _files(_only_printed(fresh, summary.confirmed))
    yield f"Session {summary.session}" + (f": {one_line(summary.title)}" if summary.title else "")
    sections = {
        "Changed since it was read": _files(changed),
        "Read": _files(fresh),
        "Only printed, with no hook to confirm it": printed
        if summary.confirmed
        else ["all"][: len(fresh)],
        "Findings": [finding_row(finding, _WIDTH) for finding in summary.findings],
        "Claims": [claim_row(claim, _WIDTH) for claim in summary.claims],
    }
    for title, rows in sections.items():
        if rows:
            yield f"{title}:"
            yield from (f"  {row}" for row in rows[-_ROWS:])
        if len(rows) > _ROWS:
            where = wording.hint(", which ", Argument("json"), " lists")
            yield f"  and {len(rows) - _ROWS:,} more{where}"


def _files(spans: list[Span]) -> list[str]:
    return [
        one_line(f"{path}: {', '.join(f'{it.start_line}-{it.end_line}' for it in group)}", 400)
        for path, group in groupby(spans, lambda span: span.path)
    ]


def _only_printed(read: list[Span], confirmed: list[Span]) -> list[Span]:
    known = {
        path: [it[1:] for it in group] for path, group in groupby(confirmed, lambda it: it.path)
    }
    return [
        Span(it.path, *lines) for it in read for lines in without([it[1:]], known.get(it.path, []))
    ]

"""A session's recap."""

from collections.abc import Iterator
from itertools import groupby

from auwai.advice import Argument, Wording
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
    def files(freshness: str) -> list[str]:
        chosen = (read for read in summary.reads if read.freshness == freshness)
        return [
            one_line(f"{path}: {', '.join(f'{r.start_line}-{r.end_line}' for r in group)}", 400)
            for path, group in groupby(chosen, lambda read: read.path)
        ]

    yield f"Session {summary.session}" + (f": {one_line(summary.title)}" if summary.title else "")
    sections = {
        "Changed since it was read": files("changed"),
        "Read": files("fresh"),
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

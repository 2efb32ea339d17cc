"""`recap`."""

from collections.abc import Iterator
from itertools import groupby

import click

from auwai import recap as recaps
from auwai.cli.claims import claim_row
from auwai.cli.command import Command, workspace
from auwai.cli.findings import finding_row
from auwai.cli.output import show
from auwai.cli.wording import one_line

_ROWS = 40  # of each section; `--json` has them all
_WIDTH = 160


@click.command(cls=Command)
def recap() -> None:
    """Show what this session has read, found and claimed, and what has changed since.

    \b
    Example:
      auwai recap --session review
    """
    with workspace() as work:
        summary = recaps.recap(work)
    show(summary, _lines(summary))


def _lines(summary: recaps.Recap) -> Iterator[str]:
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
            yield f"  and {len(rows) - _ROWS:,} more, which --json lists"

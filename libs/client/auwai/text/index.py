"""The index, its chunks, and what is odd about its files."""

from collections import Counter
from collections.abc import Iterable, Sequence

from auwai.advice import Argument, Wording
from auwai.checkout.spans import Chunk
from auwai.indexing.indexer import IndexReport
from auwai.ledger.files import Notice
from auwai.text.phrases import count, one_line, place
from auwai.text.view import Table, View

_MOST_NAMED_FILES = 5


def index_view(report: IndexReport, wording: Wording) -> View:
    lines = [
        f"Snapshot {report.snapshot}: {count(report.files, 'file')}, "
        f"{count(report.chunks, 'chunk')}, {report.changed_files:,} changed."
    ]
    if reasons := Counter(file.reason for file in report.skipped):
        tally = ", ".join(f"{number:,} {reason}" for reason, number in reasons.most_common())
        lines.append(f"Skipped: {tally}." + wording.hint(" ", Argument("json"), " lists them."))
    return View(lines, notice_lines(report.notices))


def notice_lines(notices: Sequence[Notice]) -> list[str]:
    """One line for each cause."""
    lines = []
    for message in dict.fromkeys(each.message for each in notices):
        paths = [one_line(each.path) for each in notices if each.message == message]
        more = len(paths) - _MOST_NAMED_FILES
        named = ", ".join(paths[:_MOST_NAMED_FILES]) + f" and {more:,} more" * (more > 0)
        lines.append(f"{named}: {message}.")
    return lines


def chunks_view(chunks: Iterable[Chunk], *footer: str) -> View:
    rows = list(map(_cells, chunks))
    lines = ("{}  {:5}  {}  {}".format(*row).rstrip() for row in rows)
    return View([*lines, *footer], table=Table(("ID", "Tokens", "Where", "Symbol"), rows, footer))


def _cells(chunk: Chunk) -> tuple[str, int, str, str]:
    return chunk.chunk_id[:12], chunk.tokens, place(*chunk.span), one_line(chunk.symbol or "")

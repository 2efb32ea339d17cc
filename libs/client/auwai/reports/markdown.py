"""Coverage and open findings as a comment on a pull request.

All that anyone has written goes in code spans. Backslashes would stop Markdown and HTML, but not
what a forge adds afterwards: mentions, issue numbers, bare links, emoji and formulas.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import get_args

from auwai.checkout.spans import Span, merged
from auwai.findings.finding import Finding
from auwai.printable import escaped
from auwai.reports.record import FileCoverage, Report
from auwai.review.record import Item, Reason, Review
from auwai_protocol.freshness import in_words
from auwai_protocol.redaction import redact

# Two tables of the first size, three of the second and the rest fit a GitHub comment's 65,536.
_TABLE_BYTES, _REVIEW_BYTES = 24_000, 4000
_MOST_FILES, _MOST_RANGES, _TEXT_CHARS = 25, 6, 600
_MOST_BACKTICKS = 16  # renderers give up on a long fence, and would then take the text for markup


def render(report: Report) -> str:
    review = _review(report.review()) if report.review else ()
    blocks = [*_coverage(report), *review, *_findings(report), *_unread(report), _footer(report)]
    return "\n\n".join(blocks) + "\n"


def _coverage(report: Report) -> Iterator[str]:
    counts = report.counts
    scope = f" of the changes since {_code(report.diff.ref)}" if report.diff else ""
    yield f"## {'Team read' if report.of_team else 'Read'} coverage{scope}"
    if not report.files:
        yield "No indexed line has changed." if report.diff else "No line is indexed."
        return
    read, lines = sum(f.read_lines for f in report.files), sum(f.lines for f in report.files)
    chunks = counts.covered_chunks, counts.read_chunks, counts.complete_chunks
    yield _table(
        ("Chunks covered", "Chunks read", "Chunks read whole", "Lines read"),
        [(*(_share(part, counts.total_chunks) for part in chunks), _share(read, lines))],
    )


def _review(review: Review) -> Iterator[str]:
    if items := review.items:
        yield f"### Review by {_code(review.reviewer)}"
        groups = [[item for item in items if item.reason == reason] for reason in get_args(Reason)]
        shares = (_share(sum(it.read for it in each), len(each)) if each else "" for each in groups)
        yield _table(("Changed passages read", "Callers read", "Tests read"), [tuple(shares)])
    if unread := list(map(_item_row, review.due)):
        yield _table(("Unread", "Where", "Uses"), unread, _MOST_FILES, _REVIEW_BYTES)
    aside = [
        (_code(redact(it.name)), f"sampled: {it.listed} of its {it.total:,} {it.reason}s")
        for it in review.sampled
    ]
    aside += ((_code(path), "deleted") for path in review.deleted)
    aside += ((_code(path), "changed, but not indexed") for path in review.skipped)
    if aside:
        yield _table(("Not asked for in full", "Why"), aside, _MOST_FILES, _REVIEW_BYTES)
    if review.notes:
        total = len(review.notes) + review.omitted_notes
        yield f"### Findings and notes that the change touches or outdates: {total:,}"
        rows = [
            (it.kind, it.freshness, _code(redact(it.text)), _code(it.author)) for it in review.notes
        ]
        yield _table(("Kind", "Its code", "Text", "By"), rows, room=_REVIEW_BYTES)


def _item_row(item: Item) -> tuple[str, ...]:
    uses = _code(redact(", ".join(item.uses))) if item.uses else ""
    return item.reason, _code(str(item.span)), uses + " (possible)" * (item.certainty == "possible")


def _findings(report: Report) -> Iterator[str]:
    found = report.open_findings
    yield f"### Open findings{' in the changed files' if report.diff else ''}: {len(found):,}"
    if found:
        yield _table(("Severity", "Where", "Finding", "By"), list(map(_finding_row, found)))


def _finding_row(finding: Finding) -> tuple[str, ...]:
    where = ""
    if finding.path:
        where = _code(str(Span(finding.path, finding.start_line or 1, finding.end_line or 1)))
    if finding.freshness != "fresh":
        where += f" (code {in_words(finding.freshness)})"
    if finding.fixed_elsewhere:
        where += " (fixed elsewhere)"
    via = f" via {_code(finding.principal)}" if finding.principal else ""
    return finding.severity, where, _code(finding.text), _code(finding.author) + via


def _unread(report: Report) -> Iterator[str]:
    left = [file for file in report.files if _unread_tokens(file)]
    if left:
        left.sort(key=_unread_tokens, reverse=True)
        yield f"### Files left to read: {len(left):,}"
        headings = "File", "Lines read", "Tokens left", "Chunks left, by line"
        yield _table(headings, list(map(_file_row, left)), _MOST_FILES)


def _unread_tokens(file: FileCoverage) -> int:
    return sum(chunk.tokens for chunk in file.chunks if not chunk.is_complete)


def _file_row(file: FileCoverage) -> tuple[str, ...]:
    left = merged((c.start_line, c.end_line) for c in file.chunks if not c.is_complete)
    ranges = [f"{first}-{last}" if first < last else str(first) for first, last in left]
    listed = ", ".join(ranges[:_MOST_RANGES] + ["…"] * (len(ranges) > _MOST_RANGES))
    return (
        _code(file.path),
        _share(file.read_lines, file.lines),
        f"{_unread_tokens(file):,}",
        listed,
    )


def _footer(report: Report) -> str:
    base = f" Merge base {_code(report.diff.merge_base[:12])}." if report.diff else ""
    skipped = f" Files not indexed: {report.skipped_files:,}." if report.skipped_files else ""
    return f"Auwai snapshot {_code(report.snapshot[:12])}.{base}{skipped}"


def _share(part: int, whole: int) -> str:
    """Rounded down, so that only all of it shows as 100%."""
    return f"{part * 100 // whole}% ({part:,} of {whole:,})"


def _table(
    headings: tuple[str, ...],
    rows: Sequence[tuple[str, ...]],
    most: int | None = None,
    room: int = _TABLE_BYTES,
) -> str:
    lines = list(map(_line, rows[:most]))
    shown = sum(size <= room for size in accumulate(len(it.encode()) + 1 for it in lines))
    more = ["", f"And {len(rows) - shown:,} more."] if shown < len(rows) else []
    return "\n".join([_line(headings), _line("---" for _ in headings), *lines[:shown], *more])


def _line(cells: Iterable[str]) -> str:
    """A bar ends a cell even inside a code span."""
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _code(text: str) -> str:
    text = escaped(" ".join(text.split())) or " "
    if len(text) > _TEXT_CHARS:
        text = text[: _TEXT_CHARS - 1] + "…"
    text = re.sub(f"`{{{_MOST_BACKTICKS}}}(?=`)", r"\g<0> ", text)
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence, gap = "`" * (longest + 1), " " if longest else ""
    return f"{fence}{gap}{text}{gap}{fence}"

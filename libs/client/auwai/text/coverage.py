"""Coverage."""

from auwai.advice import Step, Wording
from auwai.coverage.measure import Coverage
from auwai.text.index import chunks_view
from auwai.text.phrases import count
from auwai.text.view import View


def coverage_view(it: Coverage, wording: Wording, *, of_team: bool, ref: str | None = None) -> View:
    summary = (
        f"{'Team coverage' if of_team else 'Coverage'} {_ratio(it.semantic_coverage)}: "
        f"of {count(it.total_chunks, 'chunk')}{f' changed since {ref}' if it.merge_base else ''}, "
        f"{it.covered_chunks:,} covered, "
        f"{it.read_chunks:,} read, {it.complete_chunks:,} read whole."
    )
    if it.skipped_files:
        where = wording.hint("; see ", Step.of("index"))
        summary += f" It leaves out {count(it.skipped_files, 'skipped file')}{where}."
    if it.unread is not None and (more := it.total_chunks - it.complete_chunks - len(it.unread)):
        summary += f" The limit leaves out {count(more, 'unread chunk')}."
    return chunks_view(it.unread or [], summary)


def _ratio(value: float) -> float:
    """Only full coverage may show as 1.0."""
    return value if value == 1 else min(round(value, 4), 0.9999)

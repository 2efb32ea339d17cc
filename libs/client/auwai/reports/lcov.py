"""Read coverage as an LCOV tracefile, in which a line is hit once it has been read."""

from collections.abc import Iterator

from auwai.printable import escaped
from auwai.reports.record import FileCoverage, Report


def render(report: Report) -> str:
    return "".join(f"{line}\n" for file in report.files if _fits(file) for line in _record(file))


def _fits(file: FileCoverage) -> bool:
    """The format has no way to quote a name."""
    name = file.name_on_disk
    return not file.is_notebook and "\n" not in name and escaped(name) == name


def _record(file: FileCoverage) -> Iterator[str]:
    yield "TN:"
    yield f"SF:{file.name_on_disk}"
    for chunk in file.chunks:
        read = {line for first, last in chunk.read_ranges for line in range(first, last + 1)}
        for line in range(chunk.start_line, chunk.end_line + 1):
            yield f"DA:{line},{line in read:d}"
    yield f"LF:{file.lines}"
    yield f"LH:{file.read_lines}"
    yield "end_of_record"

"""An export: a team's rows as lines of JSON, which any database can take back.

{"format": "auwai-export", "schema_version": 4}
{"table": "jobs", "columns": ["job_id", …], "rows": [[…], …]}     any number of these
{"end": {"jobs": 215, …}}                                          each table's row count
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, Any, NamedTuple

from pydantic import TypeAdapter

from auwai_adapters.database import Table
from auwai_adapters.database.schema import SCHEMA_VERSION
from auwai_protocol.errors import SetupError

_FORMAT = "auwai-export"
# The schema of release 1.0. Its rows must still load, so a later column needs a default.
_FIRST_VERSION = 3
_LONGEST_LINE = 256 * 1024 * 1024
_LINE_BYTES = 1024 * 1024  # a line ends with the row that takes it past this


class Batch(NamedTuple):
    """The records of one table that one line of an export holds."""

    table: Table[Any]
    records: list[Any]


class ArchiveWriter:
    """Writes an export: its header at once, then rows, and their counts at the end."""

    def __init__(self, output: IO[bytes]) -> None:
        self._output = output
        self._counts: Counter[str] = Counter()
        self._write({"format": _FORMAT, "schema_version": SCHEMA_VERSION})

    def add(self, table: Table[Any], records: Sequence[Any]) -> None:
        self._counts[table.name] += len(records)
        start = size = 0
        for end, record in enumerate(records, start=1):
            size += sum(len(value) for value in record if isinstance(value, str))
            if size > _LINE_BYTES or end == len(records):
                columns = table.record._fields
                self._write({"table": table.name, "columns": columns, "rows": records[start:end]})
                start, size = end, 0

    def finish(self) -> Counter[str]:
        self._write({"end": self._counts})
        return self._counts

    def _write(self, line: object) -> None:
        self._output.write(json.dumps(line, separators=(",", ":")).encode() + b"\n")


def archive_version(source: IO[bytes]) -> int:
    """The schema version that an export's first line gives."""
    return _header_version(_lines(source))


def read_archive(source: IO[bytes], tables: Sequence[Table[Any]]) -> Iterator[Batch]:
    """An export's batches. Raises at the first bad line, or at the end of a partial file."""
    known = {table.name: table for table in tables}
    shapes = {table.name: TypeAdapter[list[Any]](list[table.record]) for table in tables}  # type: ignore[name-defined]
    counts: Counter[str] = Counter()
    lines = _lines(source)
    _header_version(lines)
    for number, line in lines:
        if "end" in line:
            if line["end"] != counts or next(lines, None):
                raise SetupError("the export does not hold the rows that its last line lists")
            return
        try:
            table = known[line["table"]]
            rows = [dict(zip(line["columns"], row, strict=True)) for row in line["rows"]]
            batch = Batch(table, shapes[table.name].validate_python(rows))
        except (LookupError, TypeError, ValueError):
            raise SetupError(f"line {number} of the export does not hold a table's rows") from None
        counts[table.name] += len(rows)
        yield batch
    raise SetupError("the export is cut short")


def _lines(source: IO[bytes]) -> Iterator[tuple[int, Mapping[str, Any]]]:
    for number, text in enumerate(iter(lambda: source.readline(_LONGEST_LINE), b""), start=1):
        if not text.isspace():
            try:
                yield number, dict(json.loads(text))
            except (TypeError, ValueError, RecursionError):
                raise SetupError(
                    f"line {number} is not a JSON object: the file is cut short, compressed, "
                    "or not an export"
                ) from None


def _header_version(lines: Iterator[tuple[int, Mapping[str, Any]]]) -> int:
    header = next(lines, (0, {}))[1]
    if header.get("format") != _FORMAT:
        raise SetupError("this is not a file that `auwai admin export` wrote")
    version = header.get("schema_version")
    if not isinstance(version, int) or version < _FIRST_VERSION:
        raise SetupError("the export's first line has no schema version that a release has written")
    if version > SCHEMA_VERSION:
        raise SetupError("the export is from a newer auwai; upgrade this one")
    return version

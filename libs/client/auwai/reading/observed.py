"""Records the lines that an agent's own tool returned, where they are what the index holds."""

import glob
import os
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from pathlib import Path

from auwai.checkout.root import canonical
from auwai.checkout.spans import Span, joined
from auwai.indexing.indexer import are_fresh
from auwai.ledger import Ledger, chunks, reads
from auwai.ledger.reads import Reader
from auwai.reading import matching
from auwai.reading.shell import Line, Pipeline, pipelines
from auwai.reading.tool_output import Listed, Printed, ToolOutput
from auwai.workspace import Workspace

_MOST_FILES = 200  # for one glob


def files_of(output: ToolOutput, cwd: Path) -> list[Path]:
    if isinstance(output, Listed):
        return [(cwd / output.path).resolve()]
    return [file for each in pipelines(output.command) for file in _inputs(each, cwd)]


def credit(workspace: Workspace, output: ToolOutput, cwd: Path) -> list[Span]:
    """Returns what the agent has looked at, which is more than is credited if it does not say."""
    root, ledger = workspace.root, workspace.ledger
    inside = (file for file in files_of(output, cwd) if file.is_relative_to(root))
    paths = {file: canonical(file.relative_to(root).as_posix()) for file in inside}
    if not are_fresh(root, ledger, paths.values()):
        workspace.refresh()
    reader = Reader(workspace.session.name, workspace.author)
    with ledger.writing():  # so that the lines that were compared are the ones that are credited
        if isinstance(output, Printed):
            seen = matching.in_output(list(_streams(ledger, output, cwd, paths)), output.output)
        elif output.lines is None:
            return list(filter(None, (chunks.whole_file(ledger, p) for p in paths.values())))
        else:
            (path,), first = paths.values(), max(output.start_line, 1)
            expected = _lines(ledger, Span(path, first, first + len(output.lines) - 1))
            seen = matching.in_place(expected, output.lines)
        spans = joined(Span(line.path, line.number, line.number) for line in seen)
        for span in spans:
            reads.record_span(ledger, reader, span)
    return spans


def _inputs(pipeline: Pipeline, cwd: Path) -> list[Path]:
    """An agent reports the folder that a command began in, or the one that it ended in."""
    for folder in (cwd / os.path.expanduser(pipeline.folder), cwd):  # noqa: PTH111
        found = [file for name in pipeline.files for file in _expanded(folder, name)]
        if found:
            return found
    return []


def _expanded(folder: Path, name: str) -> list[Path]:
    name = os.path.expanduser(name)  # noqa: PTH111 (pathlib raises for an unknown user)
    matches = islice(glob.iglob(name, root_dir=folder), _MOST_FILES)  # noqa: PTH207
    names = [name] if os.path.lexists(folder / name) else sorted(matches)
    return [(folder / each).resolve() for each in names]


def _streams(
    ledger: Ledger, output: Printed, cwd: Path, paths: dict[Path, str]
) -> Iterator[list[Line]]:
    for pipeline in pipelines(output.command):
        named = (paths[file] for file in _inputs(pipeline, cwd) if file in paths)
        wholes = filter(None, (chunks.whole_file(ledger, path) for path in named))
        texts = [_lines(ledger, whole) for whole in wholes]
        for lines in texts if pipeline.each else [[line for text in texts for line in text]]:
            yield reduce(lambda given, pick: pick(given), pipeline.filters, lines)


def _lines(ledger: Ledger, span: Span) -> list[Line]:
    numbered = enumerate(chunks.lines_at(ledger, span), span.start_line)
    return [Line(span.path, number, text) for number, text in numbered]

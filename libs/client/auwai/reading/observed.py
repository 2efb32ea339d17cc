"""Records the lines that an agent's own tool returned or wrote, where the index has them too."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from pathlib import Path

from auwai.checkout.root import canonical
from auwai.checkout.spans import Span, in_chunk, joined
from auwai.indexing.indexer import are_fresh
from auwai.ledger import chunks, reads, sightings
from auwai.ledger.reads import Reader
from auwai.reading import matching
from auwai.reading.sending import record_in_script
from auwai.reading.shell import Line, pipelines
from auwai.reading.sighted import line_of, lines_of_cells, written_lines
from auwai.reading.tool_files import files_of, inputs, passages_in, search_hits
from auwai.reading.tool_output import Cells, Listed, Printed, ToolOutput
from auwai.workspace import Workspace

Place = tuple[str, int]  # a path and a line's number


def credit(workspace: Workspace, output: ToolOutput, cwd: Path, *, in_script: bool) -> list[Span]:
    """Returns what the agent has read, which is more than is credited if it does not say.

    A call `in_script` has returned its output to the model's script, and not yet to the model.
    """
    root, ledger = workspace.root, workspace.ledger
    inside = (file for file in files_of(output, cwd) if file.is_relative_to(root))
    paths = {file: canonical(file.relative_to(root).as_posix()) for file in inside}
    if not paths:
        return []
    if not are_fresh(root, ledger, paths.values()):
        workspace.refresh()
    if isinstance(output, Listed) and output.lines is None:
        return list(filter(None, (chunks.whole_file(ledger, path) for path in paths.values())))
    with ledger.writing():  # so that the lines that were compared are the ones that are credited
        call = _Call(workspace, output, cwd, paths)
        read = _record(workspace, call.read(), is_read=True, in_script=in_script)
        _record(workspace, call.searched(), is_read=False, in_script=in_script)
        _record(workspace, call.written(), is_read=False, in_script=False)
    return read


def _record(
    workspace: Workspace, places: Iterable[Place], *, is_read: bool, in_script: bool
) -> list[Span]:
    ledger, reader = workspace.ledger, Reader(workspace.session.name, workspace.author)
    spans = joined(Span(path, number, number) for path, number in places)
    for span in spans:
        for chunk in chunks.overlapping(ledger, span):
            lines = [in_chunk(chunk, span)]
            if in_script:
                record_in_script(workspace, chunk, lines, is_read=is_read)
            elif is_read:
                reads.record(ledger, reader, chunk, lines, is_confirmed=True)
            else:
                sightings.record(ledger, reader.session, chunk, lines)
    return spans


class _Call:
    """One call of a tool, beside the text that the index has of its files."""

    def __init__(
        self, workspace: Workspace, output: ToolOutput, cwd: Path, paths: dict[Path, str]
    ) -> None:
        self._ledger, self._output, self._cwd, self._paths = workspace.ledger, output, cwd, paths
        self._text, self._places = cache(self._whole_text), cache(self._numbers_by_text)

    def read(self) -> Iterator[Place]:
        output, path = self._output, next(iter(self._paths.values()))
        seen = list[Line]()
        if isinstance(output, Printed):
            seen = matching.in_output(list(self._streams(output)), output.output)
        elif isinstance(output, Listed) and output.lines is not None:
            first = max(output.start_line, 1)
            texts = chunks.lines_at(self._ledger, Span(path, first, first + len(output.lines) - 1))
            seen = matching.in_place(_numbered(path, texts, first), output.lines)
        elif isinstance(output, Cells):
            yield from ((path, n) for n in lines_of_cells(output.sources, self._text(path)))
        yield from ((line.path, line.number) for line in seen)

    def searched(self) -> Iterator[Place]:
        for hit, files in search_hits(self._output, self._cwd):
            paths = (self._paths[file] for file in files if file in self._paths)
            numbers = {path: line_of(hit, self._text(path), self._places(path)) for path in paths}
            found = [(path, number) for path, number in numbers.items() if number]
            yield from found if len(found) == 1 else ()

    def written(self) -> Iterator[Place]:
        for file, passage in passages_in(self._output, self._cwd):
            if path := self._paths.get(file):
                yield from ((path, number) for number in written_lines(passage, self._text(path)))

    def _streams(self, output: Printed) -> Iterator[list[Line]]:
        for pipeline in pipelines(output.command):
            files = inputs(pipeline.folder, pipeline.files, self._cwd)
            paths = (self._paths[file] for file in files if file in self._paths)
            texts = [_numbered(path, self._text(path), 1) for path in paths]
            for lines in texts if pipeline.each else [[line for text in texts for line in text]]:
                yield reduce(lambda given, pick: pick(given), pipeline.filters, lines)

    def _whole_text(self, path: str) -> list[str]:
        whole = chunks.whole_file(self._ledger, path)
        return chunks.lines_at(self._ledger, whole) if whole else []

    def _numbers_by_text(self, path: str) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, text in enumerate(self._text(path), 1):
            numbers[text.strip()].append(number)
        return numbers


def _numbered(path: str, texts: Iterable[str], first: int) -> list[Line]:
    return [Line(path, number, text) for number, text in enumerate(texts, first)]

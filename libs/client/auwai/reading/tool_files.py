"""Which files a call of an agent's tool was about."""

import glob
import os
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice
from pathlib import Path

from auwai.reading.shell import Search, here_documents, pipelines, searches
from auwai.reading.sighted import Hit, hits_in
from auwai.reading.tool_output import Cells, Listed, Matched, Passage, Printed, ToolOutput, Written

_MOST_FILES = 200  # for one glob
_MOST_SEARCHES = 20  # in one command


def files_of(output: ToolOutput, cwd: Path) -> list[Path]:
    if isinstance(output, Listed | Cells):
        return [(cwd / output.path).resolve()]
    viewed = pipelines(output.command) if isinstance(output, Printed) else []
    files = [file for each in viewed for file in inputs(each.folder, each.files, cwd)]
    files += (file for _, found in search_hits(output, cwd) for file in found)
    files += (file for file, _ in passages_in(output, cwd))
    return list(dict.fromkeys(files))


def inputs(folder: str, names: Sequence[str], cwd: Path) -> list[Path]:
    """An agent reports the folder that a command began in, or the one that it ended in."""
    for start in (cwd / os.path.expanduser(folder), cwd):  # noqa: PTH111
        if found := [file for name in names for file in _expanded(start, name)]:
            return found
    return []


def search_hits(output: ToolOutput, cwd: Path) -> Iterator[tuple[Hit, list[Path]]]:
    """Each with the files that it may be from."""
    if not isinstance(output, Matched | Printed):
        return
    if isinstance(output, Matched):
        searched = [Search(output.within, [str(cwd / output.within)])]
    elif not (searched := searches(output.command)[:_MOST_SEARCHES]):
        return
    folders = dict.fromkeys([*(cwd / each.folder for each in searched), cwd])
    file_called = cache(partial(_file_in, list(folders)))
    given = (file for each in searched for file in inputs(each.folder, each.names, cwd))
    unnamed = [file for file in dict.fromkeys(given) if os.path.isfile(file)]  # noqa: PTH113
    for hit in hits_in(output.output, lambda name: bool(file_called(name))):
        yield hit, file_called(hit.name) if hit.name else unnamed


def passages_in(output: ToolOutput, cwd: Path) -> list[tuple[Path, Passage]]:
    passages = output.passages if isinstance(output, Written) else []
    if isinstance(output, Printed):
        passages = [Passage(*each) for each in here_documents(output.command)]
    return [((cwd / each.path).resolve(), each) for each in passages]


def _file_in(folders: list[Path], name: str) -> list[Path]:
    """`os.path` takes any text as a name, where `Path` raises for one that is too long."""
    files = (folder / name for folder in folders)
    return [file.resolve() for file in files if os.path.isfile(file)][:1]  # noqa: PTH113


def _expanded(folder: Path, name: str) -> list[Path]:
    name = os.path.expanduser(name)  # noqa: PTH111 (pathlib raises for an unknown user)
    matches = islice(glob.iglob(name, root_dir=folder), _MOST_FILES)  # noqa: PTH207
    names = [name] if os.path.lexists(folder / name) else sorted(matches)
    return [(folder / each).resolve() for each in names]

"""`search`, `refs` and `map`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from auwai.cli.command import PATH, TEXT, Command, workspace
from auwai.cli.output import Table, note, rendered, show
from auwai.cli.wording import count, one_line, place, signature
from auwai.ledger.chunks import BYTES_PER_TOKEN
from auwai.reading.targets import file_or_folder
from auwai.search import results

if TYPE_CHECKING:
    from auwai.search.maps import Map
    from auwai.search.references import References

_SHOWN_READERS = _SHOWN_FINDINGS = 3


@click.command(cls=Command)
@click.argument("query", type=TEXT, nargs=-1, required=True)
@click.option(
    "--limit",
    type=click.IntRange(1, 1000),
    default=10,
    show_default=True,
    help="The most results to list.",
)
@click.option("--path", "within", type=PATH, metavar="PATH", help="Only in this file or folder.")
def search(query: tuple[str, ...], limit: int, within: str | None) -> None:
    """Rank the code for a question, a symbol or a piece of text.

    \b
    Example:
      auwai search "how are failed logins counted"
    """
    with workspace() as work:
        found = results.search(work, " ".join(query), limit, file_or_folder(work, within))
    rows = ((place(*result[1:4]), "\n".join(_details(result))) for result in found)
    lines = (line for result in found for line in _result_lines(result))
    show({"results": found}, lines, Table(("Where", "Match"), rows))
    if not found:
        note("Nothing matches.")


def _result_lines(result: results.Result) -> Iterator[str]:
    heading, *rest = _details(result)
    yield f"{place(*result[1:4])}  {heading}".rstrip()
    yield from (f"  {line}" for line in rest)


def _details(result: results.Result) -> Iterator[str]:
    heading = one_line(result.symbol or "")
    if readers := [one_line(name) for name in result.readers]:
        more = len(readers) - _SHOWN_READERS
        heading += f"  [read by {', '.join(readers[:_SHOWN_READERS])}{f' +{more}' * (more > 0)}]"
    yield heading.lstrip()
    yield f"{result.line}: {one_line(result.preview)}"
    for each in result.findings[:_SHOWN_FINDINGS]:
        author, text = signature(each.author, each.principal), one_line(each.text, 160)
        yield f"{each.severity} finding at {each.start_line}, by {author}: {text}"
    if unshown := result.findings[_SHOWN_FINDINGS:]:
        yield f"and {count(len(unshown), 'more finding')}"


@click.command(cls=Command)
@click.argument("symbol", type=TEXT)
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=100,
    show_default=True,
    help="The most places to list.",
)
@click.option("--mentions", is_flag=True, help="Also those in comments and docs.")
def refs(symbol: str, limit: int, mentions: bool) -> None:
    """List the definitions of a name, and its uses.

    \b
    Example:
      auwai refs Throttle.allow
    """
    from auwai.search.references import find_references

    with workspace() as work:
        found = find_references(work, symbol, limit, mentions=mentions)
    rows = list(_reference_rows(found))
    lines = (f"{where}  {kind}  {text}" for kind, where, text in rows)
    show(found, lines, Table(("Kind", "Where", "Text"), rows))
    if found.omitted:
        note(f"{found.omitted:,} more; raise --limit to see them.")
    elif not (found.definitions or found.references):
        note("Nothing has that name. Letter case matters here, and not in `auwai search`.")


def _reference_rows(found: "References") -> Iterator[tuple[str, str, str]]:
    for each in found.definitions:
        yield each.kind, place(*each[:3]), one_line(each.text)
    for path, line, preview, _, is_mention in found.references:
        yield "mention" if is_mention else "use", place(path, line, line), one_line(preview)


@click.command("map", cls=Command)
@click.argument("path", type=PATH, required=False)
@click.option(
    "--tokens",
    type=click.IntRange(min=20),
    default=2000,
    show_default=True,
    help=f"The most to print, at {BYTES_PER_TOKEN} bytes each.",
)
def map_(path: str | None, tokens: int) -> None:
    """Outline the definitions that the rest of the code uses most.

    \b
    Example:
      auwai map src --tokens 1000
    """
    from auwai.search.maps import draw_map

    def size(drawn: "Map") -> int:
        return len(rendered(drawn, _map_lines(drawn)))

    with workspace() as work:
        drawn = draw_map(work, file_or_folder(work, path), tokens * BYTES_PER_TOKEN, size)
    show(drawn, _map_lines(drawn))


def _map_lines(drawn: "Map") -> Iterator[str]:
    for file in drawn.files:
        yield one_line(file.path)
        yield from (f"  {line} {kind} {one_line(text)}" for line, kind, text in file.symbols)
    if drawn.omitted:
        yield f"({drawn.omitted:,} more)"

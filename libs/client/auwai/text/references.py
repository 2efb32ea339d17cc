"""Definitions and uses of a name, and the map."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from auwai.advice import Argument, Step, Wording
from auwai.text.phrases import one_line, place
from auwai.text.view import Table, View

if TYPE_CHECKING:  # each command loads only its own
    from auwai.references.map import Map
    from auwai.references.refs import References

_WIDEST_NAME = 60


def refs_view(found: References, wording: Wording) -> View:
    rows, remarks = list(_reference_rows(found)), []
    if found.omitted:
        more = f"{found.omitted:,} more; raise "
        remarks = [wording.say(more, Argument("limit"), " to see them.")]
    elif found.definitions and not found.references:
        remarks = [wording.say("No use was found. ", Argument("by_name"), " lists all namesakes.")]
    elif not rows:
        nothing = "Nothing has that name. Letter case matters here, and not in "
        remarks = [wording.say(nothing, Step.of("search"), ".")]
    lines = (f"{where}  {kind}  {text}" for kind, where, text in rows)
    return View(lines, remarks, Table(("Kind", "Where", "Text"), rows))


def _reference_rows(found: References) -> Iterator[tuple[str, str, str]]:
    for each in found.definitions:
        yield each.kind, place(*each[:3]), one_line(each.text)
    for path, line, preview, _, is_mention, certainty, within, is_import in found.references:
        kind = "mention" if is_mention else "import" if is_import else "use"
        kind = f"possible {kind}" if certainty == "possible" else kind
        kind += f" in {one_line(within, _WIDEST_NAME)}" if within else ""
        yield kind, place(path, line, line), one_line(preview)


def map_view(drawn: Map) -> View:
    return View(_map_lines(drawn))


def _map_lines(drawn: Map) -> Iterator[str]:
    for file in drawn.files:
        yield one_line(file.path)
        yield from (f"  {line} {kind} {one_line(text)}" for line, kind, text in file.symbols)
    if drawn.omitted:
        yield f"({drawn.omitted:,} more)"

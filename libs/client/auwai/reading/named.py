"""The lines that a name stands for: those of a definition, or those behind a note."""

import re

from auwai.advice import Step
from auwai.checkout.spans import Span, joined
from auwai.errors import Ambiguous, NotFound
from auwai.indexing.roles import roles_of
from auwai.ledger import chunks, definitions, files
from auwai.parsing.fact_text import qualified_name
from auwai.references.symbols import as_symbol, is_named
from auwai.workspace import Workspace
from auwai_protocol.freshness import LOST

_NOTE = "note:"
_FILE_OR_CHUNK = re.compile(r"(?i)\.|^[0-9a-f]+$")
_MOST_CHOICES = 8


def named_lines(workspace: Workspace, target: str) -> list[Span]:
    """Nothing if the target is no name, or may as well be a file that is missing."""
    if target.lower().startswith(_NOTE):
        return _behind_note(workspace, target[len(_NOTE) :])
    if symbol := as_symbol(target):
        if (spans := _definition(workspace, symbol, ".")) or _FILE_OR_CHUNK.search(target):
            return spans
        if not any(
            files.get(workspace.ledger, it) or (workspace.root / it).exists()
            for it in workspace.spellings(target)
        ):
            problem = f"{target}: no such file or definition in the checkout; try "
            raise NotFound(problem, Step.of("search", target))
    typed, _, name = target.partition(":")
    symbol = as_symbol(name.lstrip(":"))
    for path in workspace.spellings(typed) if symbol and not symbol.isdigit() else ():
        if symbol and chunks.whole_file(workspace.ledger, path):
            if spans := _definition(workspace, symbol, path):
                return spans
            raise NotFound(f"{path} does not define {symbol}; see ", Step.of("map", typed))
    return []


def may_be_name(target: str) -> bool:
    """Whether it has the form `NAME` or `PATH:NAME`."""
    symbol = as_symbol(target.rpartition(":")[2])
    return bool(symbol and not symbol.isdigit()) and not target.lower().startswith(_NOTE)


def _behind_note(workspace: Workspace, prefix: str) -> list[Span]:
    from auwai.notes.note import LocatedNote, note_named

    ledger = workspace.ledger
    note = LocatedNote(ledger, note_named(ledger, prefix))
    spans = joined(it.span for it in note.citations if it.freshness not in LOST)
    ends = {span.path: chunks.whole_file(ledger, span.path) for span in spans}
    spans = [
        span._replace(end_line=min(span.end_line, file.end_line))
        for span in spans
        if (file := ends[span.path]) and span.start_line <= file.end_line
    ]
    if not spans:
        raise NotFound(f"note {prefix} rests on no lines that are in the checkout")
    return spans


def _definition(workspace: Workspace, symbol: str, within: str) -> list[Span]:
    """Overloads are read together. Any other namesakes are an error that lists them."""
    ledger = workspace.ledger
    namesakes = definitions.named(ledger, symbol.rpartition(".")[2], within)
    found = [it for it in namesakes if it.kind != "section" and is_named(it, symbol)]
    roles = roles_of(workspace.root, ledger, {each.path for each in found})
    found = [each for each in found if roles[each.path] == "source"] or found
    found = [each for each in found if each.kind != "variable"] or found
    if within != ".":
        found = [each for each in found if qualified_name(each.text) == symbol] or found
    choices = sorted({f"{workspace.as_typed(it.path)}:{qualified_name(it.text)}" for it in found})
    if choices[1:]:
        more = len(choices) - _MOST_CHOICES
        listed = ", ".join(choices[:_MOST_CHOICES]) + f" and {more:,} more" * (more > 0)
        raise Ambiguous(f"{symbol} has {len(choices):,} definitions; read one of {listed}")
    return joined(definitions.extent(ledger, each) for each in found)

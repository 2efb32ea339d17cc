"""Holds one claim of absence against the resolved uses."""

import re
from collections.abc import Sequence

from auwai.checkout.spans import Span
from auwai.indexing.roles import role_by_path
from auwai.ledger import Ledger
from auwai.ledger.definitions import Defined
from auwai.parsing.fact_text import qualified_name
from auwai.references.absence_claims import EARLIER_SENTENCES, Absence, Oversight, Sentence
from auwai.references.codebase import open_codebase
from auwai.references.symbols import as_symbol, is_code
from auwai.references.uses import Usage

_MOST_NAMESAKES = 8


def replay(
    ledger: Ledger, absence: Absence, sentence: Sentence, earlier: Sequence[Sentence]
) -> Oversight | None:
    """Where a name may mean several definitions, the claim is of the one that suits it best."""
    given = [*earlier[-EARLIER_SENTENCES:]] * (absence.allowed == "earlier") + [sentence]
    with open_codebase(ledger) as codebase:
        usage = Usage(codebase)
        meant = _meant(usage, absence, [span for each in given for span in each.cited])
        if len(meant) > _MOST_NAMESAKES:
            return None
        found = [_left_out(usage, each, absence, given) for each in meant]
    least = min(found, key=lambda it: (len(it.resolved), len(it.possible)), default=None)
    return least if least and (least.resolved or least.possible) else None


def _meant(usage: Usage, absence: Absence, cited: list[Span]) -> list[list[Defined]]:
    """Each definition with its overloads. Those at the cited lines, or used there, go first."""
    groups: dict[tuple[str, str], list[Defined]] = {}
    for symbol in filter(None, map(as_symbol, absence.names)):
        named = list(filter(is_code, usage.named(symbol)))
        if named[1:]:
            here = [it for it in named if any(map(usage.extent(it).overlaps, cited))]
            used = (it for span in cited for it in usage.at(symbol, span.path, span.start_line))
            named = here or list(dict.fromkeys(used)) or named
        for each in named:
            groups.setdefault((each.path, qualified_name(each.text)), []).append(each)
    return list(groups.values())


def _left_out(
    usage: Usage, defined: list[Defined], absence: Absence, given: list[Sentence]
) -> Oversight:
    own = list(map(usage.extent, defined))
    found = Oversight(qualified_name(defined[0].text), [], [])
    for path, line, certainty, is_import in usage.uses(defined):
        place = Span(path, line, line)
        if is_import or any(map(place.overlaps, own)):
            continue
        if absence.allows_tests and usage.is_in_test(path, line, role_by_path(path)):
            continue
        is_given = (_gives(usage, each, place, defined[0].name) for each in given)
        if absence.allowed == "none" or not any(is_given):
            (found.resolved if certainty == "resolved" else found.possible).append(place)
    return found


def _gives(usage: Usage, sentence: Sentence, use: Span, name: str) -> bool:
    """By citing the function around it, or by naming that, or its file with no lines."""
    caller = usage.within(use.path, use.start_line)
    is_function = caller is not None and caller.kind in ("function", "test")
    if any(map((usage.extent(caller) if caller and is_function else use).overlaps, sentence.cited)):
        return True
    file = re.escape(use.path.rpartition("/")[2])
    names = [rf"(?<![\w.-]){file}\b(?!\W{{0,4}}(?:L?\d|lines?\b))"]
    if caller and caller.name != name:
        names.append(rf"[`.]{re.escape(caller.name)}(?:\(\))?`")
    return bool(re.search("|".join(names), sentence.text))

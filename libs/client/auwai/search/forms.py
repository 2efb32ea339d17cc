"""The forms in which code may have a word of a query: shorter, longer, or in another tense."""

from typing import NamedTuple

from auwai.ledger import Ledger, terms
from auwai.parsing.terms import stems_of

_COMPLETIONS = 3
_SHORTEST_START, _LONGEST_START, _LEAST_CUT = 4, 8, 2  # of an abbreviation, in letters
_LONGEST_ENDING = 3
_ABBREVIATED, _EXTENDED = 0.3, 0.5  # their worth, where the code has the word itself too

# A question asks how something "is sent", and the code says `send`. No stemmer joins the two.
_IRREGULAR_VERBS = """begun:begin bound:bind broken:break built:build caught:catch chosen:choose
    drawn:draw found:find frozen:freeze held:hold hidden:hide kept:keep lost:lose made:make
    overridden:override overwritten:overwrite ran:run rebuilt:rebuild rewritten:rewrite sent:send
    shown:show shrunk:shrink stolen:steal taken:take thrown:throw woken:wake written:write"""
_PRESENT = dict(map(stems_of, _IRREGULAR_VERBS.split()))


class Form(NamedTuple):
    """A term of the checkout that can stand for one of a query."""

    term: str
    worth: float  # 1 if it is as good as the query's own
    chunks: int  # how many have it


def forms_of_name(ledger: Ledger, term: str) -> list[Form]:
    """The term itself. One that no chunk has may be the start of a few others."""
    return _as_it_is(ledger, term) or (_longer(ledger, term, 1) if len(term) >= 3 else [])


def forms_of_word(ledger: Ledger, stem: str) -> list[Form]:
    found = forms_of_name(ledger, stem)
    is_known = any(form.term == stem for form in found)
    if is_known and len(stem) >= _SHORTEST_START:
        longer = _longer(ledger, stem, _EXTENDED)  # such as `handler` for `handle`
        found += [form for form in longer if len(form.term) <= len(stem) + _LONGEST_ENDING]
    if stem in _PRESENT:
        found += _as_it_is(ledger, _PRESENT[stem])
    return found + _abbreviated(ledger, stem, _ABBREVIATED if is_known else 1)


def _as_it_is(ledger: Ledger, term: str, worth: float = 1) -> list[Form]:
    held = terms.frequency(ledger, term)
    return [Form(term, worth, held)] if held else []


def _longer(ledger: Ledger, start: str, worth: float) -> list[Form]:
    found = terms.completions(ledger, start, _COMPLETIONS)
    return [Form(term, worth, held) for term, held in found.items()]


def _abbreviated(ledger: Ledger, stem: str, worth: float) -> list[Form]:
    """The longest start of a word that the code has as a word, such as `auth`."""
    for length in range(min(len(stem) - _LEAST_CUT, _LONGEST_START), _SHORTEST_START - 1, -1):
        if found := _as_it_is(ledger, stem[:length], worth):
            return found
    return []

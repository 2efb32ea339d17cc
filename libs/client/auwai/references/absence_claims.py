"""Sentences which say that a definition has no use, or none but those that they give. No I/O."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from auwai.checkout.spans import Span

EARLIER_SENTENCES = 3  # whose citations "nothing else" goes on from

# Which uses a claim allows: none, those that it gives, or also those that were given just before.
Allowed = Literal["none", "given", "earlier"]

_CUE = re.compile(r"(?i)\b(?:nothing|nobody|no|not|never|only|sole|unused|dead|one)\b|n't\b")
_LONGEST = 1000  # characters of a sentence that are looked at
_MOST_NAMES = 4

_ASIDE = re.compile(r" ?[(\[](?=[^()\[\]]*\d)[^()\[\]]{1,200}[)\]]|\*\*")  # as a citation is
_KIND = r"(?:function|method|class|helper|constant|type)"
_NAME = (
    rf"(?:(?:the|this|that) )?(?:{_KIND} )?(?<![\w`])"
    rf"(?P<name>`[\w$.:#>-]++[?!]?(?:\(\))?`|\w++(?:\.\w++)*+(?:\(\))?)(?: {_KIND})?"
)
_USES = r"(?:calls|uses|invokes|references|refers to)"
_USED = r"(?:called|used|invoked|referenced)"
_CALLERS = r"(?:callers?|call[- ]sites?)"
_USAGES = r"(?:uses?|usages?|users?|references?|calls?)"
_USERS = rf"(?:{_CALLERS}|{_USAGES})"
_CODE = r"(?:code|functions?|methods?|callers?|modules?|files?|places?|class(?:es)?)"
_SOURCE = r"(?:(?:production|non-test|direct) )?"
_ANYWHERE = (
    r"(?: anywhere| at all)?(?: else)?"
    r"(?: in (?:production(?: code)?|(?:the|this) (?:whole |entire )?"
    r"(?:code ?base|repo(?:sitory)?|project|checkout|tree)))?"
)
# Anything else that follows narrows the claim, as in "never called with None".
_END = (
    rf"{_ANYWHERE}(?: any ?more)?(?=\s*(?:[.,;:!\u2013\u2014]|$)| (?:and|so|-) "
    r"| (?:outside|except|but|other than|apart from|besides)\b)"
)
# What follows "only from" may as well be a transaction, or an administrator.
_A_PLACE = (
    rf"(?= (?:(?:the|its|one|two|three) )?(?:{_KIND} )?"
    r"(?:`|[\w./-]*\w(?:_|\.\w|/|\(|[a-z](?-i:[A-Z]))|tests?\b|places?\b|lines? \d))"
)
_WHERE = rf"(?:by|from|in|at)(?: within| inside)?{_A_PLACE}"
_FORMS = [
    rf"\b(?:nothing|nobody|no one|no (?:other )?{_SOURCE}{_CODE})(?: else)?{_ANYWHERE}"
    rf" (?:ever )?{_USES} {_NAME}{_END}",
    rf"{_NAME} (?:is(?: never| not|n't)(?: actually)? {_USED}|is (?:unused|dead code)){_END}",
    rf"{_NAME} has no (?:other )?{_SOURCE}{_USERS}{_END}",
    rf"\bthere (?:is|are) no (?:other )?{_SOURCE}{_USERS} (?:of|to) {_NAME}{_END}",
    rf"\b(?:only|sole) (?:two |three )?{_SOURCE}{_CALLERS} of {_NAME}"
    rf"(?:{_END}|{_ANYWHERE} (?:is|are)\b)",
    rf"\b(?:only|sole) {_SOURCE}{_USAGES} (?:of|to) {_NAME}{_ANYWHERE}"
    rf" (?:is|are)(?: in| at| on)?{_A_PLACE}",
    rf"{_NAME}'?s (?:only|sole) {_SOURCE}{_CALLERS}{_ANYWHERE} (?:is|are)\b",
    rf"{_NAME} is (?:only (?:ever )?{_USED}|{_USED} only) {_WHERE}",
    rf"{_NAME} has (?:only|exactly|just) one {_SOURCE}{_CALLERS}{_END}",
    rf"\bthe only {_CODE} (?:that|which) {_USES} {_NAME}(?:{_END}| (?:is|are)\b)",
    rf"\bonly `[^`]++` {_USES} {_NAME}{_END}",
]
_IS_EARLIER = re.compile(r"(?i)\b(?:else|other)\b")
_IS_GIVEN = re.compile(r"(?i)\b(?:only|sole|one|outside|except|but|apart from|besides)\b")
_IS_DOUBTED = re.compile(
    r"(?i)\b(?:if|whether|unless|when|once|after|until|assum\w+|ensure|check|confirm|make sure"
    r"|(?:is|are|was)(?: not|n't))(?: that| the)? ?$"
)
_OF_TESTS = re.compile(r"(?i)\b(?:tests?|production)\b(?![/.]\w)")
_IN_BACKTICKS = re.compile(r"`([^`]+)`")


class Absence(NamedTuple):
    """A claim that a definition has no further use."""

    names: list[str]  # as they were typed. For "it", each that may be meant.
    allowed: Allowed
    allows_tests: bool


class Sentence(NamedTuple):
    """A claim's text, and the lines that it rests on."""

    text: str
    cited: Sequence[Span]


class Oversight(NamedTuple):
    """The uses of a definition that a claim of absence leaves out."""

    name: str
    resolved: list[Span]  # any of these proves the claim wrong
    possible: list[Span]


def absences_in(sentence: str) -> list[Absence]:
    """`sentence` has its code in backticks."""
    if not _CUE.search(sentence, 0, _LONGEST):
        return []
    text = _ASIDE.sub("", sentence[:_LONGEST].replace("\u2019", "'"))
    return [each for form in _forms() for each in _of_form(form, text)]


@cache
def _forms() -> list[re.Pattern[str]]:
    return [re.compile(form, re.IGNORECASE) for form in _FORMS]


def _of_form(form: re.Pattern[str], text: str) -> Iterator[Absence]:
    for found in form.finditer(text):
        if _IS_DOUBTED.search(text[: found.start()]):
            continue
        names = [found["name"].strip("`")]
        if found["name"].lower() in ("it", "function", "method"):
            names = _IN_BACKTICKS.findall(text, 0, found.start("name"))[-_MOST_NAMES:]
        clause = text[found.start() : found.end() + len(" other than")]
        allowed: Allowed = "given" if _IS_GIVEN.search(clause) else "none"
        allowed = "earlier" if _IS_EARLIER.search(clause) else allowed
        yield Absence(names, allowed, bool(_OF_TESTS.search(text)))

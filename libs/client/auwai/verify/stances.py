"""How a sentence puts code forward: as the code of its lines, or only by the way."""

import re

from auwai.verify.quotes import name_in
from auwai.verify.statement import Stance

REACH = 60  # characters of a sentence, on either side of the code, that are looked at

_FILLER = r"(?: (?:the|a|an|its|only|just|simply|either|both))?[ :*]*$"
# What something else does in its turn is not in the lines.
_CALLED = re.compile(
    r"(?i)(?<!which )(?<!that )(?<!turn )(?<!ly )"
    rf"\b(?:calls|invokes|runs|executes|by calling|defines|(?:it|this) is){_FILLER}"
)
_STATED = re.compile(
    r"(?i)\b(?:calls?|calling|invokes|runs|executes|does|reads|says|returns|raises|throws|yields"
    r"|sets|by setting|assigns|passes|uses|evaluates|computes|performs"
    r"|(?:checks?|tests|asserts|verifies)(?: if| that| whether| for)?"
    rf"|(?:line|code|statement|condition|expression|guard)(?: is)?){_FILLER}"
)
_EXAMPLE = re.compile(
    r"(?i)(?:\b(?:e\.g\.|i\.e\.|for (?:example|instance)|such as|like|unlike|say|even with"
    r"|instead of|rather than|equivalent to|same as|similar to|as if|as opposed to"
    r"|would|could|should|might|never|without|no|not|\w+n't|you(?: \w+)?"
    r"|no longer|used to|(?:I|we|I've|we've|I have|we have) (?:removed|deleted|dropped|replaced)"
    r"|(?-i:Call|Use|Run|Try|Pass)|built-?in|standard library(?:'s)?|(?-i:[A-Z][a-z]+'s))"
    r"(?: (?:be|calls?|calling|uses?|using|add|write|do|have|become|an?|the|to))*[ ,:(*]*"
    r"|\b(?:pattern|format|form|shape|structure|template)[ :*]*)$"
)
_CONDITION = re.compile(r"(?i)\b(?:when|whenever|if|unless|once|given|setting|passing)[ *]*$")
_NEXT_IN_LIST = re.compile(r"(?:,? (?:and|or)|,| ?/) ?")
_BEFORE_LINES = re.compile(r"[\s,(\[|*`]*(?:(?:at|on|in|see) )?`?")
_AFTER_LINES = re.compile(r"[`*)\]]*(?::| [-\u2013\u2014|])[\s*]*")
_KIND_OF_DEFINITION = re.compile(r"\** (?:function|method|class|helper|decorator|macro|struct)\b")
_PROPOSAL = re.compile(
    r"(?i)\b(?:you (?:can|could|would)|(?:c|w|sh)ould|(?:to|the|a) fix|becomes?"
    r"|(?:change|replace|rewrite) .{0,60}(?:to|with|as))\b(?:[^.]|\.\S){0,40}$"
    # With lines after them, these words bring in a quote: "For example, lines 3-5 say:"
    r"|\b(?:for instance|e\.g\.|example|usage|equivalent|pseudo-?code|conceptually|simplified"
    r"|roughly|output|prints|such as|(?<!looks )(?<!look )like(?=:| this))(?!\w)[^.\d]{0,40}$"
)


def stance_of(
    code: str,
    before: str,
    after: str,
    previous: Stance | None,
    to_lines: tuple[str | None, str | None],
) -> Stance:
    """Of inline code.

    `before` is the text since the code before it, whose stance is `previous`. `to_lines` has the
    text from the nearest citation before the code, and that up to the nearest one after it.
    """
    if previous in ("example", "called", "stated") and _NEXT_IN_LIST.fullmatch(before):
        return previous
    if _EXAMPLE.search(before):
        return "example"
    if _CALLED.search(before):
        return "called"
    if _STATED.search(before):
        return "stated"
    since, until = to_lines
    if since is not None and _AFTER_LINES.fullmatch(since):
        return "stated"
    if until is not None and _BEFORE_LINES.fullmatch(until):
        return "located"
    if name_in(code) and _KIND_OF_DEFINITION.match(after):
        return "located"
    return "condition" if _CONDITION.search(before) else "plain"


def stance_of_block(lead_in: str) -> Stance:
    """Of a block that gives no lines of its own, by the end of the sentence before it."""
    return "example" if _PROPOSAL.search(lead_in[-2 * REACH :]) else "block"

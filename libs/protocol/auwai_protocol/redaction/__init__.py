"""A best-effort filter for secrets in free text.

Rules match known shapes, never entropy, which would destroy ids and commit hashes. Each pattern
starts at a literal and either consumes what it scans or looks a bounded way ahead, so time is
linear in the input.
"""

import re
from itertools import groupby

from auwai_protocol.redaction import keys, places, tokens
from auwai_protocol.redaction.keys import names_a_secret
from auwai_protocol.redaction.rule import REDACTED

__all__ = ["REDACTED", "names_a_secret", "redact"]

_RULES = (*tokens.RULES, *places.RULES, *keys.RULES)
_BY_HINT = [(re.compile(hint), list(rules)) for hint, rules in groupby(_RULES, lambda it: it.hint)]
_ANY_HINT = re.compile("|".join(hint.pattern for hint, _ in _BY_HINT))


def redact(text: str) -> str:
    lowered = text.lower()
    if not _ANY_HINT.search(lowered):
        return text
    for hint, rules in _BY_HINT:
        for rule in rules if hint.search(lowered) else ():
            text = rule.apply(text)
    return text

"""A rule that masks secrets, and the tests of a value for places where words stand too."""

import re
from collections.abc import Callable
from functools import cached_property

REDACTED = "[REDACTED]"
LINE = r"(?:[:\uff1a]L?|[\#†]L)\d{1,5}(?![A-Za-z\d])"  # the first that is cited, after a path

_PLACEHOLDER = r"""
      \[REDACTED\].* | \$(?:[{(].*|[A-Za-z_]+) | %\w+% | %(?:\(\w+\))?s | [<{].* | \*+
    | \.\.\..* | (?:~|\.{0,2})/(?:Users|[a-z_.]+)(?:/[\w./-]*)?  # a path
"""
_TERM = rf"""
      (?i:sha|md|base|utf|[hrep]s|aes|rsa|pbkdf|oauth|argon|ed|x|v|u?int|uuid|iso|rfc|tls)-?\d.{{0,24}}
    | (?i:(?:hmac|[a-z-]{{1,30}}-)(?:sha|md|base|aes)-?\d{{1,3}}(?:-[a-z-]+)?)
    | \d+-?[a-z-]+ | [A-Z]+\d*(?:_[A-Z\d]+)+ | [a-z]+\d*(?:_[a-z]+\d*)+  # a size, or a name
    | [\w./-]+\.[A-Za-z_]+\d? | .*[(\[].*  # a file, an attribute or a call
    | (?=.*[./]|\w*file:) .*{LINE}.* | L\d+\WL?\d+ | .*(?:\d行|\{{path=).*  # a citation
"""


class Rule:
    """A pattern whose last named group is a secret, if that passes a test."""

    def __init__(self, pattern: str, hint: str, test: Callable[[str], bool] = bool) -> None:
        """`hint` is a quicker pattern, which every text that matches has in its lower case."""
        self._source, self.hint, self._test = pattern, hint, test

    @cached_property
    def _pattern(self) -> re.Pattern[str]:  # most processes need only a few
        return re.compile(self._source, re.VERBOSE)

    def apply(self, text: str) -> str:
        return self._pattern.sub(self._masked, text)

    def _masked(self, match: re.Match[str]) -> str:
        text, (start, end) = match.string, match.span(match.lastgroup or 0)
        if not self._test(text[start:end]):
            return match[0]
        return text[match.start() : start] + REDACTED + text[end : match.end()]


def is_literal(value: str) -> bool:
    """As against a variable, a mask or a path."""
    return not re.fullmatch(_PLACEHOLDER, value, re.VERBOSE)


def is_no_word(value: str) -> bool:
    """Whether it mixes letters and digits, and is not a term such as `sha256-hashed`."""
    is_mixed = len(value) >= 6 and re.search(r"\d", value) and re.search("[A-Za-z]", value)
    return bool(is_mixed) and is_literal(value) and not re.fullmatch(_TERM, value, re.VERBOSE)

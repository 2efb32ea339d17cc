"""A best-effort filter for secrets in free text.

Rules match known shapes, never entropy, which would destroy ids and commit hashes. Each pattern
starts at a literal and either consumes what it scans or looks a bounded way ahead, so time is
linear in the input.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

REDACTED = "[REDACTED]"

_KEY = (
    r"""(?i:pass(?:word|wd|phrase)|secret|token|(?:api|secret|access|private)[_-]?key(?:_base)?)"""
)
_KEY_HINTS = ("pass", "secret", "token", "key")
_SECRET_KEY = re.compile(_KEY + "$")

# `"password": `, `env["TOKEN"] = ` and `secret: str = `, each up to its value.
_KEY_AND_SIGN = rf"""
    {_KEY} (?:\\?["']|`|\*\*)? \]? [ \t]{{0,40}}
    (?: :[ ]?[A-Za-z_][\w.|<>]{{0,60}}+ (?:\[[\w.|\[\], ]{{0,60}}\])? (?:[ ]\|[ ]\w{{1,30}})? [ ]=
      | := | => | ===? | != | :(?:\*\*)?+ | = )
    [ \t]{{0,40}}
"""
_QUOTED_VALUE = rf"""
    {_KEY_AND_SIGN} (?:Secret[A-Za-z]{{0,8}}\()? [bru]?
    (?: \\"(?P<escaped>[^"\\\n]++)
      | (?:\"\"\"|")(?P<double>(?:[^"\\\n]|\\.)++)
      | (?:'''|')(?P<single>(?:[^'\\\n]|\\.)++)
      | `(?P<backtick>[^`\s]++)(?=`) )
"""
# What stands after a secret's key in code without being a secret.
_CODE = r"""
      (?:None|null|nil|undefined|[Tt]rue|[Ff]alse|await|new)(?![\w@!\#$%^&*+/-])
    | (?:str|string|String|bytes|int|number|bool|boolean|[Aa]ny|unknown|object|SecretStr
        |[A-Za-z]{0,30}Token)(?![\w@!\#$%^&*+/-])
    | [A-Za-z_.]{1,80}[(<] | [A-Za-z_.]{1,80}\[(?!REDACTED)  # a call, a look-up, a generic type
    | (?:self|this|cls|settings|config|process|os|args|request)\.[A-Za-z_]
    | (?<=:[ ])[A-Za-z_.]{1,60}(?:\)|[ ]\||[ ]=|,[ ]\*{0,2}\w{1,60}\??[:=)]|,[ ]\*)  # annotation
    | (?<=[Tt]oken:[ ])[A-Za-z][a-z]{0,14}[ ][a-z]  # a sentence about a token
    | (?:(?<=[`*]:[ ])|(?<=:\*\*[ ]))[A-Za-z][a-z]{0,14}[ ][a-z]  # a definition, in Markdown
    | (?<=:[ ])[a-z]{1,30}\.[A-Z][A-Za-z]{0,30}(?![\w@!\#$%^&*+/-])  # a module's type
    | \$[{(A-Z_] | [bruf]?\\?["'] | \.\.\.
"""
_BARE_VALUE = rf"""
    {_KEY_AND_SIGN} (?<![=!]=[ ]) (?<![=!]=) (?!{_CODE})
    (?P<bare>[^\s"'`=:>\[{{(<,;)][^\s"'`]*(?<![,;.)}}\\]))
"""
# `password=Summer(2024)`. A call would have spaces around the sign, or another name or argument.
_WORD_AND_NUMBER = rf"""
    {_KEY} = (?!String|Token) (?P<word> [A-Z][a-z]{{1,30}} \(\d{{1,10}}\) [\w@!\#$%^&*+/?-]*+ )
"""
_PRIVATE_KEY = r"""
    (?P<block>
      -----BEGIN[ A-Z0-9]{0,40}PRIVATE[ ]KEY(?:[ ]BLOCK)?-----
      (?: (?:[^-]++|-(?!----))*+ -----END[ A-Z0-9]{0,60}-----
        | (?:(?:\s|\\n)*+[A-Za-z0-9+/=]{16,}+)*+ )  # cut off before its end
    )
"""
_PROVIDER_TOKEN = r"""
    (?<![A-Za-z0-9])
    (?P<token>
        (?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])
      | sk-(?!(?:[a-z]{1,14}-){1,8}[a-z]{1,14}(?![\w-]))[\w-]{16,}+
      | [sr]k_(?:live|test)_[A-Za-z0-9]{10,}+
      | gh[pousr]_[A-Za-z0-9]{20,}+ | github_pat_\w{20,}+ | glpat-[\w-]{16,}+
      | auwai_[0-9a-f]{48}
      | xox[abeprs]-[\w-]{10,}+
      | AIza[\w-]{30,}+
      | (?:npm|hf)_[A-Za-z0-9]{30,}+ | pypi-AgE[\w-]{30,}+
      | SG\.[\w-]{16,64}\.[\w-]{16,}+
    )
"""
_PROVIDER_HINTS = (
    *("akia", "asia", "sk-", "k_live", "k_test", "ghp_", "gho_", "ghu_", "ghs_", "ghr_"),
    *("github_pat_", "glpat-", "xox", "aiza", "npm_", "hf_", "pypi-", "sg.", "auwai_"),
)
_JWT = r"(?<![\w-]) (?P<jwt>eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*+)"
_URL_PASSWORD = r"://[^\s/:]*+: (?P<password>[^\s/]+) @"
_AUTHORIZATION = r"""
    (?i:authorization)["']?[:=][ ]?["']?(?i:bearer|basic)[ ](?P<header>[\w.~+/=-]++)
  | \b(?i:bearer)[ ]{1,8}(?![A-Za-z][a-z-]{0,18}\.?(?![\w.~+/=-]))(?P<token>[\w.~+/=-]{8,}+)
"""


class _Rule(NamedTuple):
    hints: tuple[str, ...]  # the pattern cannot match a text that holds none of these
    substitute: Callable[[Callable[[re.Match[str]], str], str], str]


def _rule(pattern: str, *hints: str) -> _Rule:
    return _Rule(hints, re.compile(pattern, re.VERBOSE).sub)


_RULES = (
    _rule(_PRIVATE_KEY, "-----begin"),
    _rule(_PROVIDER_TOKEN, *_PROVIDER_HINTS),
    _rule(_JWT, "eyj"),
    _rule(_URL_PASSWORD, "://"),
    _rule(_AUTHORIZATION, "bearer", "basic"),
    _rule(_QUOTED_VALUE, *_KEY_HINTS),
    _rule(_BARE_VALUE, *_KEY_HINTS),
    _rule(_WORD_AND_NUMBER, *_KEY_HINTS),
)
_ANY_HINT = re.compile("|".join(re.escape(hint) for rule in _RULES for hint in rule.hints))


def _mask(match: re.Match[str]) -> str:
    """The match with its one named group, the secret, replaced."""
    start, end = match.span(match.lastgroup or 0)
    return match.string[match.start() : start] + REDACTED + match.string[end : match.end()]


def redact(text: str) -> str:
    lowered = text.lower()
    if not _ANY_HINT.search(lowered):
        return text
    for hints, substitute in _RULES:
        if any(hint in lowered for hint in hints):
            text = substitute(_mask, text)
    return text


def names_a_secret(key: str) -> bool:
    """Whether the value under this JSON key is a secret, as under `db_password`."""
    return _SECRET_KEY.search(key) is not None

"""Secrets that are known by their place in a URL, a header, a command or a statement."""

from auwai_protocol.redaction.rule import Rule, is_literal, is_no_word

_URL_PASSWORD = r"://[^\s/:]*+: (?P<password>[^\s/]+) @"
_URL_PART = r"""
    (?: [?&](?i:sig|(?:x-amz-|x-goog-)?signature)= | hooks\.slack\.com/services/\w{1,20}/\w{1,20}/ )
    (?P<part>[\w%+/=-]++)
"""
_HEADER = r"""(?i:authorization)\\?["']?\]?[ ]?[:=,][ ]?\\?["']?"""
_CREDENTIAL = r"(?P<credential>[\w.~+/=:-]*[\w~+/=-])"
_KNOWN_SCHEME = rf"""
    {_HEADER} (?:(?i:bearer|basic)[ ] | (?i:token|api-?key)[ ](?![a-z]{{1,14}}[ ][a-z]))
    {_CREDENTIAL}
  | \b(?i:bearer)[ ]{{1,8}}(?![A-Za-z][a-z-]{{0,18}}\.?(?![\w.~+/=-]))(?P<token>[\w.~+/=-]{{8,}}+)
"""
_ANY_SCHEME = rf"{_HEADER} (?:[A-Za-z-]{{1,20}}[ ])? {_CREDENTIAL}"
_COOKIE = r"(?i:session|sess(?:ion)?_?id|[._]sid)=(?P<cookie>[\w%.+/=:-]*[\w%+/=-])"

_ARGUMENTS = r"\b[^\n|;&]{0,200}?[ ]"  # of one command, up to an option
_WORD = r"""(?P<word>[^\s"'`]++)"""
_USER_AND_PASSWORD = rf"""
    curl{_ARGUMENTS} (?:-u[ ]?|--(?:proxy-)?user[ ]) ["']?[^\s:"']{{0,100}}: {_WORD}
"""
_SHORT_OPTION = rf"""
    (?: (?:mysql|mariadb)[a-z]{{0,8}}{_ARGUMENTS}-p
      | (?:sshpass|mongo[a-z]{{0,8}}|(?:docker|podman|az)[ ]login){_ARGUMENTS}-p[ ]
      | (?:redis|valkey)-cli{_ARGUMENTS}-a[ ] ) ["']? {_WORD}
"""
_SQL = r"""(?:PASSWORD|(?i:identified[ ]by|with[ ]password))[ ]'(?P<password>[^'\n]++)"""
_PAIR = r"""(?i:auth)[ ]?[=(][(]?["'][^"'\n]{0,100}["'],[ ]?["'](?P<password>[^"'\n]++)"""

RULES = (
    Rule(_URL_PASSWORD, "://"),
    Rule(_URL_PART, "sig(?:nature)?=|hooks.slack"),
    Rule(_KNOWN_SCHEME, "bearer|authoriz"),
    Rule(_ANY_SCHEME, "authoriz", is_no_word),
    Rule(_COOKIE, "session=|id=", is_no_word),
    Rule(_USER_AND_PASSWORD, "curl ", is_literal),
    Rule(_SHORT_OPTION, " -[pa]", is_literal),
    Rule(_SQL, "password '|by '", is_literal),
    Rule(_PAIR, "auth ?[=(]", is_literal),
)

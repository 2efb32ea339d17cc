"""Secrets that follow a word such as `password`, in settings, code, markup or a sentence."""

import re

from auwai_protocol.redaction.rule import LINE, Rule, is_literal, is_no_word

_PLAIN_KEY = (
    r"""(?i:pass(?:word|wd|phrase)|secret|token|(?:api|secret|access|private)[_-]?key(?:_base)?)"""
)
_KINDS_OF_KEY = "api|access|private|account|encryption|licen[cs]e|master|signing|subscription"
_START = "(?=(?i:[aelmpst_][acinopruwe]))"  # of any of these words, and quicker to rule out
_KEY = rf"{_START}(?:{_PLAIN_KEY}|_PASS|(?i:pwd|(?:{_KINDS_OF_KEY})[_-]?key))"
# It looks back from `key`, as a search is quicker if each of its choices starts with a letter.
_AFTER_A_KIND = "|".join(f"(?<={it}key)|(?<={it}[ _-]key)" for it in _KINDS_OF_KEY.split("|"))
_HINT = rf"""pass|secret|token|pwd|auth[ "':=]|key(?:{_AFTER_A_KIND})"""
_SECRET_KEY = re.compile(_PLAIN_KEY + "$")


def _key_follows(mark: str, sign: str) -> str:
    """Looks back over a sign and its key to a mark. Each width needs a look of its own."""
    widths = "|".join(rf"(?<={mark}[\w.-]{{{width}}}.)" for width in range(3, 25))
    return f"(?<={sign})(?:{widths})"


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
    | (?: (?<=[ ]=[ ]) (?:\d|[A-Za-z_]{1,40}(?:\.[A-Za-z_]{1,40}){1,8})  # an attribute
        | (?:(?<=ecret=)|(?<=ecret[ ]=[ ])) secret
        | (?:(?<=[a-z]=)|(?<=[ ]=[ ]))  # a variable
          (?:password|token|[A-Za-z_.]{1,40}(?:[_.]|(?=[A-Z]))(?i:password|secret|token|key))
      ) (?![\w@!\#$%^&*+/-])
    | (?<=:[ ])[a-z]{1,30}\.[A-Z][A-Za-z]{0,30}(?![\w@!\#$%^&*+/-])  # a module's type
    | \$[{(A-Z_] | [bruf]?\\?["'] | \.\.\.
"""
# After a setting's name a sentence is known only by its first word, as any other may be the secret.
_SENTENCE = r"""
      (?: (?<=\b[Tt]oken:[ ]) | (?<=[`*]:[ ]) | (?<=:\*\*[ ]) ) [A-Za-z][a-z]{0,14},?[ ][A-Za-z`]
    | (?<=:[ ])
      (?i: an?|the|this|that|these|its?|they|their|we|you|your|there|one|any|all|each|every|both
         | no|not|none|nobody|nothing|never|always|only|too|if|when|in|on|at|to|of|for|from|with|by
         | is|are|was|has|must|should|can|may|see|use|used|set|read|sent|stored|hashed|checked
         | required|optional|missing|invalid|expired ) ,?[ ][A-Za-z`]
"""
_IN_PATH = _key_follows(r"(?:/|\B\.)", ":")  # `bin/password:` or `.htpasswd:`
_CITATION = rf"""
      (?<=:[ ])[\w./-]{{1,200}}\.[A-Za-z]{{1,10}}{LINE}
    | {_IN_PATH} \d{{1,5}}(?:-\d{{1,5}})?(?![\w@!\#$%^&*+/-])
"""
_UNQUOTED = r"""[^\s"'`]+(?<![,;.)}\\])"""
# In a query or a connection string, a value ends at the next setting.
_SETTING = rf"""
    (?: {_key_follows("[?&]", "=")} (?:(?!&[A-Za-z]\w{{0,30}}=)[^\s"'`])+
      | {_key_follows(";", "=")} (?:(?!;[A-Za-z][\w ]{{0,30}}=)[^\s"'`])+
      | [^\s"'`]+ ) (?<![,;.)}}\\])
"""
_BARE_VALUE = rf"""
    {_KEY_AND_SIGN} (?<![=!]=[ ]) (?<![=!]=) (?!{_CODE}|{_SENTENCE}|{_CITATION})
    (?![=:>\[{{(<,;)]) (?P<bare>{_SETTING})
"""
# `password=Summer(2024)`. A call would have spaces around the sign, or another name or argument.
_WORD_AND_NUMBER = rf"""
    {_KEY} = (?!String|Token) (?P<word> [A-Z][a-z]{{1,30}} \(\d{{1,10}}\) [\w@!\#$%^&*+/?-]*+ )
"""
# `<password>…`, `key="ApiKey" value="…"`, and `name: DB_PASSWORD` above `value: …`.
_MARKUP = rf"""
    {_KEY} (?: ["']?> (?P<element>[^\s<]{{1,200}}+) (?=</)
             | ["']?,?\s{{1,40}}["']?[Vv]alue["']?[ ]?[:=][ ]?["']? (?P<value>{_UNQUOTED}) )
"""
# The rest have words after them as often as secrets.
_IN_CODE = rf"""
    (?: {_KEY} (?:["'],|[ ]\|\||[ ]\?\?|\(|["']\)[ ]or) [ ]?["']  # a default, or an argument
      | (?i:\bpass|\bauth) ["']?[ ]?[:=][ ]?["']? )
    (?P<value>{_SETTING})
"""
_IN_WORDS = rf"""
    (?: {_KEY} | (?i:(?:api|access|private|secret|signing)[ ]key|(?:require|store|key)pass) ) `?
    (?: [ ](?:for|of)(?:[ ][\w`-]{{1,30}}){{1,4}}? (?![ ]`?[0-9a-f]{{7,40}}\b) )??  # no commit
    (?: [ ](?:is|was|(?:is[ ]|was[ ])?set[ ]to|defaults[ ]to):? )?
    [ ](?!\(`?[\w-]{{1,60}}{LINE})  # the citation of a file with any name
    \(?["'`]? (?=[^\s"'`]{{0,200}}\d) (?P<value>{_UNQUOTED})
"""

RULES = (
    Rule(_QUOTED_VALUE, _HINT),
    Rule(_BARE_VALUE, _HINT, is_literal),
    Rule(_WORD_AND_NUMBER, _HINT),
    Rule(_MARKUP, _HINT, is_literal),
    Rule(_IN_CODE, _HINT, is_no_word),
    Rule(_IN_WORDS, _HINT, is_no_word),
)


def names_a_secret(key: str) -> bool:
    """Whether the value under this JSON key is a secret, as under `db_password`."""
    return _SECRET_KEY.search(key) is not None

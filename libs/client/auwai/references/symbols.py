"""Names as a caller types them, and lines as a result shows them."""

import re

from auwai.indexing.roles import role_by_path
from auwai.ledger.definitions import Defined
from auwai.parsing.fact_text import qualified_name

_SYMBOL = re.compile(r"[\w$]+(?:(?:\.|::|#|->)[\w$]+)*[?!=]?(?=(?:\(\))?$)")
_PREVIEW_CHARS = 160


def as_symbol(text: str) -> str | None:
    """The name, with dots between its parts, if the text is no more than one."""
    found = _SYMBOL.match(text.strip())
    return re.sub("::|#|->", ".", found[0]) if found else None


def is_named(defined: Defined, symbol: str) -> bool:
    """Whether `symbol` is the end of its name, which may start with its module or its folder."""
    module = defined.path.rpartition(".")[0].removesuffix("/__init__")
    owners = qualified_name(defined.text).split(".")[:-1]
    name = ".".join([*owners, defined.name])
    places = (place.replace("/", ".") for place in (module, module.rpartition("/")[0]))
    return any(f".{place}.{name}".endswith(f".{symbol}") for place in places)


def is_title(defined: Defined) -> bool:
    """The first word of a test called `save works` is stored as its name."""
    rest = defined.text.removeprefix(qualified_name(defined.text))
    has_words = rest.startswith(" ") and not rest.startswith(" — ")
    return defined.kind in ("section", "suite") or (defined.kind == "test" and has_words)


def is_only_run(defined: Defined) -> bool:
    """Whether it is a test, which no code uses. A source file's `test_connection` may be used."""
    is_test = defined.kind in ("test", "suite")
    return is_test and (is_title(defined) or role_by_path(defined.path) == "test")


def is_code(defined: Defined) -> bool:
    return defined.kind not in ("section", "key", "stage")


def label_of(defined: Defined) -> str:
    """Its qualified name, or the title of a test."""
    return defined.text.partition(" — ")[0] if is_title(defined) else qualified_name(defined.text)


def preview(line: str) -> str:
    return line.strip()[:_PREVIEW_CHARS]

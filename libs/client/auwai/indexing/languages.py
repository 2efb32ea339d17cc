"""The languages that are parsed. Each is a grammar, and query files that find its definitions.

A query marks a definition as `@definition.KIND`, with `@name` and, where it has them,
`@parameters`, `@returns` and `@doc`. `@wrapper` marks what belongs to the definition inside it,
such as a decorator; `@comment` marks comments, and `@import` the name of an imported module.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Language, Parser, Query


class _Source(NamedTuple):
    module: str
    function: str
    queries: tuple[str, ...]


_PYTHON = _Source("tree_sitter_python", "language", ("python",))
_JAVASCRIPT = _Source("tree_sitter_javascript", "language", ("ecmascript", "javascript"))
_TYPESCRIPT = _Source("tree_sitter_typescript", "language_typescript", ("ecmascript", "typescript"))
_TSX = _TYPESCRIPT._replace(function="language_tsx")

_BY_SUFFIX = {
    **dict.fromkeys((".py", ".pyi"), _PYTHON),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), _JAVASCRIPT),
    **dict.fromkeys((".ts", ".mts", ".cts"), _TYPESCRIPT),
    ".tsx": _TSX,
}


class Grammar(NamedTuple):
    parser: Parser
    query: Query


def grammar_for(path: str) -> Grammar | None:
    source = _BY_SUFFIX.get(Path(path).suffix.lower())
    return _load(source) if source else None


@cache
def _load(source: _Source) -> Grammar:
    language = Language(getattr(import_module(source.module), source.function)())
    folder = Path(__file__).with_name("queries")
    patterns = ((folder / f"{name}.scm").read_text("utf-8") for name in source.queries)
    return Grammar(Parser(language), Query(language, "\n".join(patterns)))

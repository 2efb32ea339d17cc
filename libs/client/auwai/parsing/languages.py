"""The languages that are parsed. Each is a grammar, and query files in `queries/`.

`queries/README.md` lists the captures that a query may use.
"""

from __future__ import annotations

import re
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from auwai.parsing import scope_rules as rules
from auwai.parsing.scope_rules import Rules

if TYPE_CHECKING:
    from tree_sitter import Parser, Query


class _Language(NamedTuple):
    grammar: str  # the module's name after `tree_sitter_`, and the function that gives it
    queries: str
    files: str  # suffixes and whole names, in lower case
    programs: str = ""  # as a first line names them
    rules: Rules | None = None  # by which its names are resolved. Without, they are only matched.
    most_lines: int | None = None  # for a format of indented keys whose grammar has a limit


_LANGUAGES = (
    _Language("python.language", "python", ".py .pyi .pyw", "python", rules.PYTHON),
    _Language(
        "javascript.language",
        "ecmascript javascript jsx",
        ".js .jsx .mjs .cjs",
        "node",
        rules.JAVASCRIPT,
    ),
    _Language(
        "typescript.language_typescript",
        "ecmascript typescript",
        ".ts .mts .cts",
        "deno",
        rules.TYPESCRIPT,
    ),
    _Language("typescript.language_tsx", "ecmascript typescript jsx", ".tsx", "", rules.TYPESCRIPT),
    _Language("go.language", "go", ".go", "", rules.GO),
    _Language("rust.language", "rust", ".rs", "", rules.RUST),
    _Language("java.language", "java", ".java", "", rules.JAVA),
    _Language("kotlin.language", "kotlin", ".kt .kts", "", rules.KOTLIN),
    _Language("c_sharp.language", "csharp", ".cs", "", rules.CSHARP),
    _Language("c.language", "c", ".c", "", rules.C),
    # A header does not say which of the two it is in, and C++'s grammar reads both.
    _Language("cpp.language", "c cpp", ".cc .cpp .cxx .h .hh .hpp .hxx .ipp .inl", "", rules.CPP),
    _Language(
        "ruby.language", "ruby", ".rb .rake .gemspec .ru gemfile rakefile", "ruby", rules.RUBY
    ),
    _Language("php.language_php", "php", ".php", "php", rules.PHP),
    _Language(
        "bash.language", "shell", ".sh .bash .zsh .bats", "sh bash dash ksh zsh", rules.SHELL
    ),
    _Language("json.language", "json", ".json .jsonc"),
    _Language("toml.language", "toml", ".toml"),
    # Its scanner counts rows in 16 bits, and takes a longer file for one syntax error.
    _Language("yaml.language", "yaml", ".yaml .yml", most_lines=32_767),
)
_BY_GRAMMAR = {each.grammar: each for each in _LANGUAGES}
_BY_FILE = {name: each for each in _LANGUAGES for name in each.files.split()}
_BY_PROGRAM = {name: each for each in _LANGUAGES for name in each.programs.split()}

# A shebang, or the line with which `notebooks.py` starts a notebook's text.
_FIRST_LINE = re.compile(r"(?:#! ?\S*/(?:env +(?:-S +)?)?|# Notebook in )([a-z]+)")


class Grammar(NamedTuple):
    """A language's parser and its compiled query."""

    parser: Parser
    query: Query
    most_lines: int | None


def language_of(path: str, first_line: str) -> str | None:
    """The name of the file's grammar."""
    name = path.rpartition("/")[2].lower()
    language = _BY_FILE.get(name[max(name.rfind("."), 0) :])
    if language is None and (program := _FIRST_LINE.match(first_line)):
        language = _BY_PROGRAM.get(program[1])
    return language.grammar if language else None


def grammar_for(path: str, first_line: str) -> Grammar | None:
    language = language_of(path, first_line)
    return _load(language, "queries", _BY_GRAMMAR[language].queries) if language else None


def rules_of(language: str | None) -> Rules | None:
    found = _BY_GRAMMAR.get(language or "")
    return found.rules if found else None


def scope_grammar(language: str, of_language: Rules) -> Grammar:
    return _load(language, "queries/scopes", of_language.queries)


@cache
def _load(grammar: str, folder: str, queries: str) -> Grammar:
    from tree_sitter import Language, Parser, Query  # which `refs` needs only for a new file

    module, function = grammar.split(".")
    language = Language(getattr(import_module(f"tree_sitter_{module}"), function)())
    files = (Path(__file__).parent / folder / f"{name}.scm" for name in queries.split())
    query = Query(language, "\n".join(file.read_text("utf-8") for file in files))
    return Grammar(Parser(language), query, _BY_GRAMMAR[grammar].most_lines)

"""The languages that are parsed. Each is a grammar, and query files in `queries/`.

`queries/README.md` lists the captures that a query may use.
"""

import re
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Language, Parser, Query


class _Language(NamedTuple):
    grammar: str  # the module's name after `tree_sitter_`, and the function that gives it
    queries: str
    files: str  # suffixes and whole names, in lower case
    programs: str = ""  # as a first line names them
    most_lines: int | None = None  # for a format of indented keys whose grammar has a limit


_LANGUAGES = (
    _Language("python.language", "python", ".py .pyi .pyw", "python"),
    _Language("javascript.language", "ecmascript javascript jsx", ".js .jsx .mjs .cjs", "node"),
    _Language("typescript.language_typescript", "ecmascript typescript", ".ts .mts .cts", "deno"),
    _Language("typescript.language_tsx", "ecmascript typescript jsx", ".tsx"),
    _Language("go.language", "go", ".go"),
    _Language("rust.language", "rust", ".rs"),
    _Language("java.language", "java", ".java"),
    _Language("kotlin.language", "kotlin", ".kt .kts"),
    _Language("c_sharp.language", "csharp", ".cs"),
    _Language("c.language", "c", ".c"),
    # A header does not say which of the two it is in, and C++'s grammar reads both.
    _Language("cpp.language", "c cpp", ".cc .cpp .cxx .h .hh .hpp .hxx .ipp .inl"),
    _Language("ruby.language", "ruby", ".rb .rake .gemspec .ru gemfile rakefile", "ruby"),
    _Language("php.language_php", "php", ".php", "php"),
    _Language("bash.language", "shell", ".sh .bash .zsh .bats", "sh bash dash ksh zsh"),
    _Language("json.language", "json", ".json .jsonc"),
    _Language("toml.language", "toml", ".toml"),
    # Its scanner counts rows in 16 bits, and takes a longer file for one syntax error.
    _Language("yaml.language", "yaml", ".yaml .yml", most_lines=32_767),
)
_BY_FILE = {name: each for each in _LANGUAGES for name in each.files.split()}
_BY_PROGRAM = {name: each for each in _LANGUAGES for name in each.programs.split()}

# A shebang, or the line with which `notebooks.py` starts a notebook's text.
_FIRST_LINE = re.compile(r"(?:#! ?\S*/(?:env +(?:-S +)?)?|# Notebook in )([a-z]+)")


class Grammar(NamedTuple):
    """A language's parser and its compiled query."""

    parser: Parser
    query: Query
    most_lines: int | None


def grammar_for(path: str, first_line: str) -> Grammar | None:
    name = path.rpartition("/")[2].lower()
    language = _BY_FILE.get(name[max(name.rfind("."), 0) :])
    if language is None and (program := _FIRST_LINE.match(first_line)):
        language = _BY_PROGRAM.get(program[1])
    return _load(language) if language else None


@cache
def _load(source: _Language) -> Grammar:
    module, function = source.grammar.split(".")
    language = Language(getattr(import_module(f"tree_sitter_{module}"), function)())
    folder = Path(__file__).with_name("queries")
    patterns = ((folder / f"{name}.scm").read_text("utf-8") for name in source.queries.split())
    return Grammar(Parser(language), Query(language, "\n".join(patterns)), source.most_lines)

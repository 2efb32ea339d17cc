"""The languages that are parsed. Each is a grammar, and query files in `queries/`.

`queries/README.md` lists the captures that a query may use.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from auwai.parsing import scope_rules as rules
from auwai.parsing.scope_rules import Rules

if TYPE_CHECKING:
    from tree_sitter import Parser, Query

    from auwai.parsing.views import View


class _Language(NamedTuple):
    grammar: str  # the module's name after `tree_sitter_`, and the function that gives it
    queries: str
    files: str  # suffixes and whole names, in lower case
    programs: str = ""  # as a first line names them
    rules: Rules | None = None  # by which its names are resolved. Without, they are only matched.
    most_lines: int | None = None  # for a format of indented keys whose grammar has a limit
    view: str = ""  # the function in `views/` that gives the grammar its text
    view_of_uses: str = ""  # for its scopes, if that is another
    alias: str = ""  # its name, if its grammar is another language's
    since: int = 1  # the chunker version that first parsed it

    @property
    def name(self) -> str:
        return self.alias or self.grammar


def _component(name: str) -> _Language:
    script = "typescript.language_typescript", "ecmascript typescript"
    language = _Language(*script, f".{name}", "", rules.TYPESCRIPT, alias=name, since=2)
    return language._replace(view="components.scripts", view_of_uses=f"components.{name}_uses")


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
    _Language("c.language", "c", ".c", "", rules.C, view="preprocessor.readable"),
    # A header does not say which of the two it is in, and C++'s grammar reads both.
    _Language(
        "cpp.language",
        "c cpp",
        ".cc .cpp .cxx .h .hh .hpp .hxx .ipp .inl",
        "",
        rules.CPP,
        view="preprocessor.readable",
    ),
    _Language(
        "ruby.language", "ruby", ".rb .rake .gemspec .ru gemfile rakefile", "ruby", rules.RUBY
    ),
    _Language("php.language_php", "php", ".php", "php", rules.PHP),
    _Language(
        "bash.language", "shell", ".sh .bash .zsh .bats", "sh bash dash ksh zsh", rules.SHELL
    ),
    _component("vue"),
    _component("svelte"),
    _Language("swift.language", "swift", ".swift", "", rules.SWIFT, since=2),
    _Language("scala.language", "scala", ".scala .sc .sbt", "", rules.SCALA, since=2),
    _Language("dart.language", "dart", ".dart", "", rules.DART, since=2),
    _Language("lua.language", "lua", ".lua", "lua luajit", rules.LUA, since=2),
    _Language("elixir.language", "elixir", ".ex .exs", "elixir", rules.ELIXIR, since=2),
    _Language(
        "hcl.language",
        "terraform",
        ".tf .tofu",
        "",
        rules.TERRAFORM,
        view="terraform.as_used",
        since=2,
    ),
    _Language("json.language", "json", ".json .jsonc"),
    _Language("toml.language", "toml", ".toml"),
    # Its scanner counts rows in 16 bits, and takes a longer file for one syntax error.
    _Language("yaml.language", "yaml", ".yaml .yml", most_lines=32_767),
)
_BY_NAME = {each.name: each for each in _LANGUAGES}
_BY_FILE = {name: each for each in _LANGUAGES for name in each.files.split()}
_BY_PROGRAM = {name: each for each in _LANGUAGES for name in each.programs.split()}

# A shebang, or the line with which `notebooks.py` starts a notebook's text.
_FIRST_LINE = re.compile(r"(?:#! ?\S*/(?:env +(?:-S +)?)?|# Notebook in )([a-z]+)")


class Grammar(NamedTuple):
    """A language's parser and its compiled query."""

    parser: Parser
    query: Query
    most_lines: int | None
    view: View


def language_of(path: str, first_line: str) -> str | None:
    return next((each.name for each in _candidates(path, first_line)), None)


def _candidates(path: str, first_line: str) -> Iterator[_Language]:
    name = path.rpartition("/")[2].lower()
    if language := _BY_FILE.get(name[max(name.rfind("."), 0) :]):
        yield language
    if (program := _FIRST_LINE.match(first_line)) and program[1] in _BY_PROGRAM:
        yield _BY_PROGRAM[program[1]]


def grammar_for(path: str, first_line: str) -> Grammar | None:
    language = next(_candidates(path, first_line), None)
    return _grammar(language, language.view) if language else None


def first_grammar_for(path: str, first_line: str) -> Grammar | None:
    """The one that chunker version 1 had for the file. That version had no views."""
    language = next((each for each in _candidates(path, first_line) if each.since == 1), None)
    return _grammar(language, "") if language else None


def rules_of(language: str | None) -> Rules | None:
    found = _BY_NAME.get(language or "")
    return found.rules if found else None


def scope_grammar(language: str, of_language: Rules) -> Grammar:
    found = _BY_NAME[language]
    loaded = _load(found.grammar, "queries/scopes", of_language.queries)
    return Grammar(*loaded, found.most_lines, _view(found.view_of_uses or found.view))


def _grammar(language: _Language, view: str) -> Grammar:
    loaded = _load(language.grammar, "queries", language.queries)
    return Grammar(*loaded, language.most_lines, _view(view))


def _view(name: str) -> View:
    """It is loaded only for a file that needs it, as a grammar is."""
    if not name:
        return bytes
    module, function = name.split(".")
    view: View = getattr(import_module(f"auwai.parsing.views.{module}"), function)
    return view


@cache
def _load(grammar: str, folder: str, queries: str) -> tuple[Parser, Query]:
    from tree_sitter import Language, Parser, Query  # which `refs` needs only for a new file

    module, function = grammar.split(".")
    language = Language(getattr(import_module(f"tree_sitter_{module}"), function)())
    files = (Path(__file__).parent / folder / f"{name}.scm" for name in queries.split())
    query = Query(language, "\n".join(file.read_text("utf-8") for file in files))
    return Parser(language), query

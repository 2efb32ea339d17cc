"""From definitions to their uses. Other features come in by `open_usage`."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from auwai.checkout.spans import Span
from auwai.indexing.roles import Role
from auwai.ledger import definitions
from auwai.ledger.definitions import Defined
from auwai.parsing.fact_text import qualified_name
from auwai.parsing.languages import language_of, rules_of
from auwai.parsing.scopes.summary import EXPORTED
from auwai.references.codebase import Codebase, open_codebase
from auwai.references.matching import is_prose, lines_with
from auwai.references.resolving.certainty import Judge
from auwai.references.resolving.resolver import Resolver
from auwai.references.resolving.values import Declaration
from auwai.references.symbols import is_code, is_named, is_title
from auwai.references.tracing import Tracer, Use
from auwai.workspace import Workspace


class Usage:
    """Who defines and who uses what, in one state of the index."""

    def __init__(self, codebase: Codebase) -> None:
        self.codebase, self._ledger = codebase, codebase.ledger
        self._resolver = Resolver(codebase)
        self._tracer = Tracer(codebase, self._resolver)
        self._outlines: dict[str, list[tuple[Span, Defined]]] = {}

    def named(self, symbol: str) -> list[Defined]:
        """The definitions of `name`, `Class.method` or `module.function`."""
        name = symbol.rpartition(".")[2]
        found = [it for it in definitions.named(self._ledger, name) if not is_title(it)]
        if name.endswith("="):  # an accessor defines a setter too
            readers = (it._replace(name=name) for it in definitions.named(self._ledger, name[:-1]))
            found += [it for it in readers if self._declarations(it)]
        return [each for each in found if is_named(each, symbol)]

    def at(self, symbol: str, path: str, line: int) -> list[Defined]:
        """Those of the name that a line defines, or else uses, or else lies in."""
        named = self.named(symbol)
        here = [each for each in named if each[:2] == (path, line)]
        name = symbol.rpartition(".")[2]
        sites = [it for at, it, _ in self.codebase.summary(path).sites_of(name) if at == line]
        referents = (it for site in sites for it in self._resolver.referents(path, site))
        meant = [d for it in referents if isinstance(it, Declaration) for d in self.defining(it)]
        around = [
            it for it in self.touching(Span(path, line, line), innermost=False) if it in named
        ]
        return here or list(dict.fromkeys(meant)) or around

    def defining(self, declaration: Declaration) -> list[Defined]:
        outline = self._outline(declaration.path)
        on_line = [each for _, each in outline if each.start_line == declaration.line]
        return [each for each in on_line if each.name == declaration.name] or [
            each for each in on_line if declaration in self._declarations(each)
        ]

    def uses(self, defined: Sequence[Defined]) -> list[Use]:
        """Those of any of the definitions, and of their overloads, in the order of the files."""
        found: list[Use] = []
        for name in dict.fromkeys(each.name for each in defined):
            namesakes = [each for each in defined if each.name == name]
            targets = [it for each in namesakes for it in self._declarations(each)]
            if targets:
                found += self._tracer.uses_of(name, targets)
            if not targets or any(
                is_code(it) and not self.codebase.rules(it.path) for it in namesakes
            ):
                found += self.namesakes(name)
        return _one_for_each_line(found)

    def stray_uses(self, removed: Defined) -> list[Use]:
        """The uses of its name that lead to no definition now."""
        rules = rules_of(language_of(removed.path, ""))
        if not rules:
            return self.namesakes(removed.name)
        return _one_for_each_line(self._tracer.strays(removed.name, removed.path, rules))

    def namesakes(self, name: str) -> list[Use]:
        """The lines of code that have a name: all that can be said if it cannot be resolved."""
        taken = {each[:2] for each in self.named(name)}
        return [
            Use(path, line, "possible", is_import=False)
            for path, line, is_remark in lines_with(self._ledger, name)
            if not (
                is_remark or is_prose(path, self.codebase.languages[path]) or (path, line) in taken
            )
        ]

    def overrides(self, defined: Sequence[Defined]) -> list[Defined]:
        """The methods that take the place of these, in heirs and in types that fit an interface."""
        targets = [it for each in defined for it in self._declarations(each) if it.scope]
        judge, names = Judge(self.codebase, self._resolver, targets), {it.name for it in defined}
        namesakes = [it for name in names for it in self.named(name)] if targets else []
        self.codebase.prepare(each.path for each in namesakes)
        return [it for it in namesakes if any(map(judge.overrides, self._declarations(it)))]

    def within(self, path: str, line: int) -> Defined | None:
        """The innermost definition around a line."""
        return next(iter(self.touching(Span(path, line, line))), None)

    def is_in_test(self, path: str, line: int, role: Role) -> bool:
        """`role` is that of the file. A source file may hold tests too, as in Rust."""
        if role == "test":
            return True
        around = self.touching(Span(path, line, line), innermost=False)
        return any(each.kind in ("test", "suite") for each in around)

    def touching(self, span: Span, *, innermost: bool = True) -> list[Defined]:
        """The definitions that hold one of the lines, other than only through one inside them."""
        outline = self._outline(span.path)
        above = outline[: bisect_right(outline, span.end_line, key=lambda it: it[0].start_line)]
        found, taken = [], set[int]()
        for extent, each in reversed(above):
            if extent.end_line >= span.start_line:
                first, last = max(extent[1], span[1]), min(extent[2], span[2])
                if not (innermost and taken.issuperset(range(first, last + 1))):
                    found.append(each)
                taken.update(range(first, last + 1))
        return found[::-1]

    def extent(self, defined: Defined) -> Span:
        return definitions.extent(self._ledger, defined)

    def _outline(self, path: str) -> list[tuple[Span, Defined]]:
        """A file's definitions with their extents, each before those inside it."""
        if path not in self._outlines:
            found = list(filter(is_code, definitions.under(self._ledger, path)))
            paired = zip(definitions.extents(self._ledger, found), found, strict=True)
            self._outlines[path] = sorted(paired, key=lambda it: (it[0][1], -it[0][2]))
        return self._outlines[path]

    def _declarations(self, defined: Defined) -> list[Declaration]:
        rules, names = self.codebase.rules(defined.path), [defined.name, EXPORTED + defined.name]
        if rules and qualified_name(defined.text).split(".")[-2:] == [defined.name] * 2:
            names.append(rules.constructor)
        summary = self.codebase.summary(defined.path)
        return [
            each
            for name in names
            for number in summary.binders_of(name)
            for each in self._resolver.names.bound(defined.path, number, name)
            if each.line == defined.start_line and each.kind not in ("alias", "field")
        ]


@contextmanager
def open_usage(work: Workspace) -> Iterator[Usage]:
    """The block is a read transaction."""
    with open_codebase(work.ledger, work.caller.progress) as codebase:
        yield Usage(codebase)


def _one_for_each_line(found: Iterable[Use]) -> list[Use]:
    ordered = sorted(
        found, key=lambda it: (it.path, it.line, it.certainty != "resolved", it.is_import)
    )
    best: dict[tuple[str, int], Use] = {}
    for use in ordered:
        best.setdefault(use[:2], use)
    return list(best.values())

"""Finds the files that may use a declaration, through the word index, and has each use judged."""

from collections.abc import Iterator
from typing import NamedTuple

from auwai.ledger import terms
from auwai.parsing.scope_rules import Rules
from auwai.parsing.scopes.summary import DEFAULT_EXPORT, WHOLE_EXPORT
from auwai.parsing.terms import terms_in
from auwai.references.codebase import Codebase
from auwai.references.resolving.certainty import Certainty, Judge, is_stray
from auwai.references.resolving.resolver import Resolver
from auwai.references.resolving.values import Declaration, stem_of

_MOST_NAMES = 40  # under which one definition is looked for


class Use(NamedTuple):
    """A line that uses a definition."""

    path: str
    line: int
    certainty: Certainty
    is_import: bool  # or an export: it passes the name on, and runs nothing


class Tracer:
    """From declarations to their uses. A line may come more than once."""

    def __init__(self, codebase: Codebase, resolver: Resolver) -> None:
        self._codebase, self._resolver = codebase, resolver

    def uses_of(self, name: str, targets: list[Declaration]) -> Iterator[Use]:
        """Under its own name, and under each that an import or an export gives it."""
        codebase, judge = self._codebase, Judge(self._codebase, self._resolver, targets)
        families = {rules.family for each in targets if (rules := codebase.rules(each.path))}
        pending = [(name, each.path) for each in targets]  # each name, and the file that gives it
        seen: dict[tuple[str, str], None] = {}
        while pending and len(seen) < _MOST_NAMES:
            alias, giver = pending.pop()
            if (search := (alias, _word_to_find(alias, giver))) not in seen:
                seen[search] = None
                paths = self._holders(search[1], families)
                yield from self._judged(judge, alias, paths, surely=alias != name)
                for path in dict.fromkeys([giver, *paths]):
                    renamings = codebase.summary(path).renamings.get(alias, ())
                    pending += [(new, path) for new, it in renamings if judge.leads_here(path, it)]
                if alias == WHOLE_EXPORT:
                    pending.append((DEFAULT_EXPORT, giver))
        for each in targets:
            if (rules := codebase.rules(each.path)) and each.name == rules.constructor:
                owner = codebase.summary(each.path).scopes[each.scope].name
                yield from self._constructions(judge, owner, families)

    def strays(self, name: str, home: str, rules: Rules) -> Iterator[Use]:
        for path in self._holders(name, {rules.family}):
            for line, number, is_import in self._codebase.summary(path).sites_of(name):
                if is_stray(self._codebase, self._resolver, (path, number), home):
                    yield Use(path, line, "possible", is_import)

    def _constructions(self, judge: Judge, owner: str, families: set[str]) -> Iterator[Use]:
        for path in self._holders(owner, families) if owner else ():
            for line, number, _ in self._codebase.summary(path).sites_of(owner):
                if judge.constructs(path, number):
                    yield Use(path, line, "resolved", is_import=False)

    def _judged(self, judge: Judge, name: str, paths: list[str], *, surely: bool) -> Iterator[Use]:
        for path in paths:
            verdicts: dict[int, Certainty | None] = {}
            for line, number, is_import in self._codebase.summary(path).sites_of(name):
                if number not in verdicts:
                    verdicts[number] = judge.certainty(path, number)
                if (certainty := verdicts[number]) and (certainty == "resolved" or not surely):
                    yield Use(path, line, certainty, is_import)

    def _holders(self, word: str, families: set[str]) -> list[str]:
        """The files that can be resolved and have the word. A setter is spelt with a space."""
        word = word.removesuffix("=")
        found = (
            terms.files_holding(self._codebase.ledger, terms_in(word), word)
            if word
            else self._codebase.languages
        )
        paths = [
            path
            for path in found
            if (rules := self._codebase.rules(path)) and rules.family in families
        ]
        self._codebase.prepare(paths)
        return paths


def _word_to_find(alias: str, giver: str) -> str:
    """A file that takes a default export need not name it, but does name the module, or `..`."""
    if alias not in (DEFAULT_EXPORT, WHOLE_EXPORT):
        return alias
    stem = stem_of(giver)
    return "" if stem == "index" else stem

"""Which files may hold a name, in languages whose files share a package or a top level."""

import re
from collections.abc import Callable, Iterator, Sequence

from auwai.references.resolving.values import Module, Project, folder_of, stem_of

_WORD = re.compile(r"[^\W_]+")
_OWN_ROOTS = frozenset({"crate", "self", "super"})
_MOST_DEFINERS = 60  # with more, a name says nothing


def beside(project: Project, user: str, name: str) -> list[str]:
    """The files of the user's own package that define the name."""
    rules = project.rules(user)
    if not rules or rules.sees not in ("folder", "package"):
        return []
    package = project.summary(user).package
    if rules.sees == "package":
        return in_module(project, Module(package, rules), name)
    found = _in_folder(project, rules.family, folder_of(user), name)
    return [path for path in found if project.summary(path).package == package]


def in_module(project: Project, module: Module, name: str) -> list[str]:
    if module.rules.imports == "folder":  # which may also hold a package of tests
        found = _in_folder(project, module.rules.family, module.name, name)
        return [path for path in found if not project.summary(path).package.endswith("_test")]
    paths = _definers(project, module.rules.family, name)
    if module.rules.imports == "package":
        # A package nearly always lies in its own folder, which spares a look into other files.
        likely = [path for path in paths if folder_of(path).endswith(module.name.replace(".", "/"))]
        found = [path for path in likely if project.summary(path).package == module.name]
        return found or [
            p for p in paths[:_MOST_DEFINERS] if project.summary(p).package == module.name
        ]
    words = _words(module.name)
    least = 0 if words & _OWN_ROOTS else 1
    return _best(project, paths, name, lambda path: _overlap(project, path, words), least)


def nearest_to_user(project: Project, user: str, name: str, imports: Sequence[str]) -> list[str]:
    """The one file whose top level a bare name most likely means, by imports and by nearness."""
    if not (rules := project.rules(user)):
        return []
    package, imported = project.summary(user).package, [_words(each) for each in imports]

    def nearness(path: str) -> int:
        other = project.summary(path).package
        is_seen = bool(other) and (other in imports or f"{package}.".startswith(f"{other}."))
        stem = _words(stem_of(path))
        is_imported = any(stem <= words or words & _OWN_ROOTS for words in imported)
        return 4 * is_seen + 2 * is_imported + (folder_of(path) == folder_of(user))

    paths = _definers(project, rules.family, name)
    return _best(project, paths, name, nearness, int(rules.sees != "all"))


def parts_of_type(
    project: Project, path: str, number: int, member: str
) -> Iterator[tuple[str, int]]:
    """The other scopes that may add a member to a type."""
    if not (rules := project.rules(path)) or rules.sees == "package":
        return
    own = project.summary(path).scopes
    paths = [] if rules.sees == "file" else _definers(project, rules.family, member.rstrip("="))
    if rules.sees == "folder":
        paths = beside(project, path, member)
    name, around = own[number].name, own[own[number].parent].name
    for other in dict.fromkeys([path, *paths[: _MOST_DEFINERS * 4]]):
        scopes = project.summary(other).scopes
        for at in project.summary(other).types.get(name, ()):
            if scopes[at].kind == "extension":
                # A file with a type of its own by that name extends that one.
                is_part = other == path or not any(
                    kind == "definition" for kind, _, _ in scopes[0].bindings.get(name, ())
                )
            else:
                is_part = rules.reopens and scopes[scopes[at].parent].name == around
            if is_part and (other, at) != (path, number):
                yield other, at


def _definers(project: Project, family: str, name: str) -> list[str]:
    return [p for p in project.definers(name) if (it := project.rules(p)) and it.family == family]


def _in_folder(project: Project, family: str, folder: str, name: str) -> list[str]:
    return [path for path in _definers(project, family, name) if folder_of(path) == folder]


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def _overlap(project: Project, path: str, words: frozenset[str]) -> int:
    return len(words & _words(f"{path.rpartition('.')[0]} {project.summary(path).package}"))


def _best(
    project: Project, paths: list[str], name: str, score: Callable[[str], int], least: int
) -> list[str]:
    """Of those that have the name at their top level. A tie gives none, unless types reopen."""
    holders = [p for p in paths[:_MOST_DEFINERS] if name in project.summary(p).scopes[0].bindings]
    scores = {path: score(path) for path in holders}
    top = max(scores.values(), default=0)
    best = [path for path in holders if scores[path] == top >= least]
    rules = project.rules(best[0]) if best else None
    is_one_type = (
        rules and rules.reopens and all(project.summary(p).types.get(name, ()) for p in best)
    )
    return best if len(best) == 1 or is_one_type else []

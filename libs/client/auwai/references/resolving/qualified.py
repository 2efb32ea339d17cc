"""Lookup in languages that name a definition in full, wherever its file lies.

A `Module` here is the start of such a name: `Shop.Order` in Elixir, or `infra/var` in Terraform,
whose names hold within a folder.
"""

from collections.abc import Iterator

from auwai.parsing.scope_rules import Rules
from auwai.parsing.scopes.summary import TYPE_SCOPES
from auwai.references.resolving.values import Declaration, Module, Project, Referent, folder_of


def module_at(project: Project, path: str, number: int, rules: Rules) -> Module:
    """What the names in a scope start with."""
    scopes, names = project.summary(path).scopes, list[str]()
    while number > 0:
        if scopes[number].kind in TYPE_SCOPES:
            names.insert(0, scopes[number].name)
        number = scopes[number].parent
    folder = f"{folder_of(path)}/" if rules.sees == "folder" else ""
    return Module(folder + ".".join(names), rules)


def member(project: Project, module: Module, name: str) -> tuple[Referent, ...]:
    """The declarations of the name, or else a longer start."""
    whole = _joined(module, name)
    found = (
        each
        for path in _candidates(project, module, name)
        for each, its_name in _declared(project, path, name, module.rules)
        if its_name == whole
    )
    return tuple(found) or (module._replace(name=whole),)


def _joined(module: Module, name: str) -> str:
    return module.name + "." * (module.name[-1:] not in ("", "/")) + name


def _candidates(project: Project, module: Module, name: str) -> list[str]:
    paths = [path for path in project.definers(name) if project.rules(path) == module.rules]
    if module.rules.sees == "folder":
        return [path for path in paths if folder_of(path) == folder_of(module.name)]
    if name[:1].isupper():
        return paths
    return sorted(set(paths).intersection(project.definers(module.name.rpartition(".")[2])))


def _declared(
    project: Project, path: str, name: str, rules: Rules
) -> Iterator[tuple[Declaration, str]]:
    """A file's definitions of a name, each with its full name."""
    summary = project.summary(path)
    for number in summary.binders_of(name):
        around = module_at(project, path, number, rules)
        for kind, line, value in summary.scopes[number].bindings.get(name, ()):
            operator, *operands = summary.expressions[value]
            written = summary.scopes[operands[0]].name if operator == "scope" else name
            if kind == "definition":
                yield Declaration(path, number, name, kind, line, value), _joined(around, written)

"""Finds the declarations of a name: in the scopes around it, and in modules."""

from collections.abc import Iterator

from auwai.parsing.scope_rules import Rules
from auwai.parsing.scopes.summary import (
    DEFAULT_EXPORT,
    EXPORTED,
    NOT_CALLED,
    TYPE_SCOPES,
    WHOLE_EXPORT,
)
from auwai.references.resolving import modules, qualified, shared_names
from auwai.references.resolving.members import Members
from auwai.references.resolving.values import (
    OUTSIDE,
    UNKNOWN,
    Declaration,
    Defined,
    Module,
    Outside,
    Referent,
)

Referents = tuple[Referent, ...]

_MOST_MODULES = 200  # that one name is looked for in, through wildcards


class Names(Members):
    """Looks names up where they stand, too, and in modules."""

    def in_scope(self, path: str, number: int, name: str, arity: int, rules: Rules) -> Referents:
        while number > 0:
            scope = self.scope(path, number)
            if scope.kind in TYPE_SCOPES and rules.bare_members == "methods":
                owners = self.own_types(path, number)
                found = [it for each in owners for it in self.of_type(each, name, arity, rules)]
            else:
                found = self.fitting(self.bound(path, number, name), arity, rules.overloads)
            if found:
                return tuple(found)
            number = scope.parent
        return tuple(self.bound(path, 0, name)) or self._from_other_files(path, name, arity, rules)

    def own_types(self, path: str, number: int) -> list[Defined]:
        """The type that a scope belongs to, which for an extension is defined elsewhere."""
        if self.scope(path, number).kind != "extension" or not (rules := self._project.rules(path)):
            return [Defined(path, number)]
        scope = self.scope(path, number)
        named = self.in_scope(path, scope.parent, scope.name, NOT_CALLED, rules)
        types = [
            value
            for each in named
            if isinstance(each, Declaration)
            for value in self._evaluate(each.path, each.value)
            if isinstance(value, Defined) and self.scope(*value[:2]).kind in TYPE_SCOPES
        ]
        return types or [Defined(path, number)]

    def _from_other_files(self, path: str, name: str, arity: int, rules: Rules) -> Referents:
        if rules.imports == "qualified":
            given = [
                it for each in self._wildcards(path) for it in self._provided(each, name, arity)
            ]
            top = qualified.module_at(self._project, path, 0, rules)
            is_call = arity != NOT_CALLED  # of what a macro may have brought in
            return tuple(given) or (UNKNOWN if is_call else self.of_module(top, name))
        if found := tuple(self._top_level(shared_names.beside(self._project, path, name), name)):
            return found
        if rules.imports != "nearest":
            for module in self._wildcards(path):
                if provided := self._provided(module, name, arity):
                    return provided
        if name in rules.builtins.split():
            return (Outside(name),)
        if rules.imports == "nearest":
            wildcards = [it.name for it in self._wildcards(path) if isinstance(it, Module)]
            paths = shared_names.nearest_to_user(self._project, path, name, wildcards)
            return tuple(self._top_level(paths, name)) or UNKNOWN
        if rules.typed and rules.imports == "package" and name.islower():
            return (Module(name, rules),)  # the start of a qualified name
        return (Outside(name),) if rules.typed else UNKNOWN

    def _provided(self, source: Referent, name: str, arity: int) -> Referents:
        """What a wildcard import of a module, or of a type's members, gives for the name."""
        found: Referents = ()
        if isinstance(source, Module):
            found = self.of_module(source, name)
        elif isinstance(source, Defined) and (rules := self._project.rules(source.path)):
            found = tuple(self.of_type(source, name, arity, rules))
        return tuple(each for each in found if isinstance(each, Declaration))

    def _wildcards(self, path: str) -> Iterator[Referent]:
        return (it for each in self.scope(path, 0).bases for it in self._evaluate(path, each))

    def _top_level(self, paths: list[str], name: str) -> Iterator[Declaration]:
        return (each for path in paths for each in self.bound(path, 0, name))

    def of_module(self, module: Module, name: str) -> Referents:
        """Nothing, if the module should have it and does not."""
        project, style = self._project, module.rules.imports
        if style in ("dotted", "file"):
            return self._exported(module, name)
        if style == "qualified":
            return qualified.member(project, module, name)
        paths = shared_names.in_module(project, module, name)
        if found := tuple(self._top_level(paths, name)):
            return found
        if style == "nearest" or (style == "package" and name.islower()):
            return (module._replace(name=f"{module.name}.{name}"),)
        return OUTSIDE if style == "package" else ()

    def _exported(self, module: Module, name: str) -> Referents:
        project, pending, seen = self._project, [module], {module}
        exports_all = module.rules.imports == "dotted"
        inner = modules.submodule(project, module, name) if exports_all else None
        while pending and len(seen) < _MOST_MODULES:
            if path := modules.file_of(project, pending.pop()):
                found = self.bound(path, 0, name if exports_all else EXPORTED + name)
                if not found and name == DEFAULT_EXPORT:
                    found = self.bound(path, 0, EXPORTED + WHOLE_EXPORT)
                if found:  # `from . import name` binds a submodule to itself
                    is_import = all(each.kind == "alias" for each in found)
                    return (*found, inner) if inner and is_import else tuple(found)
                further = [it for it in self._wildcards(path) if isinstance(it, Module)]
                pending += [it for it in further if it not in seen]
                seen.update(further)
        if exports_all:
            return (inner,) if inner else ()
        # It may be exported in a way that the query does not know.
        return tuple(it for it in self.bound(module.name, 0, name) if it.kind != "alias")

    def whole_export(self, module: Module) -> list[Declaration]:
        is_file = module.rules.imports == "file"
        return self.bound(module.name, 0, EXPORTED + WHOLE_EXPORT) if is_file else []

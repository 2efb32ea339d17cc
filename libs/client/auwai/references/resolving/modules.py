"""From the path in an import to a module of the project."""

import json
import posixpath
import re
import sys
from collections.abc import Iterator
from contextlib import suppress

from auwai.parsing.scope_rules import Rules
from auwai.references.resolving.values import Module, Outside, Project, Unknown, Value, folder_of

_PYTHON_ENDS = (".py", "/__init__.py", ".pyi", "/__init__.pyi")
_SCRIPT_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")
_COMPILED = re.compile(r"\.[cm]?jsx?$")
_GO_MODULE = re.compile(r"(?m)^module\s+\"?([^\s\"]+)")
_PATH_MAPPING = re.compile(r'"([^"]+)"\s*:\s*\[\s*"([^"]+)"')
_PATHS = re.compile(r'"paths"\s*:\s*\{([^}]*)')
_BASE_URL = re.compile(r'"baseUrl"\s*:\s*"([^"]*)"')
_OWN_ALIAS = re.compile(r"[@~$]/|#|\$lib")  # no package is named so


def module_for(project: Project, user: str, path: str, rules: Rules) -> Value:
    """`Unknown` if it must be the project's, and cannot be found."""
    match rules.imports:
        case "dotted":
            found = _python_module(project, user, path)
        case "file" if rules.module_ends:
            found = _by_search_path(project, user, path, rules.module_ends.split())
        case "qualified" if path[:1] == ".":
            found = f"{_joined(folder_of(user), path)}/"
        case "file":
            found = _script(project, user, path)
        case "folder":
            found = _go_package(project, user, path)
        case _:
            found = path
    if found is not None:
        return Module(found, rules)
    return Unknown() if path[:1] == "." or _OWN_ALIAS.match(path) else Outside(path)


def file_of(project: Project, module: Module) -> str | None:
    if module.rules.imports == "file":
        return module.name
    paths = ((module.name + end).lstrip("/") for end in _PYTHON_ENDS)
    return next(filter(project.has_file, paths), None)


def submodule(project: Project, module: Module, name: str) -> Module | None:
    inner = module._replace(name=_joined(module.name, name))
    return inner if file_of(project, inner) or project.has_folder(inner.name) else None


def _joined(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def _folders_above(path: str) -> Iterator[str]:
    while path:
        path = folder_of(path)
        yield path


def _shared(one: str, other: str) -> int:
    return len(set(_folders_above(one)).intersection(_folders_above(other)))


def _python_module(project: Project, user: str, dotted: str) -> str | None:
    tail = dotted.lstrip(".").replace(".", "/")
    if dots := len(dotted) - len(dotted.lstrip(".")):
        return _joined(folder_of(user), *[".."] * (dots - 1), tail)
    is_standard = dotted.partition(".")[0] in sys.stdlib_module_names
    roots = [
        root
        for end in _PYTHON_ENDS
        for path in project.ending_in(tail + end)
        # Python searches the folders that hold packages, and not the packages themselves.
        if not project.has_file(f"{(root := path.removesuffix(tail + end))}__init__.py")
        and (user.startswith(root) or not is_standard)
    ]
    if roots:
        nearest = max(roots, key=lambda it: (user.startswith(it), _shared(it, user), -len(it)))
        return nearest + tail
    is_namespace = project.has_folder(tail) and not (is_standard or project.has_file("__init__.py"))
    return tail if is_namespace else None


def _by_search_path(project: Project, user: str, dotted: str, ends: list[str]) -> str | None:
    """The search path is set at run time, so the nearest file that fits must do."""
    paths = [path for end in ends for path in project.ending_in(dotted.replace(".", "/") + end)]
    return max(paths, key=lambda path: (_shared(path, user), -len(path)), default=None)


def _script(project: Project, user: str, path: str) -> str | None:
    bases = [_joined(folder_of(user), path)] if path[:1] == "." else _mapped(project, user, path)
    for base in bases:
        stems = _COMPILED.sub("", base), _joined(base, "index")
        for each in (base, *(stem + suffix for stem in stems for suffix in _SCRIPT_SUFFIXES)):
            if project.has_file(each):
                return each
    return None


def _mapped(project: Project, user: str, path: str) -> Iterator[str]:
    """Where a path that is not relative may lead: by a tsconfig, or to a package of the project."""
    for folder in _folders_above(user):
        for name in ("tsconfig.json", "tsconfig.base.json", "jsconfig.json"):
            if project.has_file(config := _joined(folder, name)):
                yield from _by_config(project.text(config), folder, path)
        if _OWN_ALIAS.match(path):
            yield _joined(folder, "src", "lib" * path.startswith("$lib"), path.partition("/")[2])
    for manifest in project.ending_in("package.json"):
        text, folder = project.text(manifest), folder_of(manifest)
        if path.partition("/")[0] in text and (name := _package_name(text)):
            inside = path.removeprefix(name)
            if inside != path and inside[:1] in ("", "/"):
                yield from (_joined(folder, top, inside[1:]) for top in ("src", "", "lib"))


def _by_config(config: str, folder: str, path: str) -> Iterator[str]:
    """A tsconfig may have comments, so it is not read as JSON."""
    base_url, mappings = _BASE_URL.search(config), _PATHS.search(config)
    base = _joined(folder, base_url[1] if base_url else "")
    for pattern, target in _PATH_MAPPING.findall(mappings[1] if mappings else ""):
        start = pattern.removesuffix("*")
        if path == pattern or (start != pattern and path.startswith(start)):
            yield _joined(base, target.replace("*", path.removeprefix(start)))
    if base_url:
        yield _joined(base, path)


def _package_name(manifest: str) -> str:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        return str(json.loads(manifest)["name"])
    return ""


def _go_package(project: Project, user: str, path: str) -> str | None:
    manifests = sorted(project.ending_in("go.mod"), key=len, reverse=True)
    for manifest in manifests:
        named = _GO_MODULE.search(project.text(manifest))
        if named and f"{path}/".startswith(f"{named[1]}/"):
            folder = _joined(folder_of(manifest), path.removeprefix(named[1]).lstrip("/"))
            if project.has_folder(folder):
                return folder
    if any(user.startswith(each.removesuffix("go.mod")) for each in manifests):
        return None
    # Without a module's name, the longest end of the path that is a folder must do.
    parts = path.split("/")
    tails = ("/".join(parts[at:]) for at in range("." not in parts[0], len(parts)))
    return next(filter(project.has_folder, tails), None)

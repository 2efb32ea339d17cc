"""What the Python API promises, found by looking at it."""

import ast
import inspect
import sys
import typing
from pathlib import Path

import auwai
from auwai import Auwai

_PUBLIC = {name: getattr(auwai, name) for name in auwai.__all__}


def calls():
    """Each public method, by its name from an `Auwai`."""
    repo = Auwai.open(Path(__file__).parent)
    groups = {f"{n}.": it for n, it in inspect.getmembers(repo) if hasattr(it, "_context")}
    for prefix, owner in {"": repo, **groups}.items():
        for name, method in inspect.getmembers(owner, inspect.ismethod):
            if not name.startswith("_"):
                yield prefix + name, method


def python_names():
    for name in auwai.__all__:
        value = getattr(auwai, name)
        yield f"python {name}"
        yield from (f"python {name} {path}" for path in _own_fields(value))
        if issubclass(value, Exception):
            yield f"python {name} is {value.__base__.__name__}"
    yield "python Auwai.root"
    for name, method in calls():
        yield f"python Auwai.{name}"
        for at, parameter in enumerate(inspect.signature(method).parameters.values(), start=1):
            place = "" if parameter.kind == parameter.KEYWORD_ONLY else f" ${at}"
            yield f"python Auwai.{name}{place} {parameter.name}"
        returned = typing.get_type_hints(method, _names_for_types(method))["return"]
        yield from (f"python Auwai.{name} -> {path}" for path in _fields(returned))


def _names_for_types(defined):
    """The module's names, with those that it imports for type checkers only."""
    module = sys.modules[defined.__module__]
    names = dict(vars(module))
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.If):
            exec(compile(ast.Module(node.body, []), module.__name__, "exec"), names)
    return names


def _fields(kind):
    """A record that has a public name stands for its fields, which are listed under it."""
    for inner in typing.get_args(kind):
        yield from _fields(inner)
    if hasattr(kind, "model_fields"):
        yield from kind.model_fields
    elif getattr(kind, "__name__", "") in auwai.__all__:
        yield kind.__name__
    else:
        yield from _own_fields(kind)


def _own_fields(record):
    if hasattr(record, "_fields"):
        for name, kind in typing.get_type_hints(record, _names_for_types(record), _PUBLIC).items():
            yield name
            yield from (f"{name}.{path}" for path in _fields(kind))

"""Rules of the client's layout that import-linter cannot see."""

import ast
import re
from pathlib import Path

import auwai

PACKAGE = Path(auwai.__file__).parent
MODULES = {
    path.relative_to(PACKAGE).as_posix(): list(ast.walk(ast.parse(path.read_text())))
    for path in PACKAGE.rglob("*.py")
}


def test_only_the_ledger_runs_sql():
    def runs_sql(node):
        is_call = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        called = ast.unparse(node.func) if is_call else ""
        return re.search(r"ledger\.(run|run_many|column|select|put)$", called)

    users = {name for name, nodes in MODULES.items() if any(map(runs_sql, nodes))}
    assert {name.partition("/")[0] for name in users} == {"ledger"}


def test_few_modules_lie_loose():
    assert len([name for name in MODULES if "/" not in name]) <= 8


def test_every_public_class_has_a_docstring():
    bare = [
        f"{name}: {node.name}"
        for name, nodes in MODULES.items()
        for node in nodes
        if isinstance(node, ast.ClassDef) and node.name[0] != "_" and not ast.get_docstring(node)
    ]
    assert bare == []

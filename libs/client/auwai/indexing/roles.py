"""What a file is to its project: its source, or a test, an example, docs, or not its own work."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Literal

from auwai.checkout import git
from auwai.ledger import Ledger, files, terms

Role = Literal["source", "test", "example", "docs", "vendored", "generated"]

# The first that matches the path, with a slash before it, gives the role.
_PATTERNS: dict[Role, str] = {
    "vendored": r"/(?:_?vendor|vendored|third[_-]?party|node_modules|bower_components|Pods)/",
    "generated": r"""/(?:dist|generated|__generated__|__snapshots__)/
        | (?:\.generated\.\w+|\.min\.\w+|\.map|_pb2(?:_grpc)?\.pyi?|\.pb\.\w+|\.snap|\.svg
            |\.lock|[-/]lock\.(?:json|yaml)|/go\.sum|\.[Dd]esigner\.cs)$""",
    "test": r"""/(?:tests|__tests__|__mocks__|testdata|spec|[\w.]+\.Tests?)/ | (?:^|/src)/test/
        | (?:/test_[^/]+|/tests\.\w+|/conftest\.py|[._](?:test|spec)\.\w+
            |[a-z0-9]Tests?\.(?:java|kt|cs|php))$""",
    "example": r"/_?(?:examples?|samples|demos|benchmarks|benches)/(?<!com/example/)",
    "docs": r"""/docs?/ | \.(?i:md|mdx|markdown|rst|adoc|txt|po)$
        | /(?:LICEN[CS]E|COPYING|NOTICE|AUTHORS|README|NEWS|CHANGE(?:S|LOG)|PKG-INFO)[-A-Z]*$""",
}
_BY_PATH = {role: re.compile(pattern, re.VERBOSE) for role, pattern in _PATTERNS.items()}
_ATTRIBUTES: dict[str, Role] = {"linguist-vendored": "vendored", "linguist-generated": "generated"}


def roles_of(root: Path, ledger: Ledger, paths: Iterable[str]) -> dict[str, Role]:
    """`.gitattributes` has the last word, then a file's header, then its path."""
    generated = files.generated(ledger)
    roles: dict[str, Role] = {p: "generated" if p in generated else role_by_path(p) for p in paths}
    # Asking git takes time, so it is asked only if some `.gitattributes` has this word.
    if terms.has_file_with(ledger, "gitattribut", "linguist"):
        denied: dict[str, set[Role]] = defaultdict(set)
        for path, attribute, is_set in git.attributes(root, _ATTRIBUTES, roles):
            if is_set:
                roles[path] = _ATTRIBUTES[attribute]
            else:
                denied[path].add(_ATTRIBUTES[attribute])
        for path, ruled_out in denied.items():
            if roles[path] in ruled_out:
                roles[path] = role_by_path(path, ruled_out)
    return roles


def role_by_path(path: str, ruled_out: Container[Role] = ()) -> Role:
    for role, pattern in _BY_PATH.items():
        if role not in ruled_out and pattern.search(f"/{path}"):
            return role
    return "source"

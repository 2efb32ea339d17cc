"""A pack is a named choice of files."""

from collections.abc import Callable

from auwai.config import Config, PackRule
from auwai.errors import ConfigError, NotFound
from auwai.globs import is_valid, lenient_spec

_TESTS = (
    "test/ tests/ __tests__/ testdata/ spec/"
    " test_*.py tests.py conftest.py *_test.* *.test.* *.spec.*"
)
_VENDORED = "vendor/ vendored/ _vendor/ third_party/ node_modules/"
_GENERATED = (
    "dist/ generated/ *.generated.* *.min.* *.map *_pb2.py *_pb2_grpc.py *.pb.go *.snap *.svg"
    " *.lock package-lock.json pnpm-lock.yaml go.sum"
)
_BUILT_IN = {
    "all": PackRule(["*"], []),
    "source": PackRule(["*"], f"{_TESTS} {_VENDORED} {_GENERATED}".split()),
}


def pack_filter(config: Config, name: str) -> Callable[[str], bool]:
    """Tells whether a path is in the pack. The config may redefine a built-in one."""
    packs = {**_BUILT_IN, **config.packs}
    if name not in packs:
        raise NotFound(f"no pack is called {name}; the packs are {', '.join(packs)}")
    rule = packs[name]
    for glob in (*rule.include, *rule.exclude):
        if not is_valid(glob):
            raise ConfigError(f"{config.path}: packs.{name} has a malformed glob: {glob}")
    include, exclude = lenient_spec(rule.include), lenient_spec(rule.exclude)
    return lambda path: include.match_file(path) and not exclude.match_file(path)

"""A pack is a named choice of files."""

from collections.abc import Callable

from auwai.checkout.config import Config
from auwai.checkout.globs import is_valid, lenient_spec
from auwai.errors import ConfigError, NotFound
from auwai.indexing.roles import Role

# The roles that each leaves out.
_BUILT_IN: dict[str, tuple[Role, ...]] = {"all": (), "source": ("test", "vendored", "generated")}


def pack_filter(config: Config, name: str) -> Callable[[str, Role], bool]:
    """Tells whether a file is in the pack. The config may redefine a built-in one."""
    rule = config.packs.get(name)
    if rule is None:
        if name not in _BUILT_IN:
            known = ", ".join({**_BUILT_IN, **config.packs})
            raise NotFound(f"no pack is called {name}; the packs are {known}")
        return lambda _, role: role not in _BUILT_IN[name]
    for glob in (*rule.include, *rule.exclude):
        if not is_valid(glob):
            raise ConfigError(f"{config.path}: packs.{name} has a malformed glob: {glob}")
    include, exclude = lenient_spec(rule.include), lenient_spec(rule.exclude)
    return lambda path, _: include.match_file(path) and not exclude.match_file(path)

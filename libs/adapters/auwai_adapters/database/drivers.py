"""Which driver serves which URL. A driver is imported only when a URL asks for it."""

from importlib import import_module

from auwai_adapters.database.connection import Driver
from auwai_protocol.errors import SetupError

_MODULES = {
    "sqlite": "auwai_adapters.database.sqlite",
    "postgresql": "auwai_adapters.database.postgres",
    "postgres": "auwai_adapters.database.postgres",
    "mysql": "auwai_adapters.database.mysql",
    "mariadb": "auwai_adapters.database.mysql",
}


def driver_for(url: str) -> Driver:
    scheme, separator, rest = url.partition("://")
    scheme = scheme.lower().partition("+")[0]  # SQLAlchemy's URLs name a driver too
    if not separator or scheme not in _MODULES:
        known = ", ".join(f"{name}://" for name in _MODULES)
        raise SetupError(f"the database URL must start with one of: {known}")
    driver: Driver = import_module(_MODULES[scheme]).from_url(f"{scheme}://{rest}")
    return driver

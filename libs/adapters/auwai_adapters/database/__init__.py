"""The service's database: one serialized connection, chosen by URL."""

from auwai_adapters.database.connection import (
    Connection,
    DatabaseError,
    DatabaseUnavailable,
    Driver,
)
from auwai_adapters.database.drivers import driver_for
from auwai_adapters.database.owner import Database, open_database
from auwai_adapters.database.table import Table

__all__ = [
    "Connection",
    "Database",
    "DatabaseError",
    "DatabaseUnavailable",
    "Driver",
    "Table",
    "driver_for",
    "open_database",
]

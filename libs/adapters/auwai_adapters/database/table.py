"""Typed rows in and out of one table, a set at a time."""

from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from auwai_adapters.database.connection import Connection, Row
from auwai_protocol.slices import slices

Record = TypeVar("Record", bound=NamedTuple)

VALUES_PER_STATEMENT = 2000
_ROWS_PER_PAGE = 1000


class Table(Generic[Record]):
    """A table whose columns are the fields of a named tuple."""

    def __init__(self, name: str, record: type[Record], key: Sequence[str]) -> None:
        self.name = name
        self.record = record
        self.columns = ", ".join(f"{name}.{column}" for column in record._fields)
        self._key = key

    async def select(self, connection: Connection, clauses: str, values: Row) -> list[Record]:
        rows = await connection.fetch(f"SELECT {self.columns} FROM {self.name} {clauses}", values)
        return list(map(self.record._make, rows))

    async def find(
        self, connection: Connection, column: str, wanted: Iterable[Any], **equal: Any
    ) -> list[Record]:
        """The rows whose `column` is among `wanted`, and whose other columns are as given."""
        where = "".join(f"{name} = ? AND " for name in equal)
        found = []
        for piece in slices(sorted(set(wanted)), VALUES_PER_STATEMENT):
            clauses = f"WHERE {where}{column} IN ?"
            found += await self.select(connection, clauses, [*equal.values(), piece])
        return found

    async def pages(
        self, connection: Connection, size: int = _ROWS_PER_PAGE, by: str = "", **equal: Any
    ) -> AsyncIterator[list[Record]]:
        """Every row whose columns are as given, in the order of the key or `by` a unique one."""
        key = [by] if by else self._key
        where = "WHERE " + "".join(f"{name} = ? AND " for name in equal)
        order = f"ORDER BY {', '.join(key)} LIMIT {size}"
        onward: tuple[str, Row] = "1 = 1", []
        while page := await self.select(
            connection, f"{where}{onward[0]} {order}", [*equal.values(), *onward[1]]
        ):
            yield page
            onward = connection.after(key, [getattr(page[-1], column) for column in key])

    async def add(self, connection: Connection, records: Iterable[Record]) -> None:
        """Insert the records whose keys are new."""
        await connection.insert(self.name, self.record._fields, [*records], self._key, replace=[])

    async def put(
        self, connection: Connection, records: Iterable[Record], only: Sequence[str] = ()
    ) -> None:
        """Insert the records, replacing any with the same key, or `only` some of its columns."""
        replace = only or [column for column in self.record._fields if column not in self._key]
        await connection.insert(self.name, self.record._fields, [*records], self._key, replace)

    async def delete(self, connection: Connection, records: Iterable[Record]) -> None:
        where = " AND ".join(f"{column} = ?" for column in self._key)
        keys = [[getattr(record, column) for column in self._key] for record in records]
        await connection.execute_many(f"DELETE FROM {self.name} WHERE {where}", keys)

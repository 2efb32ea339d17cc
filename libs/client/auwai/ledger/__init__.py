"""The ledger: one SQLite file in each checkout, and the tables that several features share."""

from auwai.ledger.connection import IN_LIST, Ledger, as_list, now
from auwai.ledger.opening import open_ledger

__all__ = ["IN_LIST", "Ledger", "as_list", "now", "open_ledger"]

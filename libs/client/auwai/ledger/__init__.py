"""The ledger: one SQLite file in each checkout, and the tables that several features share."""

from auwai.ledger.connection import Ledger, as_list, now
from auwai.ledger.opening import open_ledger

__all__ = ["Ledger", "as_list", "now", "open_ledger"]

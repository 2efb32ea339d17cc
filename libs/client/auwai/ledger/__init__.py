"""The ledger: one SQLite file in each checkout. All the client's SQL is in this package."""

from auwai.ledger.connection import Ledger, now
from auwai.ledger.open import open_ledger

__all__ = ["Ledger", "now", "open_ledger"]

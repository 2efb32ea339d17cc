"""The versions of what the indexer stores. Raising one makes each ledger parse its files again."""

from auwai.ledger import Ledger

CHUNKER_VERSION = 2
FORMER_CHUNKER_VERSION = 1  # whose chunks `parsing/former_cut.py` still works out
INDEX_VERSION = 2  # of the facts, terms, links and notices, which can change without moving a cut


def is_of_this_version(ledger: Ledger) -> bool:
    stored = ledger.meta["chunker_version"], ledger.meta["index_version"]
    return stored == (str(CHUNKER_VERSION), str(INDEX_VERSION))

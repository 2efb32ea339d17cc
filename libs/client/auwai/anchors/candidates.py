"""Where to look for the lines of a chunk that has left the tree, or that was never in it."""

from functools import lru_cache

from auwai.checkout.spans import Chunk
from auwai.ledger import Ledger, chunks, definitions, notes
from auwai.parsing.fingerprints import opening

_MOST_CHUNKS = 200


def renamed_to(ledger: Ledger, path: str, since: int, definition: str | None) -> str | None:
    """The file that has most of a lost file's chunks, or else its name and that definition."""
    if found := chunks.file_with_most_of(ledger, path, since):
        return found
    name = path.rpartition("/")[2]
    namesakes = definitions.files_defining(ledger, definition, name, since) if definition else []
    return namesakes[0] if len(namesakes) == 1 else None


def chunks_with_line(ledger: Ledger, wanted: str) -> list[Chunk]:
    """The chunks that have the first line of a pulled note, given its `opening`.

    There are none for a line that is all over the tree, as a blank one is. A ledger that had the
    old text can look for a better one, and its word then stands for the team.
    """
    places = _places(ledger, ledger.meta["snapshot"])
    if wanted not in places:  # one pass over the tree serves every note of a list
        openings = {*notes.lost_openings(ledger), wanted} - places.keys()
        places |= {each: set() for each in openings}
        for chunk_id, text in chunks.texts(ledger):
            for each in openings.intersection(map(opening, text.split("\n"))):
                places[each].add(chunk_id)
    found = places[wanted]
    return list(chunks.by_id(ledger, found).values()) if len(found) <= _MOST_CHUNKS else []


@lru_cache(maxsize=1)
def _places(_ledger: Ledger, _snapshot: str) -> dict[str, set[str]]:
    """By opening, the chunks that have such a line, as far as they have been looked for."""
    return {}

"""Replays the claims of absence in an answer or a note."""

from auwai.ledger import Ledger
from auwai.references.absence_claims import Oversight, Sentence, absences_in

_MOST_REPLAYS = 50


class Replayer:
    """Takes one text's sentences in their order, since "nothing else" goes on from the last few."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._left = ledger, _MOST_REPLAYS
        self._earlier: list[Sentence] = []

    def oversights(self, sentence: Sentence) -> list[Oversight]:
        """Most sentences claim no absence, and so load nothing of what resolves uses."""
        found = []
        for absence in absences_in(sentence.text)[: self._left]:
            from auwai.references.absence_replay import replay

            found.append(replay(self._ledger, absence, sentence, self._earlier))
            self._left -= 1
        self._earlier.append(sentence)
        return list(filter(None, found))

"""Fits notes to a budget, by giving the sentences that matter most."""

from collections.abc import Callable, Sequence
from functools import cached_property

from auwai.ledger.notes import Part
from auwai.notes.note import LocatedNote, Note
from auwai.printable import clipped

Size = Callable[[Note], int]  # in bytes, as the note will be written out
Worth = Callable[[Part], float]

_FIRST_SHARE = 0.65  # of the spare room, for a note that others follow
_SHORTEST_TEXT, _BRIEF_BYTES = 60, 250
_SHORT_QUESTION, _MOST_CITATIONS = 100, 8


class Excerpts:
    """One note, at any size."""

    def __init__(
        self, note: LocatedNote, worth: Worth, size: Size, *, in_brief: bool = False
    ) -> None:
        self._note, self._worth, self._size = note, worth, size
        self._whole = note.whole()
        self._whole_size = size(self._whole)
        self.most = (
            min(self._whole_size, self.least + _BRIEF_BYTES) if in_brief else self._whole_size
        )

    @cached_property
    def least(self) -> int:
        piece = self._brief({self._order[0]})
        return min(
            self._size(piece._replace(text=clipped(piece.text, _SHORTEST_TEXT))), self._whole_size
        )

    def within(self, room: int) -> Note:
        """The whole note if it fits, or else its best sentences. It takes no less than `least`."""
        room = max(min(room, self.most), self.least)
        if self._whole_size <= room:
            return self._whole
        best, *others = self._order
        chosen, piece = {best}, self._brief({best})
        while (excess := self._size(piece) - room) > 0 and len(piece.text) > _SHORTEST_TEXT:
            characters = excess * len(piece.text) // len(piece.text.encode())
            width = max(len(piece.text) - max(characters // 2, 8), _SHORTEST_TEXT)
            piece, others = piece._replace(text=clipped(piece.text, width)), []
        spare = room - self._size(piece)
        for at in others:
            if len(self._note.parts[at].text) <= spare:
                longer = self._brief({*chosen, at})
                if (left := room - self._size(longer)) >= 0:
                    chosen, piece, spare = {*chosen, at}, longer, left
        return piece

    @cached_property
    def _order(self) -> list[int]:
        parts = self._note.parts
        return sorted(range(len(parts)), key=lambda at: -self._worth(parts[at]))

    def _brief(self, chosen: set[int]) -> Note:
        piece = self._note.excerpt(chosen)
        question = piece.question and clipped(piece.question, _SHORT_QUESTION)
        return piece._replace(question=question, citations=piece.citations[:_MOST_CITATIONS])


def fitted(found: Sequence[Excerpts], room: int, size: Size) -> list[Note]:
    """As many of the notes as fit `room` between them, in their order. The first get the most."""
    left, shown = list(found), []
    while left and sum(each.least for each in left) > room:
        left.pop()
    while left:
        first, *left = left
        spare = room - first.least - sum(each.least for each in left)
        unwanted = room - sum(each.most for each in left)
        shown.append(first.within(max(first.least + int(spare * _FIRST_SHARE), unwanted)))
        room -= size(shown[-1])
    return shown

"""Gives each claim of absence in an answer what it rests on, and has it replayed."""

from collections import defaultdict

from auwai.ledger import Ledger
from auwai.notes.note import LocatedNote
from auwai.references.absence import Replayer
from auwai.references.absence_claims import Oversight, Sentence
from auwai.verify.evidence import Evidence


class Absences:
    """Takes each answer's claims in their order."""

    def __init__(self, ledger: Ledger) -> None:
        self._replayers = defaultdict[str, Replayer](lambda: Replayer(ledger))

    def overlooked(
        self, answer_id: str, text: str, evidence: list[Evidence], relayed: list[LocatedNote]
    ) -> list[Oversight]:
        cited = [each.span for each in evidence if each.anchor]
        cited += (citation.span for note in relayed for citation in note.citations)
        return self._replayers[answer_id].oversights(Sentence(text, cited))

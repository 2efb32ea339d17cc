"""Claims that rest on another agent's note, and not on lines that the session has read."""

from collections.abc import Iterator
from typing import NamedTuple

from auwai.advice import Step
from auwai.checkout.spans import Span, joined
from auwai.ledger import Ledger, notes
from auwai.notes.note import LocatedNote
from auwai.verify.evidence import Evidence
from auwai_protocol.terms import ClaimStatus


class Standing(NamedTuple):
    """Whether a claim may lean on a note that it names, and if not, what to do."""

    status: ClaimStatus
    note: LocatedNote | None
    advice: str
    command: Step


class Relays:
    """Judges the notes that a session's claims name."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._known: dict[tuple[str, str], Standing] = {}
        self._latest: dict[str, list[LocatedNote]] = {}

    def standing(self, session: str, prefix: str) -> Standing:
        if (session, prefix) not in self._known:
            self._known[session, prefix] = self._judge(session, prefix)
        return self._known[session, prefix]

    def applied(self, session: str, named: list[str], evidence: list[Evidence]) -> list[Evidence]:
        """The evidence, with `relayed` for unread lines that the named notes cover."""
        covered = joined(span for note in self.usable(session, named) for span in _spans(note))

        def judged(each: Evidence) -> Evidence:
            if each.seen or each.anchor is None:
                return each
            if _is_within(each.span, covered):
                return each._replace(status="relayed")
            return each._replace(status="unread") if each.status == "relayed" else each

        return list(map(judged, evidence))

    def covering(self, session: str, span: Span) -> str | None:
        """The id of a note that would bear out these lines, if a claim named it."""
        if session not in self._latest:
            self._latest[session] = self.usable(session, notes.last_given(self._ledger, session))
        found = (note for note in self._latest[session] if _is_within(span, joined(_spans(note))))
        return next((note.stored.note_id for note in found), None)

    def usable(self, session: str, named: list[str]) -> list[LocatedNote]:
        standings = (self.standing(session, prefix) for prefix in named)
        return [each.note for each in standings if each.note and each.status == "relayed"]

    def _judge(self, session: str, prefix: str) -> Standing:
        ledger, name = self._ledger, f"note {prefix}"
        given = notes.by_ids(ledger, notes.given(ledger, session, prefix))
        candidates = given or list(notes.by_id_prefix(ledger, prefix).values())
        if not candidates:
            return Standing("missing", None, f"there is no {name}", Step.of("notes list"))
        note = LocatedNote(ledger, candidates[0])
        read, show = Step.of("read", f"note:{prefix}"), Step.of("notes show", prefix)
        if not note.citations:
            return Standing("unread", note, f"{name} rests on no lines; cite the code", show)
        if not note.holds:
            return Standing(
                "stale", note, f"the code of {name} has changed; read and cite it", read
            )
        if note.disputes:
            return Standing("unread", note, f"{name} is disputed; read and cite its lines", read)
        if note.stored.session == session and note.stored.kind != "answer":
            return Standing("unread", note, f"{name} is this session's own; cite its lines", read)
        if not given:
            return Standing(
                "unread", note, f"this session was not given {name} as it now stands", show
            )
        return Standing(
            "relayed", note, f"to have it at first hand, read and cite the lines of {name}", read
        )


def _spans(note: LocatedNote) -> Iterator[Span]:
    return (citation.span for citation in note.citations)


def _is_within(span: Span, covered: list[Span]) -> bool:
    return any(
        it.path == span.path and it.start_line <= span.start_line and span.end_line <= it.end_line
        for it in covered
    )

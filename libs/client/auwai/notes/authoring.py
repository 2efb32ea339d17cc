"""Recording answers and summaries as notes, and taking a note back or objecting to it."""

import os
from collections.abc import Sequence

from auwai.advice import Step
from auwai.arguments import bounded
from auwai.checkout.spans import Chunk
from auwai.errors import BadInput
from auwai.findings.changing import set_status
from auwai.findings.finding import add_finding
from auwai.ledger import disputes, facts, findings, notes, now
from auwai.ledger.notes import Part, StoredNote
from auwai.notes.citations import anchor_of
from auwai.notes.likeness import say_the_same
from auwai.notes.note import LocatedNote, Note, note_named
from auwai.workspace import Workspace
from auwai_protocol import limits
from auwai_protocol.freshness import Cited
from auwai_protocol.terms import NoteKind


def question_for(workspace: Workspace, given: str | None) -> str | None:
    """What an answer is to: the question given with it, or else the session's remembered prompt."""
    prompt = workspace.session.prompt
    return given or (prompt and prompt.text) or None


def keep_answer(
    workspace: Workspace, question: str | None, parts: list[Part], citations: list[Cited]
) -> str | None:
    """Record a draft in place of the session's earlier ones. Returns the id of its note.

    A draft with no verified claim makes no note, and leaves the earlier one as it is.
    """
    if not any(part.status == "verified" for part in parts):
        return None
    ledger, session, prompt = workspace.ledger, workspace.session.name, workspace.session.prompt
    note = _written_here(workspace, "", "answer", parts, citations)
    note = note._replace(question=question_for(workspace, question))
    with ledger.writing():
        own = notes.answers_of(ledger, session, workspace.author)
        since = prompt.at if prompt else 0
        drafts = [each for each in own if _is_draft_of(each, note, since)]
        if not drafts:
            note_id = os.urandom(16).hex()
            notes.save(ledger, note._replace(note_id=note_id))
            return note_id
        kept, *others = drafts
        note = note._replace(note_id=kept.note_id, question=note.question or kept.question)
        if note[:5] != kept[:5]:
            notes.save(ledger, note._replace(version=kept.version + 1))
        for other in others:
            notes.save(ledger, _retracted(other))
    return kept.note_id


def _is_draft_of(earlier: StoredNote, later: StoredNote, turn_began: int) -> bool:
    """A session may answer many questions, and the same words, such as "go on", may ask several."""
    if earlier.question and later.question:
        if earlier.question.casefold() == later.question.casefold():
            return earlier.created_at >= turn_began or say_the_same(earlier, later)
        return (
            bool(turn_began) and earlier.created_at >= turn_began and say_the_same(earlier, later)
        )
    if earlier.question or later.question:
        return say_the_same(earlier, later)
    these, those = ([anchor_of(it).recorded for it in note.citations] for note in (earlier, later))
    return any(span.overlaps(other) for span in these for other in those) or say_the_same(
        earlier, later
    )


def keep_summary(workspace: Workspace, summary_id: str, text: str, read: Sequence[Chunk]) -> None:
    """A summary is a finding, for the job that names it, and a note on its segment's files."""
    ledger = workspace.ledger
    with ledger.writing():
        earlier = notes.get(ledger, summary_id)
        finding = add_finding(workspace, text, finding_id=summary_id, kind="summary")
        parts, citations = [Part(finding.text)], notes.summary_citations(read)
        note = _written_here(workspace, summary_id, "summary", parts, citations)
        note = note._replace(version=earlier.version + 1 if earlier else 1)
        notes.save(ledger, note)


def retract(workspace: Workspace, prefix: str) -> Note:
    """Returns the note as it was. A finding or a summary is dismissed."""
    ledger = workspace.ledger
    with ledger.writing():
        note = note_named(ledger, prefix)
        if note.principal and (note.author != workspace.author or note.kind != "finding"):
            raise BadInput(
                f"note {prefix} was written in another checkout; retract it there, or object with ",
                Step.of("notes dispute", prefix, "REASON"),
            )
        was = LocatedNote(ledger, note).whole()
        if note.kind == "fact":
            facts.remove(ledger, note)
        if findings.get(ledger, note.note_id):
            set_status(workspace, note.note_id, "dismissed")
        if note.version:
            notes.save(ledger, _retracted(note))
        else:
            notes.forget(ledger, note.note_id)
    return was


def dispute(workspace: Workspace, prefix: str, text: str) -> Note:
    ledger, text = workspace.ledger, bounded("the objection", text, limits.OBJECTION_CHARS)
    with ledger.writing():
        note = note_named(ledger, prefix)
        disputes.add(ledger, note.note_id, text, workspace.author)
    return LocatedNote(ledger, note).whole()


def _written_here(
    workspace: Workspace, note_id: str, kind: NoteKind, parts: list[Part], citations: list[Cited]
) -> StoredNote:
    return StoredNote(
        note_id=note_id,
        kind=kind,
        question=None,
        parts=parts,
        citations=citations,
        version=1,
        retracted=False,
        snapshot=workspace.snapshot,
        session=workspace.session.name,
        author=workspace.author,
        principal=None,
        created_at=now(),
    )


def _retracted(note: StoredNote) -> StoredNote:
    emptied = note._replace(question=None, parts=[], citations=[])
    return emptied._replace(version=note.version + 1, retracted=True)

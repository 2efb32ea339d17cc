"""Where a repository's notes are, and requests to dispute or retract one."""

from auwai_protocol.fields import Id, Model, ObjectionText, RepoId
from auwai_protocol.knowledge import AtSnapshot


class NotePlacesQuery(AtSnapshot):
    """Asks which files and folders the answers, facts and summaries cite."""

    repo_id: RepoId | None = None


class NotePlace(Model):
    """A file or a folder, and the notes that cite it."""

    path: str  # a folder's ends in a slash, and the root's is empty
    notes: int
    fresh_notes: int  # those that are `fresh` or `moved`
    tokens: int  # of the chunks that those cite


class NotePlaces(Model):
    """Every file and folder that has a note, by path."""

    places: list[NotePlace]


class RetractNote(Model):
    """Takes back a note of the caller's principal."""

    repo_id: RepoId
    note_id: Id


class DisputeNote(RetractNote):
    """Objects to a note, in place of the same author's earlier objection."""

    text: ObjectionText
    author: Id | None = None  # by default, the caller's principal


class NoteTaken(Model):
    """The note that was disputed or retracted."""

    note_id: str

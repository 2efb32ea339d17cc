"""`auwai verify`: judges each statement of an answer, and records it as a claim."""

import json
from functools import cache
from typing import NamedTuple

from auwai.arguments import require_answer_size, storable
from auwai.checkout.spans import Span
from auwai.errors import BadInput
from auwai.facts.search import is_in_a_fact
from auwai.ledger import chunks, claims, credit, now, reads
from auwai.ledger.claims import StoredClaim
from auwai.notes.authoring import keep_answer, question_for
from auwai.notes.note import LocatedNote
from auwai.references.absence_claims import Oversight
from auwai.verify import quotes
from auwai.verify.absences import Absences
from auwai.verify.answer_notes import as_note
from auwai.verify.answers import Fragment, Statement, statements
from auwai.verify.citations import is_chunk_id
from auwai.verify.claims import Citation, shown, status_of
from auwai.verify.evidence import Evidence, examine
from auwai.verify.misquotes import QuoteChecker
from auwai.verify.names import Names
from auwai.verify.relays import Relays
from auwai.verify.remedies import Remedy, for_oversight, remedies, some_places
from auwai.verify.seen_lines import SeenLines
from auwai.verify.shared_misquotes import shared_misquotes
from auwai.workspace import Workspace
from auwai_protocol import ids, limits
from auwai_protocol.note_text import HIDDEN, notes_named_in
from auwai_protocol.terms import ClaimStatus


class CheckedClaim(NamedTuple):
    """A `Claim` that has just been checked, with what would mend it."""

    claim_id: str
    answer_id: str
    text: str
    status: ClaimStatus
    citations: list[Citation]
    misquotes: list[str]
    session: str
    author: str
    remedies: list[Remedy]
    warnings: list[str]  # of what could not be checked; they fail nothing


class Verdict(NamedTuple):
    """Whether an answer rests on code that its session has read."""

    answer_id: str
    ok: bool
    claims: list[CheckedClaim]
    note_id: str | None  # of the note that it has become


class Options(NamedTuple):
    """How an answer is to be judged, and what is to be kept of it."""

    strict: bool = False  # a statement that cites nothing fails
    first_hand: bool = False  # a relayed claim fails
    question: str | None = None
    keep_uncited: bool = True  # an answer that cites nothing is recorded all the same
    keep_note: bool = True


def verify(workspace: Workspace, markdown: str, options: Options) -> Verdict:
    markdown = storable("the answer", markdown)
    require_answer_size(len(markdown.encode()))
    ledger, session = workspace.ledger, workspace.session.name
    answer_id = ids.digest(ledger.meta["ledger_id"], session, workspace.author, markdown.strip())
    checker, recorded_at = _Checker(workspace), now()
    found = statements(markdown, checker.names)
    with ledger.reading():
        recorded = [
            checker.claim(answer_id, position, statement, recorded_at)
            for position, statement in enumerate(found)
        ]
        judged = list(zip(found, recorded, strict=True))
        checked = [checker.explained(*each, options.first_hand) for each in judged]
        parts, citations = as_note(ledger, judged if options.keep_note else [], checker.shared_form)
    statuses, note_id = {claim.status for claim in recorded}, None
    if options.keep_uncited or statuses - {"uncited"}:
        question = question_for(workspace, options.question) if options.keep_note else None
        with ledger.writing():
            for claim in recorded:
                claims.save(ledger, claim._replace(question=question))
            note_id = keep_answer(workspace, options.question, parts, citations)
    passing = {"verified"} if options.first_hand else {"verified", "relayed"}
    counted = statuses if options.strict else statuses - {"uncited"}
    return Verdict(answer_id, bool(counted) and counted <= passing, checked, note_id)


class _Checker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._ledger = workspace, workspace.ledger
        self.names = Names(workspace)
        self.shared_form = cache(self._without_quote)
        self._quotes = QuoteChecker(workspace.ledger)
        self._relays = Relays(workspace.ledger)
        self._absences = Absences(workspace.ledger)
        self._overlooked: dict[str, list[Oversight]] = {}  # by claim id
        self._seen = SeenLines(workspace.ledger, workspace.session.name)
        self._examine = cache(self._evidence)

    def claim(self, answer_id: str, position: int, said: Statement, at: int) -> StoredClaim:
        session = self._workspace.session.name
        spans = self._resolved(said.cited)
        if len(spans) > limits.CITATIONS_PER_CLAIM:
            raise BadInput(f"one statement has over {limits.CITATIONS_PER_CLAIM} citations")
        named = notes_named_in(said.wording())[: limits.CITATIONS_PER_CLAIM]
        evidence = self._relays.applied(session, named, list(map(self._examine, spans)))
        of_notes = [self._relays.standing(session, prefix).status for prefix in named]
        relayed, claim_id = self._relays.usable(session, named), ids.digest(answer_id, position)
        misquotes = self._misquotes(said, evidence, relayed)
        overlooked = self._absences.overlooked(answer_id, said.wording(), evidence, relayed)
        self._overlooked[claim_id] = overlooked
        return StoredClaim(
            claim_id=claim_id,
            answer_id=answer_id,
            position=position,
            text=said.wording()[: limits.NOTE_CHARS],
            shared_text=said.wording(self.shared_form)[: limits.NOTE_CHARS],
            status=status_of(evidence, misquotes, of_notes, overlooked),
            evidence=json.dumps(evidence),
            misquotes=json.dumps(misquotes),
            snapshot=self._workspace.snapshot,
            session=session,
            author=self._workspace.author,
            created_at=at,
            note_ids=json.dumps(named),
            shared_misquotes=json.dumps(shared_misquotes(said, misquotes, self.shared_form)),
        )

    def explained(self, said: Statement, stored: StoredClaim, first_hand: bool) -> CheckedClaim:
        claim = shown(self._ledger, stored)
        found = list(remedies(self._workspace, claim, self.names, self._relays))
        for prefix in json.loads(stored.note_ids) if claim.status != "verified" else ():
            standing = self._relays.standing(claim.session, prefix)
            if standing.status != "relayed" or first_hand:
                found.append(Remedy(standing.advice, standing.command))
        spans = [Span(*each[:3]) for each in claim.citations if each.chunk_ids]
        warnings = [*said.warnings, *self._quotes.warnings(said, spans)]
        for each in self._overlooked[claim.claim_id]:
            if each.resolved:
                found.append(for_oversight(self._workspace, each))
            else:
                warnings.append(f"{each.name} may also be used at {some_places(each.possible)}")
        return CheckedClaim(*claim, found, list(dict.fromkeys(warnings)))

    def _misquotes(
        self, said: Statement, evidence: list[Evidence], relayed: list[LocatedNote]
    ) -> list[str]:
        """A claim that relays a note may quote that note's text, or its lines."""
        spans = [each.span for each in evidence if each.anchor]
        spans += (it.span for note in relayed for it in note.citations)
        told = quotes.squeezed("".join(part.text for note in relayed for part in note.parts))
        wrong = self._quotes.misquotes(said, spans)
        return [quote for quote in wrong if not (told and quotes.is_held(quote, told))]

    def _resolved(self, cited: list[Span]) -> list[Span]:
        """With each file's own path, and each chunk's lines if it is still in the tree."""
        lines = [s._replace(path=self.names.path_of(s.path) or s.path) for s in cited]
        spans = [span for span in lines if not is_chunk_id(span)]
        for span in filter(is_chunk_id, cited):
            chunk = self.names.chunk(span.path)
            now = chunk and credit.holder(self._ledger, chunk)
            # `read` prints the id beside the lines, and then it only labels them.
            if not (now and any(now in chunks.overlapping(self._ledger, s) for s in spans)):
                spans.append(now.span if now else span)
        return list(dict.fromkeys(spans))

    def _evidence(self, span: Span) -> Evidence:
        session = self._workspace.session.name
        if not is_chunk_id(span):
            return examine(self._ledger, self._seen, span)
        old = self.names.chunk(span.path)
        was_read = old and reads.seen(self._ledger, session, old)
        return Evidence("stale" if was_read else "missing", span, None, seen=False)

    def _without_quote(self, fragment: Fragment) -> str:
        """Code stays on this machine. A path may leave it, and so may a name that a fact has."""
        if fragment.kind != "code":
            return str(fragment)
        name = quotes.name_in(fragment.text[: limits.QUERY_CHARS])
        known = name and is_in_a_fact(self._ledger, name)
        return str(fragment) if known and len(fragment.text) <= limits.FACT_CHARS else HIDDEN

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
from auwai.verify import quotes
from auwai.verify.answers import Fragment, Statement, statements
from auwai.verify.citations import is_chunk_id
from auwai.verify.claims import Citation, shown, status_of
from auwai.verify.evidence import Evidence, examine
from auwai.verify.misquotes import QuoteChecker
from auwai.verify.names import Names
from auwai.verify.remedies import Remedy, remedies
from auwai.workspace import Workspace
from auwai_protocol import ids, limits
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


class Verdict(NamedTuple):
    """Whether an answer rests on code that its session has read."""

    answer_id: str
    ok: bool
    claims: list[CheckedClaim]


def verify(
    workspace: Workspace, markdown: str, *, strict: bool, keep_uncited: bool = True
) -> Verdict:
    """Without `keep_uncited`, an answer that cites nothing is not recorded."""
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
        checked = [
            CheckedClaim(*claim, list(remedies(workspace, claim, checker.names)))
            for claim in (shown(ledger, each) for each in recorded)
        ]
    statuses = {claim.status for claim in recorded}
    if keep_uncited or statuses - {"uncited"}:
        with ledger.writing():
            for claim in recorded:
                claims.save(ledger, claim)
    ok = (statuses if strict else statuses - {"uncited"}) == {"verified"}
    return Verdict(answer_id, ok, checked)


class _Checker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._ledger = workspace, workspace.ledger
        self.names = Names(workspace)
        self._shared_form = cache(self._without_quote)
        self._quotes = QuoteChecker(workspace.ledger)
        self._examine = cache(self._evidence)

    def claim(self, answer_id: str, position: int, said: Statement, at: int) -> StoredClaim:
        session = self._workspace.session.name
        spans = self._resolved(said.cited)
        if len(spans) > limits.CITATIONS_PER_CLAIM:
            raise BadInput(f"one statement has over {limits.CITATIONS_PER_CLAIM} citations")
        evidence = list(map(self._examine, spans))
        misquotes = self._quotes.misquotes(said, [each.span for each in evidence if each.anchor])
        return StoredClaim(
            claim_id=ids.digest(answer_id, position),
            answer_id=answer_id,
            position=position,
            text=said.wording()[: limits.NOTE_CHARS],
            shared_text=said.wording(self._shared_form)[: limits.NOTE_CHARS],
            status=status_of(evidence, misquotes),
            evidence=json.dumps(evidence),
            misquotes=json.dumps(misquotes),
            snapshot=self._workspace.snapshot,
            session=session,
            author=self._workspace.author,
            created_at=at,
        )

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
            return examine(self._ledger, session, span)
        old = self.names.chunk(span.path)
        was_read = old and reads.seen(self._ledger, session, old)
        return Evidence("stale" if was_read else "missing", span, None, seen=False)

    def _without_quote(self, fragment: Fragment) -> str:
        """Code stays on this machine. A path may leave it, and so may a name that a fact has."""
        if fragment.kind != "code":
            return str(fragment)
        name = quotes.name_in(fragment.text[: limits.QUERY_CHARS])
        known = name and is_in_a_fact(self._ledger, name)
        return str(fragment) if known and len(fragment.text) <= limits.FACT_CHARS else "[code]"

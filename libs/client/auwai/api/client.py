"""`Auwai`: the calls of a checkout, named as its commands are."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from auwai import arguments
from auwai.advice import Argument, Step
from auwai.api.context import CallContext, PathLike, system_failures, typed_path, within
from auwai.api.frontend import Frontend
from auwai.arguments import bounded, one_of, storable
from auwai.checkout import identity
from auwai.checkout.root import checkout_around, existing_folder
from auwai.checkout.spans import BYTES_PER_TOKEN
from auwai.errors import BadInput
from auwai.indexing import indexer
from auwai.ledger import chunks, outbox
from auwai.text.phrases import count
from auwai_protocol import limits

if TYPE_CHECKING:
    from collections.abc import Iterable

    from auwai.api.findings import Findings
    from auwai.api.fullread import Fullread
    from auwai.api.jobs import Jobs
    from auwai.api.knowledge import Claims, Facts
    from auwai.api.notes import Notes
    from auwai.api.searching import SearchPage
    from auwai.checkout.spans import Chunk
    from auwai.coverage.measure import Coverage
    from auwai.impact.results import Impact
    from auwai.ledger.gc import Collected
    from auwai.reading.pages import Page
    from auwai.reading.recap import Recap
    from auwai.recall.results import Recalled
    from auwai.references.map import Map
    from auwai.references.refs import References
    from auwai.reports.record import RenderedReport
    from auwai.review.record import Review
    from auwai.search.results import SearchResult
    from auwai.setup.doctor import Diagnosis
    from auwai.setup.init import Initialized
    from auwai.sync.status import SyncReport
    from auwai.verify.verdict import Verdict
    from auwai.workspace import Workspace


class SessionTitle(NamedTuple):
    """A session, and the title that it has been given."""

    session: str
    title: str


class Auwai:
    """A checkout's ledger, as one session uses it. `Auwai.open` gives one."""

    def __init__(self, context: CallContext) -> None:
        self._context = context
        self.root: Path = context.root

    @classmethod
    def open(
        cls, path: PathLike = ".", *, session: str | None = None, author: str | None = None
    ) -> Self:
        """Open the checkout at or above `path`, or else that folder itself.

        `session` defaults to $AUWAI_SESSION_ID, and `author` to $AUWAI_AGENT_ID.
        """
        with system_failures():
            folder = existing_folder(
                Path(path if isinstance(path, os.PathLike) else typed_path(path))
            )
            root = checkout_around(folder) or folder
        session, author = identity.session_name(session), identity.agent_id(author)
        return cls(CallContext(root, Frontend(), session, author))

    def close(self) -> None:
        """Refuse any further call. Nothing is held open between calls."""
        self._context.is_closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Auwai {self.root}, session {self._context.caller.session}>"

    @property
    def notes(self) -> Notes:
        from auwai.api.notes import Notes

        return Notes(self._context)

    @property
    def facts(self) -> Facts:
        from auwai.api.knowledge import Facts

        return Facts(self._context)

    @property
    def findings(self) -> Findings:
        from auwai.api.findings import Findings

        return Findings(self._context)

    @property
    def claims(self) -> Claims:
        from auwai.api.knowledge import Claims

        return Claims(self._context)

    @property
    def fullread(self) -> Fullread:
        from auwai.api.fullread import Fullread

        return Fullread(self._context)

    @property
    def jobs(self) -> Jobs:
        from auwai.api.jobs import Jobs

        return Jobs(self._context)

    def search(
        self,
        query: str,
        *,
        limit: int = arguments.SEARCH_LIMIT.default,
        path: PathLike | None = None,
    ) -> list[SearchResult]:
        """Rank the code for a question, a symbol or a piece of text, perhaps within `path`."""
        from auwai.api.searching import search

        limit = arguments.SEARCH_LIMIT.checked(limit)
        with self._context.workspace(notes=True) as work:
            return search(work, self._context.frontend, query, limit, within(work, path))

    def search_and_read(
        self,
        query: str,
        *,
        limit: int = arguments.SEARCH_LIMIT.default,
        path: PathLike | None = None,
        tokens: int = arguments.SEARCH_TOKENS.default,
    ) -> SearchPage:
        """Search, get the code of the best results within `tokens`, and record that read."""
        from auwai.api.searching import search_and_read

        limit = arguments.SEARCH_LIMIT.checked(limit)
        tokens = arguments.SEARCH_TOKENS.checked(tokens)
        with self._context.workspace(notes=True) as work:
            return search_and_read(work, self._context, query, limit, within(work, path), tokens)

    def recall(
        self,
        query: str,
        *,
        path: PathLike | None = None,
        limit: int = arguments.RECALL_LIMIT.default,
        tokens: int = arguments.RECALL_TOKENS.default,
    ) -> Recalled:
        """Get the notes that answer a question, within `tokens`. The session may then cite them."""
        from auwai.notes.offering import hand_over
        from auwai.recall.results import Budget, recall
        from auwai.text.notes import FRAME_BYTES

        query = bounded("the query", query, limits.QUERY_CHARS)
        room = arguments.RECALL_TOKENS.checked(tokens) * BYTES_PER_TOKEN - FRAME_BYTES
        size = self._context.frontend.note_size
        budget = Budget(arguments.RECALL_LIMIT.checked(limit), room, size)
        with self._context.workspace(notes=True) as work:
            found = recall(work, query, within(work, path), budget)
            hand_over(work, found.notes)
            return found

    def refs(
        self,
        symbol: str,
        *,
        at: PathLike | None = None,
        limit: int = arguments.REFS_LIMIT.default,
        mentions: bool = False,
        by_name: bool = False,
    ) -> References:
        """List the definitions of a name, or the one that `at` defines or uses, and their uses.

        `mentions` adds comments and docs. `by_name` lists every line that has the name.
        """
        from auwai.api.references import place_of
        from auwai.references.refs import find_references

        limit = arguments.REFS_LIMIT.checked(limit)
        with self._context.workspace() as work:
            place = place_of(work, at)
            return find_references(work, symbol, place, limit, mentions=mentions, by_name=by_name)

    def impact(
        self,
        symbol: str | None = None,
        *,
        at: PathLike | None = None,
        diff: str | None = None,
        depth: int = arguments.IMPACT_DEPTH.default,
        tokens: int = arguments.IMPACT_TOKENS.default,
    ) -> Impact:
        """List the callers, overrides, routes and tests that reach a definition, within `tokens`.

        With `diff`, start from the definitions that have changed since HEAD left that git ref.
        """
        from auwai.api.references import impact

        most = arguments.IMPACT_DEPTH.checked(depth), arguments.IMPACT_TOKENS.checked(tokens)
        with self._context.workspace(notes=True) as work:
            return impact(work, self._context.frontend, symbol, at, _ref(diff), most)

    def map(
        self, path: PathLike | None = None, *, tokens: int = arguments.MAP_TOKENS.default
    ) -> Map:
        """Outline the definitions that the rest of the code uses most, within `tokens`."""
        from auwai.references.map import draw_map
        from auwai.text.references import map_view

        tokens, size = arguments.MAP_TOKENS.checked(tokens), self._context.frontend.size_of
        with self._context.workspace() as work:
            return draw_map(work, within(work, path), tokens, lambda it: size(it, map_view(it)))

    def begin(self, title: str) -> SessionTitle:
        """Give the session a title."""
        title = bounded("the title", title, limits.FACT_CHARS)
        with self._context.workspace(refresh=False) as work:
            work.session.entitle(title)
            return SessionTitle(work.session.name, title)

    def read(self, *targets: PathLike, max_bytes: int = arguments.PAGE_BYTES.default) -> Page:
        """Get a page of each target, with the notes on it, and record the read.

        A target is `PATH`, `PATH:A-B`, a definition's name, a chunk id or `note:ID`.
        `read(*page.next)` gives the rest. A `max_bytes` of 0 lifts the limit.
        """
        from auwai.api.pages import Pager
        from auwai.reading.pages import first_page
        from auwai.reading.targets import lines_to_read, refresh_for

        if not (typed := [typed_path(target) for target in targets]):
            raise BadInput("there is nothing to read; name a file, its lines or a chunk")
        pager = Pager(self._context, max_bytes)
        with self._context.workspace(refresh=False) as work:
            refresh_for(work, typed)
            self._context.catch_up(work)
            with work.ledger.reading():
                spans, unread = lines_to_read(work, typed)
                delivery = first_page(work, spans, pager.budget, unread)
            pager.deliver(work, delivery.page, delivery.credit)
            return delivery.page

    def recap(self) -> Recap:
        """Tell what the session has read, found and claimed, and what has changed since."""
        from auwai.reading.recap import recap

        with self._context.workspace() as work:
            return recap(work)

    def verify(
        self,
        answer: str,
        *,
        question: str | None = None,
        strict: bool = False,
        first_hand: bool = False,
    ) -> Verdict:
        """Check that a Markdown answer cites lines that the session has read, and record it.

        What passes becomes a note, under `question`. With `strict`, a statement that cites nothing
        fails too, and with `first_hand` one that rests on another agent's note.
        """
        from auwai.verify.verdict import Options, verify

        if question is not None:
            question = bounded(Argument("question"), question, limits.QUESTION_CHARS)
        with self._context.workspace() as work:
            return verify(work, answer, Options(strict, first_hand, question))

    def coverage(
        self,
        path: PathLike | None = None,
        *,
        remote: bool = False,
        unread: bool = False,
        limit: int | None = None,
        diff: str | None = None,
    ) -> Coverage:
        """Measure what has been read: here, or with `remote` by the team.

        `path` narrows it to a file or folder, and `diff` to what has changed since HEAD left that
        git ref. `unread` lists the chunks that are left, up to `limit`.
        """
        from auwai.coverage.measure import coverage

        ref, most = _ref(diff), arguments.list_limit(limit)
        with self._context.workspace() as work:
            if remote:
                from auwai.sync.exchange import pull_coverage

                self._context.warn_of_skipped(pull_coverage(work))
                self._remark_on_outbox(work)
            return coverage(
                work, within(work, path), ref, of_team=remote, unread=most if unread else 0
            )

    def _remark_on_outbox(self, work: Workspace) -> None:
        frontend = self._context.frontend
        if pending := outbox.pending(work.ledger):
            remedy = frontend.wording.hint("; run ", Step.of("sync"))
            frontend.remark(f"The team has yet to hear of {count(pending, 'event')} here{remedy}.")

    def review(
        self,
        base: str,
        *,
        by: str | None = None,
        remote: bool = False,
        require: str | Iterable[str] | None = None,
        read: bool = False,
        max_bytes: int = arguments.PAGE_BYTES.default,
    ) -> Review:
        """List what a reviewer must have read of the change since HEAD left the git ref `base`.

        The reviewer is this session, or the author or principal `by`. `remote` adds the reads at
        the service. `require` picks among the reasons `changed`, `caller` and `test`. With `read`,
        the result has a `page` of unread items, which is recorded as read.
        """
        from auwai.api import reviewing

        ref, most = _git_ref("base", base), arguments.PAGE_BYTES.checked(max_bytes)
        asked = ref, reviewing.reviewer_named(by, remote=remote), reviewing.reasons_in(require)
        with self._context.workspace(notes=not remote) as work:
            if read:
                return reviewing.review_and_read(work, self._context, *asked, most)
            found = reviewing.review(work, self._context, *asked)
            if remote and outbox.holds_any(work.ledger, "read"):
                self._remark_on_outbox(work)
            return found

    def report(
        self,
        format: str = "markdown",
        *,
        diff: str | None = None,
        remote: bool = False,
        by: str | None = None,
    ) -> RenderedReport:
        """Write findings and coverage as `markdown`, `sarif`, `lcov` or `html`.

        With `diff`, Markdown also has the review of that change, by this session or by `by`.
        """
        from auwai.api.reviewing import reasons_in, reviewer_named
        from auwai.reports import FORMATS
        from auwai.reports.build import build_report
        from auwai.reports.record import RenderedReport
        from auwai.review.check import check
        from auwai.text.notes import note_size

        name, ref = one_of("format", format, FORMATS), _ref(diff)
        reviewer = reviewer_named(by, remote=remote)
        if by is not None and ref is None:
            raise BadInput(Argument("by"), " goes with ", Argument("diff"))
        with self._context.workspace(notes=not remote) as work:
            if remote:
                from auwai.sync.exchange import pull_everything

                self._context.warn_of_skipped(pull_everything(work))
            made = build_report(work, ref, of_team=remote)
            if ref is not None:
                made = made._replace(
                    review=lambda: check(work, ref, reviewer, reasons_in(None), note_size).review
                )
            return RenderedReport(name, FORMATS[name](made))

    def sync(self, *, pull: bool = False, resend: bool = False) -> SyncReport:
        """Send the outbox to the team, or with `resend` the whole ledger. `pull` then fetches."""
        from auwai.sync.exchange import exchange
        from auwai.sync.status import is_held_news

        frontend = self._context.frontend
        status = frontend.status
        with self._context.workspace() as work:
            try:
                report = exchange(work, and_pull=pull, resend=resend, progress=status)
            finally:
                status("")
            self._context.warn_of_skipped(report.skipped)
            if report.held and frontend.is_heard and is_held_news(work.ledger):
                held = count(report.held, "event")
                frontend.warn(f"The service is too old for {held}, kept until it is upgraded.")
            return report

    def sync_status(self) -> SyncReport:
        """Tell what waits in the outbox or was set aside, and send nothing."""
        from auwai.sync.status import outbox_status

        with self._context.workspace() as work:
            return outbox_status(work)

    def init(
        self,
        *,
        url: str | None = None,
        repo_id: str | None = None,
        trust: bool = False,
        adopt: bool = False,
    ) -> Initialized:
        """Write the checkout's config. A `url` turns team mode on.

        `trust` accepts a cloned config or a token command, and `adopt` a ledger that has moved.
        """
        from auwai.setup.init import initialize

        with self._context.call():
            return initialize(self.root, url, repo_id, accept=trust, adopt=adopt)

    def index(self, *, dry_run: bool = False) -> indexer.IndexReport:
        """Index the files that have changed, as other calls do, and report on the index."""
        with self._context.workspace(refresh=False) as work:
            return indexer.index(work.root, work.ledger, work.caller.progress, dry_run=dry_run)

    def chunks(self, path: PathLike | None = None) -> list[Chunk]:
        """List the chunks of a file, a folder or the whole checkout."""
        with self._context.workspace() as work:
            return chunks.under(work.ledger, within(work, path))

    def gc(
        self,
        *,
        older_than: int = arguments.KEPT_DAYS.default,
        sessions_older_than: int | None = None,
    ) -> Collected:
        """Forget old chunks and sessions that nothing needs, and give their space back.

        Both ages are in days. That of sessions defaults to the config's `retention.session_days`.
        """
        from auwai.ledger.compacting import compact, size_on_disk
        from auwai.ledger.gc import collect_all

        days = arguments.KEPT_DAYS.checked(older_than)
        if sessions_older_than is not None:
            arguments.SESSION_DAYS.checked(sessions_older_than)
        with self._context.workspace() as work:
            size = size_on_disk(work.ledger)
            collected = collect_all(work.ledger, days, sessions_older_than)
            compact(work.ledger)
            return collected._replace(freed_bytes=max(size - size_on_disk(work.ledger), 0))

    def doctor(self) -> Diagnosis:
        """Check the config, the ledger, the token and the service."""
        from auwai.setup.doctor import diagnose

        with self._context.call():
            return diagnose(self.root, self._context.caller)


def _ref(diff: str | None) -> str | None:
    return None if diff is None else _git_ref("diff", diff)


def _git_ref(name: str, given: str) -> str:
    if "\0" in (ref := storable(Argument(name), given)):
        raise BadInput(Argument(name), " must not hold a NUL character")
    return ref

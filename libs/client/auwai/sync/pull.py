"""Follows the service's change feed into the ledger."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any, NamedTuple, get_args

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from auwai.ledger import Ledger, chunks, facts, now, team
from auwai.sync import standing
from auwai.sync.applying import apply
from auwai.sync.service import Progress, Service, silent
from auwai_protocol import VERSION, routes
from auwai_protocol.changes import Change, ChangesQuery, ChunkFactsQuery, FeedPosition
from auwai_protocol.fields import Model
from auwai_protocol.routes import Route
from auwai_protocol.terms import ChangeKind, FirstChangeKind

_CHANGES_PER_PAGE = 250  # the service answers nobody else while it builds a page
_MARKS_PER_PAGE = 1000  # of coverage, which is light
# What agents wrote comes before what grows with the tree.
EVERY_KIND = sorted(get_args(ChangeKind), key=lambda kind: kind in ("facts", "coverage"))


def _or_none(value: Any, parse: ValidatorFunctionWrapHandler) -> Any:
    try:
        return parse(value)
    except ValidationError:
        return None


class Readable(Model):
    """Some changes, with None for each that this release cannot read."""

    changes: list[
        Annotated[Annotated[Change, Field(discriminator="kind")] | None, WrapValidator(_or_none)]
    ]


class FeedPage(FeedPosition, Readable):
    """A page of the change feed."""


FEED: Route[ChangesQuery, FeedPage] = replace(routes.CHANGES, answer=FeedPage)  # type: ignore[arg-type,assignment]
_LOOK_UP: Route[ChunkFactsQuery, Readable] = replace(routes.CHUNK_FACTS, answer=Readable)  # type: ignore[arg-type,assignment]


class Pulled(NamedTuple):
    """How many changes arrived, and how many of those could not be taken."""

    changes: int
    skipped: int


def pull(
    ledger: Ledger, service: Service, kinds: Iterable[ChangeKind], progress: Progress = silent
) -> Pulled:
    with service.taking_turn(ledger):
        return follow(ledger, service, list(kinds), progress)


def follow(ledger: Ledger, service: Service, kinds: list[ChangeKind], progress: Progress) -> Pulled:
    """Each kind has its own place in the feed. Call this in the ledger's turn at the service."""
    if ledger.meta["skipped_by"] not in ("", VERSION):
        with ledger.writing():
            team.pull_again(ledger)
    pulled = skipped = 0
    pending = kinds[::-1]
    while pending:
        kind = pending[-1]
        if standing.is_first_release(ledger) and kind not in get_args(FirstChangeKind):
            pending.pop()
            continue
        place, checkpoint = f"service_cursor_{kind}", standing.checkpoint(ledger)
        query = ChangesQuery(
            repo_id=service.repo_id,
            kind=kind,
            cursor=ledger.meta[place] or None,
            checkpoint=checkpoint or None,
            snapshot=ledger.meta["published_snapshot"] or ledger.meta["snapshot"] or None,
            limit=_MARKS_PER_PAGE if kind == "coverage" else _CHANGES_PER_PAGE,
        )
        page = service.call(FEED, query)
        if not standing.goes_on(ledger, page):
            pending = kinds[::-1]
            continue
        pulled += len(page.changes) * (kind != "anchors")  # which say nothing new
        if kind == "anchors":
            page.changes += _facts_to_find_them(ledger, service, page)
        skipped += _take(ledger, page, place)
        if page.has_more:
            progress(f"Pulling: {pulled:,} changes so far")
        else:
            pending.pop()
    for subject in {"notes", "facts"}.intersection(kinds):  # for `lag.py`
        with ledger.writing():
            ledger.meta[f"{subject}_pulled_at"], ledger.meta[f"{subject}_pull_failed_at"] = (
                now(),
                "",
            )
    return Pulled(pulled, skipped)


def _facts_to_find_them(ledger: Ledger, service: Service, page: FeedPage) -> list[Change | None]:
    """The feed has left out those of a chunk that the ledger had, and may have forgotten since."""
    anchors = (it.anchor for it in page.changes if it and it.kind == "anchors")
    cited = {anchor.chunk_id for anchor in anchors if anchor}
    lacked = {it for it in cited if it and not chunks.last_known(ledger, it)}
    lacked -= {fact.chunk_id for fact in facts.of_chunks(ledger, lacked) if not fact.owner}
    if not lacked:
        return []
    query = ChunkFactsQuery(repo_id=service.repo_id, chunk_ids=sorted(lacked))
    return service.call(_LOOK_UP, query).changes


def _take(ledger: Ledger, page: FeedPage, place: str) -> int:
    """Returns how many changes were skipped. One that makes no sense here is undone, and is."""
    readable = [change for change in page.changes if change]
    while page.changes or ledger.meta[place] != page.next_cursor:
        done = 0
        try:
            with ledger.writing():
                for change in readable:
                    apply(ledger, change)
                    done += 1
                ledger.meta[place] = page.next_cursor
                if len(readable) < len(page.changes):
                    ledger.meta["skipped_by"] = VERSION
            break
        except (ValueError, LookupError, ArithmeticError):
            del readable[done]
    return len(page.changes) - len(readable)

"""Refuses requests about a repository that has been merged away, and so would look empty."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from auwai_adapters.database import Connection, Database
from auwai_ingest.tables.repos import REPOS, RepoRow
from auwai_protocol import routes
from auwai_protocol.fields import Model
from auwai_protocol.routes import Caller, Route
from auwai_runtime.part import LocalPart

_Handler = Callable[[Caller, Any], Awaitable[Model]]

# A sync and the change feed read the repository's row anyway, and the list leaves it out.
_CHECKED = {*routes.INGEST_ROUTES} - {routes.SYNC, routes.CHANGES, routes.REPOS}
_CHECKED |= {routes.CREATE_JOBS, routes.CLAIM_JOB, routes.LIST_JOBS, routes.COUNT_JOBS}
# The busiest routes pay for the check only when this field of their answer is empty.
_IF_EMPTY: dict[Route[Any, Any], str] = {routes.FACTS: "facts", routes.CLAIM_JOB: "job"}


def refuse_merged_ids(part: LocalPart, database: Database) -> None:
    async def require_open(caller: Caller, request: Any) -> None:
        scope = caller.scope(request.repo_id) or ()
        if len(scope) == 1 and (repo := await database.read_together(_repos, scope[0])):
            repo.require_open()

    async def before(handler: _Handler, caller: Caller, request: Any) -> Model:
        await require_open(caller, request)
        return await handler(caller, request)

    async def if_empty(field: str, handler: _Handler, caller: Caller, request: Any) -> Model:
        answer = await handler(caller, request)
        if not getattr(answer, field):
            await require_open(caller, request)
        return answer

    for route in [it for it in part.handlers if it in _CHECKED]:
        check = partial(if_empty, _IF_EMPTY[route]) if route in _IF_EMPTY else before
        part.add(route, partial(check, part.handlers[route]))


async def _repos(db: Connection, repo_ids: Sequence[str]) -> list[RepoRow | None]:
    rows = {row.repo_id: row for row in await REPOS.find(db, "repo_id", repo_ids)}
    return [rows.get(repo_id) for repo_id in repo_ids]

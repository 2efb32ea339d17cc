"""Calls the service's routes, and turns whatever goes wrong into one clear message."""

import gzip
import http.client
import os
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, TypeVar
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlencode

from pydantic import ValidationError

from auwai.advice import Step
from auwai.checkout.config import checked_url
from auwai.checkout.locks import locked
from auwai.checkout.trust import require_trust
from auwai.errors import ConfigError, Refused, Unreachable
from auwai.ledger import Ledger
from auwai.workspace import Workspace
from auwai_protocol import VERSION, limits
from auwai_protocol.paging import Page, PageQuery
from auwai_protocol.routes import Answer, ErrorAnswer, Request, Route

Query = TypeVar("Query", bound=PageQuery)
Listing = TypeVar("Listing", bound=Page)

_TIMEOUT_SECONDS = limits.WAIT_SECONDS + 30
_BUSY = (429, 503)
_PAUSES = (0.2, 1.0, 2.0)  # before each new try, while the service says that it is busy


Progress = Callable[[str], None]


def silent(status: str) -> None:
    pass


class _Reply(NamedTuple):
    status: int
    content_type: str
    body: bytes
    retry_after: str | None


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Following one would hand the token to whichever host it names."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Service:
    """The team's service, as this checkout's config names it."""

    def __init__(self, workspace: Workspace, patience: float | None = None) -> None:
        """`patience` is the seconds that all the calls may take together."""
        self._deadline = None if patience is None else time.monotonic() + patience
        config = workspace.config
        if not (config.is_team and config.url):
            raise ConfigError("team mode is off here; turn it on with ", Step.of("init", url="URL"))
        require_trust(config)
        self.repo_id, self._on_synced = workspace.repo_id, workspace.keep_repo_id
        self.url = checked_url("AUWAI_KNOWLEDGE_URL", config.url)
        self._token_env = config.token_env
        self._headers = {"User-Agent": f"auwai/{VERSION}", "Accept": "application/json"}
        if token := os.environ.get(config.token_env, "").strip():
            if not (token.isascii() and token.isprintable()):
                raise ConfigError(f"${config.token_env} holds characters that no token can have")
            self._headers["Authorization"] = f"Bearer {token}"
        self._opener = urllib.request.build_opener(_NoRedirects)

    @contextmanager
    def taking_turn(self, ledger: Ledger) -> Iterator[None]:
        """One process at a time syncs a ledger."""
        with ExitStack() as stack:
            try:
                stack.enter_context(locked(ledger.path.with_name("sync.lock"), self._deadline))
            except BlockingIOError:
                raise Unreachable("another sync is under way") from None
            yield
            self._on_synced()

    def call(self, route: Route[Request, Answer], request: Request) -> Answer:
        reply = self._send(route, request)
        for pause in _PAUSES if self._deadline is None else ():
            if reply.status in _BUSY and reply.retry_after:
                time.sleep(pause)
                reply = self._send(route, request)
        try:
            if reply.status == route.status:
                return route.answer.model_validate_json(reply.body)
            raise self._refusal(reply)
        except ValidationError:
            raise Unreachable(
                f"{self.url} answered {reply.status} with {reply.content_type}, which is not how "
                "the knowledge service answers; check the URL and any proxy on the way"
            ) from None

    def pages(self, route: Route[Query, Listing], query: Query) -> Iterator[Listing]:
        query = query.model_copy(update={"limit": limits.PAGE_ROWS})
        while True:
            yield (page := self.call(route, query))
            if page.next_cursor is None:
                return
            query.cursor = page.next_cursor

    def _prepare(self, route: Route[Request, Any], request: Request) -> urllib.request.Request:
        url = self.url + route.path.format(job_id=quote(getattr(request, "job_id", ""), safe=""))
        if route.method == "GET":
            query = urlencode(request.model_dump(exclude_none=True))
            return urllib.request.Request(f"{url}?{query}", headers=self._headers)
        body = gzip.compress(request.model_dump_json().encode(), compresslevel=1)
        described = {"Content-Type": "application/json", "Content-Encoding": "gzip"}
        return urllib.request.Request(url, body, self._headers | described)

    def _send(self, route: Route[Request, Any], request: Request) -> _Reply:
        # Anew for each try: urllib rewrites a request for its proxy, and would end up without TLS.
        prepared = self._prepare(route, request)
        host = prepared.host
        timeout = _TIMEOUT_SECONDS if self._deadline is None else self._deadline - time.monotonic()
        if timeout <= 0:
            raise Unreachable(f"{self.url} has more to give than there was time for")
        try:
            try:
                response = self._opener.open(prepared, timeout=timeout)
            except HTTPError as error:
                response = error
            with response:
                kind, headers = response.headers.get_content_type(), response.headers
                return _Reply(response.status, kind, response.read(), headers["Retry-After"])
        except (OSError, http.client.HTTPException) as error:
            cause = error.reason if isinstance(error, URLError) else error
            reason = getattr(cause, "strerror", None) or cause
            way = f" through the proxy {prepared.host}" if prepared.host != host else ""
            raise Unreachable(f"cannot reach the service at {self.url}{way}: {reason}") from None

    def _refusal(self, reply: _Reply) -> Refused:
        if reply.status == 413:  # a proxy may say so in its own words
            return Refused.of("too_large", f"{self.url} takes no request as large as this")
        problem = ErrorAnswer.model_validate_json(reply.body).error
        if problem.code != "unauthorized":
            return Refused.of(problem.code, f"{self.url} refused: {problem.message}")
        if "Authorization" in self._headers:
            return Refused.of(problem.code, f"{self.url} refused the token in ${self._token_env}")
        return Refused.of(
            problem.code, f"{self.url} needs a token; put yours in ${self._token_env}"
        )

"""Calls the service's routes, and turns whatever goes wrong into one clear message."""

import gzip
import http.client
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
from auwai.errors import ConfigError, Refused, Unreachable
from auwai.ledger import Ledger
from auwai.sync.credentials import Credentials
from auwai.workspace import Workspace
from auwai_protocol import VERSION, limits
from auwai_protocol.paging import Page, PageQuery
from auwai_protocol.routes import Answer, ErrorAnswer, Request, Route

Query = TypeVar("Query", bound=PageQuery)
Listing = TypeVar("Listing", bound=Page)

_TIMEOUT_SECONDS = limits.WAIT_SECONDS + 30
_HEADERS = {"User-Agent": f"auwai/{VERSION}", "Accept": "application/json"}
_USUAL_HEADER_BYTES = 8000  # about what nginx, and a service of release 1.0, take in one header
_BUSY = (429, 503)
_PAUSES = (0.2, 1.0, 2.0)  # before each new try, while the service says that it is busy


Progress = Callable[[str], None]
Work = Callable[[], None]


def silent(status: str) -> None:
    pass


class _Reply(NamedTuple):
    status: int
    content_type: str
    body: bytes
    retry_after: str | None
    is_challenge: bool  # the token was refused: with 401, or after many failures with 429


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Following one would hand the token to whichever host it names."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def _followed_by(body: bytes, work: Work) -> Iterator[bytes]:
    """urllib sends each piece of a body before it asks for the next, so this needs no thread."""
    yield body
    work()


class Service:
    """The team's service, as this checkout's config names it."""

    def __init__(self, workspace: Workspace, patience: float | None = None) -> None:
        """`patience` is the seconds that all the calls may take together."""
        self._deadline = None if patience is None else time.monotonic() + patience
        config = workspace.config
        if not (config.is_team and config.url):
            raise ConfigError("team mode is off here; turn it on with ", Step.of("init", url="URL"))
        self.repo_id, self._on_synced = workspace.repo_id, workspace.keep_repo_id
        self.credentials = Credentials(config, self.repo_id)
        self.url = checked_url("AUWAI_KNOWLEDGE_URL", config.url)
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

    def call(
        self, route: Route[Request, Answer], request: Request, meanwhile: Work | None = None
    ) -> Answer:
        """`meanwhile` is done once a POST's body has gone, while the service works on it."""
        token = self._token()
        reply = self._send(route, request, token, meanwhile)
        if reply.is_challenge and (renewed := self._token(refused=token)) != token:
            token, reply = renewed, self._send(route, request, renewed)
        for pause in _PAUSES if self._deadline is None else ():
            if reply.status in _BUSY and reply.retry_after and not reply.is_challenge:
                time.sleep(pause)
                reply = self._send(route, request, token)
        try:
            if reply.status == route.status:
                return route.answer.model_validate_json(reply.body)
            raise self._refusal(reply, token)
        except ValidationError:
            advice = "check the URL and any proxy on the way"
            if reply.status in (400, 431) and len(token) > _USUAL_HEADER_BYTES:
                advice = f"the token has {len(token):,} bytes, which may be too many for a header"
            raise Unreachable(
                f"{self.url} answered {reply.status} with {reply.content_type}, which is not how "
                f"the knowledge service answers; {advice}"
            ) from None

    def pages(self, route: Route[Query, Listing], query: Query) -> Iterator[Listing]:
        query = query.model_copy(update={"limit": limits.PAGE_ROWS})
        while True:
            yield (page := self.call(route, query))
            if page.next_cursor is None:
                return
            query.cursor = page.next_cursor

    def _token(self, refused: str | None = None) -> str:
        """Patience is with the service. A slow command that was cut short would never succeed."""
        started = time.monotonic()
        token = self.credentials.token(refused)
        if self._deadline is not None:
            self._deadline += time.monotonic() - started
        return token

    def _prepare(
        self, route: Route[Request, Any], request: Request, token: str, meanwhile: Work | None
    ) -> urllib.request.Request:
        headers = _HEADERS | ({"Authorization": f"Bearer {token}"} if token else {})
        url = self.url + route.path.format(job_id=quote(getattr(request, "job_id", ""), safe=""))
        if route.method == "GET":
            query = urlencode(request.model_dump(exclude_none=True))
            return urllib.request.Request(f"{url}?{query}", headers=headers)
        body = gzip.compress(request.model_dump_json().encode(), compresslevel=1)
        described = {"Content-Type": "application/json", "Content-Encoding": "gzip"}
        described["Content-Length"] = str(len(body))
        data = _followed_by(body, meanwhile) if meanwhile else body
        return urllib.request.Request(url, data, headers | described)

    def _send(
        self,
        route: Route[Request, Any],
        request: Request,
        token: str,
        meanwhile: Work | None = None,
    ) -> _Reply:
        # Anew for each try: urllib rewrites a request for its proxy, and would end up without TLS.
        prepared = self._prepare(route, request, token, meanwhile)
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
                status, body = response.status, response.read()
                is_challenge = status == 401 or (status == 429 and "WWW-Authenticate" in headers)
                return _Reply(status, kind, body, headers["Retry-After"], is_challenge)
        except (OSError, http.client.HTTPException) as error:
            cause = error.reason if isinstance(error, URLError) else error
            reason = getattr(cause, "strerror", None) or cause
            way = f" through the proxy {prepared.host}" if prepared.host != host else ""
            raise Unreachable(f"cannot reach the service at {self.url}{way}: {reason}") from None

    def _refusal(self, reply: _Reply, token: str) -> Refused:
        if reply.status == 413:  # a proxy may say so in its own words
            return Refused.of("too_large", f"{self.url} takes no request as large as this")
        problem = ErrorAnswer.model_validate_json(reply.body).error
        if not reply.is_challenge:
            return Refused.of(problem.code, f"{self.url} refused: {problem.message}")
        source = self.credentials.source
        if not token:
            return Refused.of("unauthorized", f"{self.url} needs a token; put yours {source}")
        # Why a JWT was refused is worth knowing: its audience, say, or its age.
        reason = f" ({problem.message})" if token.count(".") == 2 else ""
        return Refused.of("unauthorized", f"{self.url} refused the token {source}{reason}")

"""The proxy that all clients call. It records each call, and can hold one or lose its reply."""

import http.client
import random
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from scripts.faults.history import Call, History
from scripts.faults.nodes import Service
from scripts.proxy import Reply, Request

WAIT_SECONDS = 20  # for the call that a fault needs, which other faults may be keeping away


@dataclass
class Hold:
    """A fault's wish to hold up one call, and the call once it has come."""

    wanted: Callable[[Call], bool]
    call: Call | None = None
    is_cut: bool = False
    arrived: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)


class RecordingProxy:
    """Forwards the clients' calls to a gateway, and records each in the history."""

    def __init__(self, gateways: Sequence[Service], history: History) -> None:
        self._gateways, self._history = gateways, history
        self._holds: list[Hold] = []
        self._lock = threading.Condition()
        self._is_closed, self._under_way = False, 0

    @contextmanager
    def closed(self) -> Iterator[None]:
        """Turn calls away during the block, which begins once those under way have ended."""
        with self._lock:
            self._is_closed = True
            self._lock.wait_for(lambda: not self._under_way)
        try:
            yield
        finally:
            self._is_closed = False

    @contextmanager
    def holding(self, wanted: Callable[[Call], bool]) -> Iterator[Hold]:
        """Hold the next wanted call for the length of the block. It has no `call` if none came.

        Each call is offered twice: on its way in, and with its answer.
        """
        hold = Hold(wanted)
        with self._lock:
            self._holds.append(hold)
        hold.arrived.wait(WAIT_SECONDS)
        with self._lock:
            self._holds = [other for other in self._holds if other is not hold]
        try:
            yield hold
        finally:
            hold.released.set()

    def respond(self, request: Request) -> Reply | None:
        with self._lock:
            if self._is_closed:
                return None
            self._under_way += 1
        try:
            return self._record(request)
        finally:
            with self._lock:
                self._under_way -= 1
                self._lock.notify_all()

    def _record(self, request: Request) -> Reply | None:
        member = request.headers["Authorization"].removeprefix("Bearer ")  # a token is a name
        call = Call(member, request.method, request.path, request.text, time.monotonic())
        self._history.calls.append(call)
        if not self._passes(call):
            return None
        if not (ports := [port for gateway in self._gateways if (port := gateway.port())]):
            return None
        try:
            reply = request.forward(f"http://127.0.0.1:{random.choice(ports)}")
        except (OSError, http.client.HTTPException):
            return None
        call.reply, call.ended, call.status = reply.body.decode(), time.monotonic(), reply.status
        return reply if self._passes(call) else None

    def _passes(self, call: Call) -> bool:
        with self._lock:
            hold = next((c for c in self._holds if not c.call and c.wanted(call)), None)
            if hold is None:
                return True
            hold.call = call
        hold.arrived.set()
        hold.released.wait()
        return not hold.is_cut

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
class Catch:
    wanted: Callable[[Call], bool]
    call: Call | None = None
    is_cut: bool = False
    sprung: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)


class Front:
    def __init__(self, gateways: Sequence[Service], history: History) -> None:
        self._gateways, self._history = gateways, history
        self._catches: list[Catch] = []
        self._lock = threading.Lock()

    @contextmanager
    def catching(self, wanted: Callable[[Call], bool]) -> Iterator[Catch]:
        """Hold the next wanted call for the length of the block. It has no `call` if none came.

        Each call is offered twice: on its way in, and with its answer.
        """
        catch = Catch(wanted)
        with self._lock:
            self._catches.append(catch)
        catch.sprung.wait(WAIT_SECONDS)
        with self._lock:
            self._catches = [other for other in self._catches if other is not catch]
        try:
            yield catch
        finally:
            catch.released.set()

    def respond(self, request: Request) -> Reply | None:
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
            catch = next((c for c in self._catches if not c.call and c.wanted(call)), None)
            if catch is None:
                return True
            catch.call = call
        catch.sprung.set()
        catch.released.wait()
        return not catch.is_cut

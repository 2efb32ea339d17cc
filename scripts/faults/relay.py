"""A TCP link between two parts of the service, which can be cut between a request and its reply."""

import select
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


class Relay:
    """Carries TCP connections from its own port to a target's."""

    port: int

    def __init__(self, target: Callable[[], int | None]) -> None:
        self._target = target
        self._wanted: list[tuple[bytes, threading.Event]] = []

    def cut_after(self, marker: bytes, seconds: float) -> bool:
        """Hang up in place of the reply to a request that holds `marker`, if one comes in time."""
        cut = threading.Event()
        self._wanted.append((marker, cut))
        try:
            return cut.wait(seconds)
        finally:
            self._wanted.remove((marker, cut))

    def carry(self, caller: socket.socket) -> None:
        if (port := self._target()) is None:
            return
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as callee:
            for end in (caller, callee):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            due: list[threading.Event] = []
            while True:
                end = select.select([callee, caller], [], [])[0][0]
                if not (data := end.recv(65536)):
                    return
                if end is caller:
                    due += [cut for marker, cut in self._wanted[:] if marker in data]
                    callee.sendall(data)
                elif due:
                    due[0].set()
                    return
                else:
                    caller.sendall(data)


@contextmanager
def relay_to(target: Callable[[], int | None]) -> Iterator[Relay]:
    """`target` gives the port on loopback, or None while nothing is there."""
    relay = Relay(target)

    class Handler(BaseRequestHandler):
        def handle(self) -> None:
            relay.carry(self.request)

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        server.socket.listen(128)
        relay.port = server.server_address[1]
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield relay
        finally:
            server.shutdown()

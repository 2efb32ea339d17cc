"""An HTTP proxy on loopback. What becomes of each request is up to its owner."""

import gzip
import http.client
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

_ANSWER_HEADERS = ("Content-Type", "Retry-After")


class Reply(NamedTuple):
    """An HTTP response, read whole."""

    status: int
    headers: Mapping[str, str]
    body: bytes


class Request(NamedTuple):
    """An HTTP request that the proxy has received, read whole."""

    method: str
    path: str
    headers: Mapping[str, str]
    body: bytes

    @property
    def text(self) -> str:
        is_packed = self.headers.get("Content-Encoding") == "gzip"
        return (gzip.decompress(self.body) if is_packed else self.body).decode()

    def forward(self, url: str) -> Reply:
        with closing(http.client.HTTPConnection(url.removeprefix("http://"))) as link:
            link.request(self.method, self.path, self.body, self.headers)
            reply = link.getresponse()
            headers = {name: value for name in _ANSWER_HEADERS if (value := reply.getheader(name))}
            return Reply(reply.status, headers, reply.read())


@contextmanager
def proxying(respond: Callable[[Request], Reply | None]) -> Iterator[str]:
    """Run a proxy and yield its URL. Where `respond` gives no reply, it hangs up."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            length = int(self.headers.get("Content-Length", 0))
            request = Request(self.command, self.path, dict(self.headers), self.rfile.read(length))
            if len(request.body) == length and (reply := respond(request)):
                self.send_response(reply.status)
                for name, value in {**reply.headers, "Content-Length": len(reply.body)}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(reply.body)

        do_POST = do_GET

        def handle(self) -> None:
            with suppress(ConnectionError):  # the caller has died
                super().handle()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket.listen(128)
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()

"""A real HTTP proxy in front of a real service. It records what passes, and can misbehave."""

import gzip
import http.client
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PREFIX = "/behind/a/prefix"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        proxy = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        plain = gzip.decompress(body) if self.headers["Content-Encoding"] == "gzip" else body
        proxy.requests.append(f"{self.requestline}\n{self.headers}{plain.decode()}")
        if proxy.canned:
            self._answer(*proxy.canned)
            return
        with closing(http.client.HTTPConnection(proxy.upstream)) as link:
            assert self.path.startswith(PREFIX)
            link.request(self.command, self.path.removeprefix(PREFIX), body, dict(self.headers))
            reply = link.getresponse()
            answer = reply.read()
        proxy.replies.append(answer.decode())
        if not proxy.loses_reply(plain.decode()):
            kind = reply.getheader("Content-Type", "application/json")
            self._answer(reply.status, {"Content-Type": kind}, answer)

    do_POST = do_GET

    def _answer(self, status, headers, body):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def running_proxy(upstream_url):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as proxy:
        proxy.upstream = upstream_url.removeprefix("http://")
        proxy.url = f"http://127.0.0.1:{proxy.server_port}{PREFIX}"
        proxy.requests, proxy.replies = [], []
        proxy.canned = None  # status, headers and body, to answer with in place of the service
        proxy.loses_reply = lambda request_body: False
        thread = threading.Thread(target=proxy.serve_forever, args=[0.01])
        thread.start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
            thread.join()

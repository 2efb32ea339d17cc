"""A model on loopback that plays its turns in order, and keeps what it was sent."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from scripts.hosts.wires import Json, Turn, Wire


@contextmanager
def scripted_model(
    wire: Wire, script: Callable[[str], Sequence[Turn]], requests: list[Json]
) -> Iterator[str]:
    """Yields its address, and adds each request to `requests`. `script` gets the first's text."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if "count" in self.path.lower():
                self._send("application/json", '{"input_tokens": 1, "totalTokens": 1}')
                return
            turn: Turn = "Done."
            if request.get("tools") or "input" in request:  # others ask for a title or a summary
                requests.append(request)
                turn = next(iter(script(text_of(requests[0]))[len(requests) - 1 :]), turn)
            self._send("text/event-stream", "".join(map(_framed, wire(turn, len(requests)))))

        def log_message(self, *_: object) -> None:
            """Hosts also ask for pages that a model has no need of."""

        def _send(self, kind: str, text: str) -> None:
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def text_of(value: object) -> str:
    """Every string in a request."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n".join(map(text_of, value))
    return value if isinstance(value, str) else ""


def _framed(event: Json) -> str:
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"

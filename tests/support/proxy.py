"""A real HTTP proxy in front of a real service. It records what passes, and can misbehave."""

from contextlib import contextmanager
from types import SimpleNamespace

from scripts.proxy import Reply, proxying

PREFIX = "/behind/a/prefix"


@contextmanager
def running_proxy(upstream_url):
    proxy = SimpleNamespace(requests=[], replies=[], loses_reply=lambda request_body: False)
    proxy.canned = None  # status, headers and body, to answer with in place of the service

    def respond(request):
        headers = "".join(f"{name}: {value}\n" for name, value in request.headers.items())
        proxy.requests.append(f"{request.method} {request.path}\n{headers}\n{request.text}")
        if proxy.canned:
            return Reply(*proxy.canned)
        assert request.path.startswith(PREFIX)
        reply = request._replace(path=request.path.removeprefix(PREFIX)).forward(upstream_url)
        proxy.replies.append(reply.body.decode())
        return None if proxy.loses_reply(request.text) else reply

    with proxying(respond) as url:
        proxy.url = url + PREFIX
        yield proxy

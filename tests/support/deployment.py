"""A running service, and its API as a plain HTTP caller sees it."""

import json
import re
import urllib.error
import urllib.parse
import urllib.request
import uuid
from collections import Counter
from contextlib import contextmanager
from typing import Any, NamedTuple

from scripts.forking import ForkedService, can_fork
from scripts.service import running_service, spawn
from tests.support.checkout import clean_environment

ADMIN = "admin-token"
GRANTS = {
    "second-admin": (["*"], ["*"]),
    "reader": (["*"], ["read"]),
    "writer": (["*"], ["write"]),
    "jobs-only": (["*"], ["jobs"]),
    "no-write": (["*"], ["read", "jobs"]),
    "one-repo": (["acme/own"], ["*"]),
}

USED_REPOS = set()  # to delete their RabbitMQ queues by, which AMQP cannot list

_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Reply(NamedTuple):
    status: int
    body: Any
    headers: Any

    @property
    def problem(self):
        return self.status, self.body["error"]["code"]


class Api(NamedTuple):
    url: str
    repo_id: str | None
    token: str | None = ADMIN

    def as_(self, token):
        return self._replace(token=token)

    def about(self, repo_id):
        return self._replace(repo_id=repo_id)

    def send(self, method, path, data=None, headers=()):
        headers = dict(headers) | ({"Authorization": f"Bearer {self.token}"} if self.token else {})
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        try:
            response = _OPENER.open(request, timeout=120)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            body = response.read().decode()
        is_text = body and response.headers.get_content_maintype() == "text"
        return Reply(
            response.status, body if is_text else json.loads(body or "null"), response.headers
        )

    def try_get(self, path, /, **query):
        return self.send("GET", f"{path}?{urllib.parse.urlencode(self._named(query))}")

    def try_post(self, path, **body):
        if path.startswith("/v1/jobs"):
            USED_REPOS.add(self.repo_id)
        return self.send("POST", path, json.dumps(self._named(body)).encode())

    def get(self, path, /, **query):
        return _succeeded(self.try_get(path, **query))

    def post(self, path, **body):
        return _succeeded(self.try_post(path, **body))

    def rows(self, name, **query):
        """Every page of a list."""
        page = self.get(f"/v1/{name}", **query)
        rows = page[name]
        while page["next_cursor"]:
            page = self.get(f"/v1/{name}", **query | {"cursor": page["next_cursor"]})
            rows += page[name]
        return rows

    def sync(self, *events):
        answer = self.post("/v1/sync", events=events)
        assert answer["rejected"] == []
        return answer

    def create(self, **job):
        return self.post("/v1/jobs", **{"kind": "review", "payload": {}} | job)["job"]

    def claim(self, **request):
        return self.post("/v1/jobs/claim", **{"worker": "w"} | request)["job"]

    def act(self, job, action, **body):
        held = {"lease_token": job["lease_token"]} if "lease_token" in job else {}
        return self.try_post(f"/v1/jobs/{job['job_id']}/{action}", **held | body)

    def metric(self, series):
        return float(re.search(rf"(?m)^{re.escape(series)} (\S+)", self.get("/metrics"))[1])

    def claims_by_path(self):
        counts = re.findall(r'auwai_job_claims_total{path="(\w+)".*} (\d+)', self.get("/metrics"))
        return Counter({path: int(count) for path, count in counts})

    def _named(self, fields):
        return ({"repo_id": self.repo_id} if self.repo_id else {}) | fields


def _succeeded(reply):
    assert reply.status in (200, 201), reply.body
    return reply.body


class Deployment(NamedTuple):
    parts: dict
    token: str = ADMIN

    @property
    def url(self):
        return self.parts["gateway"].url

    def new_repo(self):
        return Api(self.url, f"example.com/{uuid.uuid4().hex}", self.token)


@contextmanager
def deployment_at(folder, processes=1, flags=(), forked=False, **variables):
    """`forked` starts sooner. It is for tests of the stores, and not of the process itself."""
    folder.mkdir(exist_ok=True)
    tokens = {t: {"principal": t, "repos": r, "scopes": s} for t, (r, s) in GRANTS.items()}
    (folder / "auth.json").write_text(json.dumps({"tokens": tokens}))
    settings = {"AUWAI_KNOWLEDGE_TOKEN": ADMIN, "AUWAI_AUTH_FILE": str(folder / "auth.json")}
    environment = clean_environment(folder / "home") | settings | variables
    start = ForkedService if forked and can_fork(environment) else spawn
    with running_service(folder, environment, processes, flags, start) as parts:
        yield Deployment(parts)

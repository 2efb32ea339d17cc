"""A service on new stores of its own, with a wire on each link between its processes."""

import json
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from deploy.backends.brokers import Kafka
from deploy.backends.home import temporary_home
from deploy.backends.kinds import DATABASES, QUEUES
from deploy.backends.server import Server
from scripts.faults.front import Front
from scripts.faults.history import History
from scripts.faults.nodes import Service, Store
from scripts.faults.teams import Identity
from scripts.faults.wire import Wire, wire_to
from scripts.proxy import proxying


class Setup(NamedTuple):
    database: str
    queue: str
    shape: Literal["split", "replicas"]  # gateway, ingest and jobs apart; or all three, twice

    def __str__(self) -> str:
        return f"{self.database}+{self.queue} ({self.shape})"


class Stage:
    url: str
    front: Front

    def __init__(self, setup: Setup, folder: Path, resources: ExitStack) -> None:
        self.setup, self._folder, self._resources = setup, folder, resources
        self.services: list[Service] = []
        self.stores: list[Store] = []
        self.wires: dict[str, Wire] = {}
        self.direct_urls = {"database": f"sqlite://{folder}/knowledge.sqlite", "broker": ""}

    def _start_stores(self) -> dict[str, str]:
        """The service's settings for them."""
        home = self._resources.enter_context(temporary_home())
        kinds: dict[str, type[Server] | None] = {
            "database": DATABASES[self.setup.database],
            "broker": QUEUES[self.setup.queue],
        }
        self.stores = [Store(name, kind(home)) for name, kind in kinds.items() if kind]
        self._start(self.stores)
        urls = dict(self.direct_urls)
        for store in self.stores:
            url = urls[store.name] = next(iter(store.server.variables().values()))
            self.direct_urls[store.name] = url
            if not isinstance(store.server, Kafka):  # it tells its clients to come to it directly
                wire = self._wire(store.name, store.server.port)
                address = f"localhost:{store.server.port()}", f"127.0.0.1:{wire.port}"
                urls[store.name] = url.replace(*address) + "?sslmode=disable"
        queue_url = {"AUWAI_QUEUE_URL": urls["broker"]} if urls["broker"] else {}
        return {"AUWAI_DATABASE": urls["database"], "AUWAI_QUEUE": self.setup.queue, **queue_url}

    def _start_services(self, environment: Mapping[str, str]) -> list[Service]:
        """The ones that take the clients' calls."""

        def service(name: str, *flags: str) -> Service:
            self.services.append(Service(name, self._folder, environment, flags))
            return self.services[-1]

        if self.setup.shape == "replicas":
            gateways = [service("replica-1"), service("replica-2")]
        else:
            links = []
            for role in ("ingest", "jobs"):
                wire = self._wire(role, service(role, "--role", role).port)
                links += [f"--{role}-url", f"http://127.0.0.1:{wire.port}"]
            gateways = [service("gateway", "--role", "gateway", *links)]
        self._start(self.services)
        return gateways

    def _start(self, nodes: Sequence[Service | Store]) -> None:
        for node in nodes:
            self._resources.callback(node.kill)
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda node: node.start(), nodes))

    def _wire(self, name: str, target: Callable[[], int | None]) -> Wire:
        self.wires[name] = self._resources.enter_context(wire_to(target))
        return self.wires[name]


@contextmanager
def staged(
    setup: Setup,
    folder: Path,
    environment: Mapping[str, str],
    identities: Iterable[Identity],
    history: History,
) -> Iterator[Stage]:
    tokens = {
        each.name: {"principal": each.name, "repos": [each.team], "scopes": each.scopes}
        for each in identities
    }
    (folder / "auth.json").write_text(json.dumps({"tokens": tokens}))
    settings = {
        "AUWAI_AUTH_FILE": str(folder / "auth.json"),
        "AUWAI_INTERNAL_TOKEN": secrets.token_hex(16),
        "AUWAI_STARTUP_SECONDS": "120",
    }
    with ExitStack() as resources:
        stage = Stage(setup, folder, resources)
        gateways = stage._start_services({**environment, **settings, **stage._start_stores()})
        stage.front = Front(gateways, history)
        stage.url = resources.enter_context(proxying(stage.front.respond))
        yield stage

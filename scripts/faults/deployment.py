"""A service on new stores of its own, with a relay on each link between its processes."""

import json
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from deploy.backends.brokers import Kafka
from deploy.backends.home import temporary_home
from deploy.backends.kinds import DATABASES, QUEUES
from deploy.backends.replication import REPLICATIONS
from deploy.backends.server import Server
from scripts.faults.history import History
from scripts.faults.nodes import Service, Store
from scripts.faults.recording_proxy import RecordingProxy
from scripts.faults.relay import Relay, relay_to
from scripts.faults.teams import Identity
from scripts.proxy import proxying


class Setup(NamedTuple):
    """The database, the queue and the arrangement of processes for one run."""

    database: str
    queue: str
    shape: Literal["split", "replicas"]  # gateway, ingest and jobs apart; or all three, twice

    def __str__(self) -> str:
        return f"{self.database}+{self.queue} ({self.shape})"


class Deployment:
    """The service's processes and stores for one run, and the relays between them."""

    url: str
    proxy: RecordingProxy
    direct_settings: dict[str, str]  # for an operator, whose links no fault strikes

    def __init__(self, setup: Setup, folder: Path, resources: ExitStack) -> None:
        self.setup, self._folder, self._resources = setup, folder, resources
        self.services: list[Service] = []
        self.stores: list[Store] = []
        self.relays: dict[str, Relay] = {}
        self.direct_urls = {"database": f"sqlite://{folder}/knowledge.sqlite", "broker": ""}

    def _start_stores(self) -> dict[str, str]:
        """Start the database and the broker, and return the service's settings for them."""
        home = self._resources.enter_context(temporary_home())
        kinds: dict[str, type[Server] | None] = {
            "database": DATABASES[self.setup.database],
            "broker": QUEUES[self.setup.queue],
        }
        for name, kind in kinds.items():
            if kind in REPLICATIONS:
                servers = self._resources.enter_context(closing(REPLICATIONS[kind](home)))
                self.stores.append(Store(name, servers))
            elif kind:
                self.stores.append(Store(name, kind(home)))
        self._start(self.stores)
        urls = dict(self.direct_urls)
        for store in self.stores:
            urls[store.name], self.direct_urls[store.name] = self._urls_of(store)
        self.direct_settings = self._settings_for(self.direct_urls)
        return self._settings_for(urls)

    def _urls_of(self, store: Store) -> tuple[str, str]:
        """The service's and the operator's. Each is a name that follows the store's primary."""
        url = next(iter(store.server.variables().values()))
        if isinstance(store.server, Kafka):  # it tells its clients to come to it directly
            return url, url

        def port() -> int:
            return store.server.port()

        def through(relay: Relay) -> str:
            moved = url.replace(f"localhost:{port()}", f"127.0.0.1:{relay.port}")
            return f"{moved}?sslmode=disable"

        never_cut = self._resources.enter_context(relay_to(port))
        return through(self._relay(store.name, port)), through(never_cut)

    def _settings_for(self, urls: Mapping[str, str]) -> dict[str, str]:
        queue_url = {"AUWAI_QUEUE_URL": urls["broker"]} if urls["broker"] else {}
        return {"AUWAI_DATABASE": urls["database"], "AUWAI_QUEUE": self.setup.queue, **queue_url}

    def _start_services(self, environment: Mapping[str, str]) -> list[Service]:
        """Start the service's processes, and return those that take the clients' calls."""

        def service(name: str, *flags: str) -> Service:
            self.services.append(Service(name, self._folder, environment, flags))
            return self.services[-1]

        if self.setup.shape == "replicas":
            gateways = [service("replica-1"), service("replica-2")]
        else:
            links = []
            for role in ("ingest", "jobs"):
                relay = self._relay(role, service(role, "--role", role).port)
                links += [f"--{role}-url", f"http://127.0.0.1:{relay.port}"]
            gateways = [service("gateway", "--role", "gateway", *links)]
        self._start(self.services)
        return gateways

    def _start(self, nodes: Sequence[Service | Store]) -> None:
        for node in nodes:
            self._resources.callback(node.kill)
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda node: node.start(), nodes))

    def _relay(self, name: str, target: Callable[[], int | None]) -> Relay:
        self.relays[name] = self._resources.enter_context(relay_to(target))
        return self.relays[name]


@contextmanager
def deployed(
    setup: Setup,
    folder: Path,
    environment: Mapping[str, str],
    identities: Iterable[Identity],
    history: History,
) -> Iterator[Deployment]:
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
        deployment = Deployment(setup, folder, resources)
        gateways = deployment._start_services(
            {**environment, **settings, **deployment._start_stores()}
        )
        deployment.proxy = RecordingProxy(gateways, history)
        deployment.url = resources.enter_context(proxying(deployment.proxy.respond))
        yield deployment

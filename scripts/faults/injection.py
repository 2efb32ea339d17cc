"""The faults. Each waits for traffic to disturb, and has healed by the time it returns."""

import random
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from scripts.faults.deployment import Deployment
from scripts.faults.history import Call
from scripts.faults.members import Member
from scripts.faults.nodes import Node, Service, Store
from scripts.faults.recording_proxy import WAIT_SECONDS
from scripts.faults.relay import Relay
from scripts.faults.roles import LEASE_SECONDS

# What a request to write holds, on each relay.
_MARKERS = {
    "ingest": [b"/v1/sync"],
    "jobs": [b"/claim", b"/complete"],
    "database": [b"COMMIT"],
    "redis": [b"is_claim", b'"status": "done"'],
    "rabbitmq": [b""],
}
_ROOM_BYTES = (0, 0, 5000, 40_000)  # that a file may have on a full disk
_FLIGHT_SECONDS = 0.02  # about as long as a write takes
_CLOCK_ERRORS = (-365 * 86_400, -3600, 0, 3600, 365 * 86_400)  # seconds

EVERYTHING = "everything"  # the target of a fault that comes alone


class FaultKind(NamedTuple):
    """One way to break one target."""

    name: str
    target: str  # two faults on one target take turns
    inject: Callable[[random.Random], bool]  # False if the traffic that it needs never came


class Injector:
    """Knows the faults that a deployment and its members can be given."""

    def __init__(self, deployment: Deployment, members: Mapping[str, Member]) -> None:
        self._deployment, self._proxy, self._members = deployment, deployment.proxy, members

    def kinds(self) -> Iterator[FaultKind]:
        deployment = self._deployment
        nodes: list[Service | Store] = [*deployment.services, *deployment.stores]
        for node in nodes:
            yield FaultKind(f"kill {node.name}", node.name, partial(self._kill, node))
            yield FaultKind(f"pause {node.name}", node.name, partial(self._pause, node))
            has_sqlite = deployment.setup.database == "sqlite" and node.name != "gateway"
            if isinstance(node, Store) or has_sqlite:
                yield FaultKind(f"fill {node.name}", node.name, partial(self._fill, node))
        for name, relay in deployment.relays.items():
            markers = _MARKERS[deployment.setup.queue if name == "broker" else name]
            yield FaultKind(f"cut {name}", f"relay to {name}", partial(_cut_relay, relay, markers))
        for action in ("sync", "claim", "complete"):
            yield FaultKind(f"cut client's {action}", action, partial(self._cut_reply, action))
        yield FaultKind("kill client", "client", self._kill_client)
        yield FaultKind("kill client before a reply", "client", self._kill_before_reply)
        yield FaultKind("pause client", "client", self._pause_worker)
        yield FaultKind("fill client", "client", self._fill_client)
        yield FaultKind("skew a client's clock", "clock", self._skew_clock)

    def _kill(self, node: Service | Store, rng: random.Random) -> bool:
        if not self._await_write(rng):
            return False
        node.restart()
        return True

    def _pause(self, node: Node, rng: random.Random) -> bool:
        if not self._await_write(rng):
            return False
        with node.paused():
            time.sleep(_past_a_lease(rng))
        return True

    def _fill(self, node: Node, rng: random.Random) -> bool:
        if not self._await_write(rng):
            return False
        _run_out_of_room(node, rng)
        return True

    def _cut_reply(self, action: str, _: random.Random) -> bool:
        with self._proxy.holding(lambda call: call.action == action and call.has_written) as hold:
            hold.is_cut = True
        return hold.call is not None

    def _kill_client(self, rng: random.Random) -> bool:
        """Kill a member at any point of any command."""
        time.sleep(rng.random() / 2)
        if member := self._busy_member(rng):
            member.kill()
        return member is not None

    def _kill_before_reply(self, _: random.Random) -> bool:
        with self._proxy.holding(lambda c: c.has_written and c.member in self._members) as hold:
            if hold.call:
                self._members[hold.call.member].kill()
        return hold.call is not None

    def _pause_worker(self, rng: random.Random) -> bool:
        """Pause a worker while its completion is on the way, until its lease has ended."""
        with self._proxy.holding(lambda c: c.action == "complete" and not c.status) as hold:
            if hold.call:
                with self._members[hold.call.member].paused():
                    time.sleep(_past_a_lease(rng))
        return hold.call is not None

    def _fill_client(self, rng: random.Random) -> bool:
        if member := self._busy_member(rng):
            _run_out_of_room(member, rng)
        return member is not None

    def _skew_clock(self, rng: random.Random) -> bool:
        """It stays wrong, until it is drawn again."""
        members = [it for it in self._members.values() if it.identity.role != "old"]
        member = rng.choice(members + [it for it in members if it.identity.role == "author"] * 2)
        member.clock_error = rng.choice([it for it in _CLOCK_ERRORS if it != member.clock_error])
        return True

    def _busy_member(self, rng: random.Random) -> Member | None:
        members = rng.sample(list(self._members.values()), len(self._members))
        return next((member for member in members if member.roots()), None)

    def _await_write(self, rng: random.Random) -> bool:
        action = rng.choice(["sync", "claim", "complete"])

        def is_wanted(call: Call) -> bool:
            return call.action == action and not call.status

        with self._proxy.holding(is_wanted) as hold:
            pass
        time.sleep(rng.random() * _FLIGHT_SECONDS)
        return hold.call is not None


def _cut_relay(relay: Relay, markers: list[bytes], rng: random.Random) -> bool:
    return relay.cut_after(rng.choice(markers), WAIT_SECONDS)


def _run_out_of_room(node: Node, rng: random.Random) -> None:
    node.limit_files(rng.choice(_ROOM_BYTES))
    time.sleep(rng.uniform(0.8, 1.5))
    node.limit_files()


def _past_a_lease(rng: random.Random) -> float:
    return LEASE_SECONDS * rng.uniform(1.5, 2.5)

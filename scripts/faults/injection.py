"""The faults. Each waits for traffic to strike in, and has healed by the time it returns."""

import random
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from scripts.faults.front import WAIT_SECONDS
from scripts.faults.history import Call
from scripts.faults.members import Member
from scripts.faults.nodes import Node, Service, Store
from scripts.faults.roles import LEASE_SECONDS
from scripts.faults.stage import Stage
from scripts.faults.wire import Wire

# What a request to write holds, on each wire.
_MARKERS = {
    "ingest": [b"/v1/sync"],
    "jobs": [b"/claim", b"/complete"],
    "database": [b"COMMIT"],
    "redis": [b"is_claim", b'"status": "done"'],
    "rabbitmq": [b""],
}
_ROOM_BYTES = (0, 0, 5000, 40_000)  # that a file may have on a full disk
_FLIGHT_SECONDS = 0.02  # about as long as a write takes


class Kind(NamedTuple):
    name: str
    target: str  # two faults on one target take turns
    strike: Callable[[random.Random], bool]  # False if the traffic that it needs never came


class Injector:
    def __init__(self, stage: Stage, members: Mapping[str, Member]) -> None:
        self._stage, self._front, self._members = stage, stage.front, members

    def kinds(self) -> Iterator[Kind]:
        stage = self._stage
        nodes: list[Service | Store] = [*stage.services, *stage.stores]
        for node in nodes:
            yield Kind(f"kill {node.name}", node.name, partial(self._kill, node))
            yield Kind(f"pause {node.name}", node.name, partial(self._pause, node))
            has_sqlite = stage.setup.database == "sqlite" and node.name != "gateway"
            if isinstance(node, Store) or has_sqlite:
                yield Kind(f"fill {node.name}", node.name, partial(self._fill, node))
        for name, wire in stage.wires.items():
            markers = _MARKERS[stage.setup.queue if name == "broker" else name]
            yield Kind(f"cut {name}", f"wire to {name}", partial(_cut_wire, wire, markers))
        for action in ("sync", "claim", "complete"):
            yield Kind(f"cut client's {action}", action, partial(self._cut_reply, action))
        yield Kind("kill client", "client", self._kill_client)
        yield Kind("kill client before a reply", "client", self._kill_before_reply)
        yield Kind("pause client", "client", self._pause_worker)
        yield Kind("fill client", "client", self._fill_client)

    def _kill(self, node: Service | Store, dice: random.Random) -> bool:
        if not self._await_write(dice):
            return False
        node.restart()
        return True

    def _pause(self, node: Node, dice: random.Random) -> bool:
        if not self._await_write(dice):
            return False
        with node.paused():
            time.sleep(_past_a_lease(dice))
        return True

    def _fill(self, node: Node, dice: random.Random) -> bool:
        if not self._await_write(dice):
            return False
        _run_out_of_room(node, dice)
        return True

    def _cut_reply(self, action: str, _: random.Random) -> bool:
        with self._front.catching(lambda call: call.action == action and call.has_written) as catch:
            catch.is_cut = True
        return catch.call is not None

    def _kill_client(self, dice: random.Random) -> bool:
        """At any point of any command."""
        time.sleep(dice.random() / 2)
        if member := self._busy_member(dice):
            member.kill()
        return member is not None

    def _kill_before_reply(self, _: random.Random) -> bool:
        with self._front.catching(lambda c: c.has_written and c.member in self._members) as catch:
            if catch.call:
                self._members[catch.call.member].kill()
        return catch.call is not None

    def _pause_worker(self, dice: random.Random) -> bool:
        """At the worst moment: its completion is on the way, and arrives after its lease's end."""
        with self._front.catching(lambda c: c.action == "complete" and not c.status) as catch:
            if catch.call:
                with self._members[catch.call.member].paused():
                    time.sleep(_past_a_lease(dice))
        return catch.call is not None

    def _fill_client(self, dice: random.Random) -> bool:
        if member := self._busy_member(dice):
            _run_out_of_room(member, dice)
        return member is not None

    def _busy_member(self, dice: random.Random) -> Member | None:
        members = dice.sample(list(self._members.values()), len(self._members))
        return next((member for member in members if member.roots()), None)

    def _await_write(self, dice: random.Random) -> bool:
        action = dice.choice(["sync", "claim", "complete"])

        def is_wanted(call: Call) -> bool:
            return call.action == action and not call.status

        with self._front.catching(is_wanted) as catch:
            pass
        time.sleep(dice.random() * _FLIGHT_SECONDS)
        return catch.call is not None


def _cut_wire(wire: Wire, markers: list[bytes], dice: random.Random) -> bool:
    return wire.cut_after(dice.choice(markers), WAIT_SECONDS)


def _run_out_of_room(node: Node, dice: random.Random) -> None:
    node.limit_files(dice.choice(_ROOM_BYTES))
    time.sleep(dice.uniform(0.8, 1.5))
    node.limit_files()


def _past_a_lease(dice: random.Random) -> float:
    return LEASE_SECONDS * dice.uniform(1.5, 2.5)

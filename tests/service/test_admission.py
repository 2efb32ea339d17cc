"""Syncs take turns at the gateway."""

import asyncio
import json
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from auwai_gateway.admission import AT_ONCE, Admission
from auwai_protocol import limits
from auwai_protocol.errors import Overloaded
from tests.support import events
from tests.support.deployment import ADMIN, deployment_at


def test_slow_senders_hold_no_place_and_are_all_served_in_the_end(tmp_path):
    with deployment_at(tmp_path) as service, ExitStack() as stack:
        api, unsent = service.new_repo(), {}
        for number in range(AT_ONCE + 50):
            body = json.dumps({"repo_id": api.repo_id, "events": [events.finding(f"f{number}")]})
            link = socket.create_connection(("127.0.0.1", urlsplit(api.url).port), 60)
            head = f"Authorization: Bearer {ADMIN}\r\nContent-Length: {len(body)}"
            link.sendall(f"POST /v1/sync HTTP/1.1\r\nHost: h\r\n{head}\r\n\r\n{body[:9]}".encode())
            unsent[stack.enter_context(link)] = body[9:].encode()

        assert api.sync(events.finding("prompt"))["accepted"] == 1
        for link, rest in unsent.items():
            link.sendall(rest)
        assert {link.recv(12) for link in unsent} == {b"HTTP/1.1 200"}
        assert len(api.rows("findings")) == len(unsent) + 1


def test_few_are_let_in_at_once_and_too_many_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "WAITING_REQUESTS", AT_ONCE + 2)

    async def scenario():
        admission, inside, may_leave = Admission(), [], asyncio.Event()

        async def visit(number):
            async with admission.turn():
                inside.append(number)
                await may_leave.wait()

        visits = [asyncio.create_task(visit(number)) for number in range(AT_ONCE + 2)]
        await asyncio.sleep(0)
        assert len(inside) == AT_ONCE
        with pytest.raises(Overloaded):
            await visit("refused")
        visits.pop().cancel()  # its caller has left
        may_leave.set()
        await asyncio.gather(*visits)
        await visit("later")
        return inside

    assert asyncio.run(scenario()) == [*range(AT_ONCE + 1), "later"]

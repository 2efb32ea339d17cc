"""A tool's advice names tools and their arguments, and can be followed as it stands."""

import json
import re

import pytest

from tests.agents.agent import reads, served
from tests.support.checkout import functions

pytestmark = pytest.mark.anyio


def advised(text):
    tool, arguments = re.search(r"the tool `(\w+)` with (\{.*\})", text).groups()
    return tool, json.loads(arguments)


async def follow(call, text, **changes):
    tool, arguments = advised(text)
    return await call(tool, **arguments | changes)


async def test_a_long_read_is_followed_to_its_end_in_the_same_session(checkout):
    checkout.write("-a b.py", functions(400))
    async with served(checkout) as call:
        pages = [await call("read", targets=["-a b.py"], session="s1")]
        while "== next:" in pages[-1]:
            pages.append(await follow(call, pages[-1]))
    assert len(pages) > 2
    assert reads(checkout) == ["-a b.py:1-4000"]


async def test_a_remedy_and_the_steps_of_a_full_read_are_calls(checkout):
    async with served(checkout) as call:
        answer = "It clears (src/auth.py:18)."
        await follow(call, await call("verify", answer=answer))
        assert (await call("verify", answer=answer)).startswith("1 of 1 claim verified")

        await follow(call, await call("fullread", action="claim", fails=True))
        last_page = await follow(call, await call("fullread", action="claim"))
        assert ": done" in await follow(call, last_page, summary="A shop.")


async def test_no_result_or_error_names_a_flag_or_a_command_line(checkout):
    checkout.write_all({"x.ico": b"\0", **{f"m{n}.py": "users = 1\n" for n in range(45)}})
    async with served(checkout) as call:
        await call("read", targets=[f"m{n}.py" for n in range(45)])
        said = [
            await call("recap"),
            await call("coverage"),
            await call("refs", symbol="users", limit=1),
            await call("refs", symbol="nowhere"),
            await call("verify", answer="It has `absent` (m1.py:1). It is there (gone.py:3)."),
        ]
        for tool, arguments in [
            ("map", {"tokens": 1}),
            ("refs", {"symbol": "a b"}),
            ("read", {"targets": ["src"]}),
            ("read", {"targets": ["deadbeef"]}),
            ("facts", {"action": "add", "text": "x", "at": "m1.py", "kind": "k" * 99}),
            ("findings", {"action": "resolve", "id": "none"}),
            ("coverage", {"remote": True}),
            ("fullread", {"action": "status"}),
            ("fullread", {"action": "plan", "context_window": 2}),
            ("fullread", {"action": "read", "job": "none"}),
        ]:
            said.append(await call(tool, **arguments, fails=True))
        await call("fullread", action="plan")
        job = (await call("fullread", action="claim")).split()[0]
        said.append(await call("fullread", action="done", job=job, summary="x", fails=True))
        said.append(await call("fullread", action="read", job=job, remote=True, fails=True))
    assert [text for text in said if re.search(r"--\w|auwai \w", text)] == []

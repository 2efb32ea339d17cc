"""Runs a hook so that it can neither fail nor keep the agent waiting.

A child does the work. The agent waits only for its reply, and only so long. A child that is late,
say behind the first index of a large tree, carries on alone, so its read is still recorded.

Most calls are not reads, and leave before the rest of Auwai is imported.
"""

import json
import os
import select
import signal
import sys
from contextlib import suppress

from auwai.agents.hosts import agent_named
from auwai.agents.hosts.calling import calling_host
from auwai.agents.hosts.events import Asked, Caller, Calling, Event, Options, Reply, Said, Stopping
from auwai.errors import AuwaiError, BadInput
from auwai.reading.awaited import is_marked
from auwai.reading.shell import may_matter
from auwai.reading.tool_output import Printed

LARGEST_PAYLOAD = 32 * 1024 * 1024

_PATIENCE_SECONDS, _GATE_SECONDS = 2.5, 10
_CHILD_SECONDS = 15 * 60


def run_hook(name: str, options: Options) -> None:
    try:
        installed, data = agent_named(name), sys.stdin.buffer.read(LARGEST_PAYLOAD + 1)
        if len(data) > LARGEST_PAYLOAD:
            raise BadInput(f"the input is over {LARGEST_PAYLOAD:,} bytes")
        try:
            payload = json.loads(data)
            if (agent := calling_host(name, payload, installed)) is None:
                return
            event, caller = agent.event_in(payload), agent.caller_in(payload)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise BadInput(f"the input is not what {name} sends to a hook: {error!r}") from None
        if event is not None and _matters(event, caller, options):
            reply = _reply_to(event, caller, options)
            if any(reply):
                print(json.dumps(agent.worded(reply, payload)), flush=True)
    except Exception as error:
        _report(error, options)


def _matters(event: Event, caller: Caller, options: Options) -> bool:
    if isinstance(event, Printed):
        return may_matter(event.command) or is_marked(caller.cwd)
    if isinstance(event, Asked):
        return options.remember or event.takes_context
    return options.checks_answers or not isinstance(event, Said)


def _reply_to(event: Event, caller: Caller, options: Options) -> Reply:
    if isinstance(event, Calling):
        session = options.session or caller.session
        return Reply(arguments=event.arguments | {"session": session, "agent_cwd": caller.cwd})
    ours, theirs = os.pipe()
    if os.fork() == 0:
        try:
            os.close(ours)
            _work(event, caller, options, theirs)
        finally:
            os._exit(0)
    os.close(theirs)
    is_gate = options.gate and isinstance(event, Stopping)
    with os.fdopen(ours, "rb") as pipe:
        if select.select([pipe], [], [], _GATE_SECONDS if is_gate else _PATIENCE_SECONDS)[0]:
            return Reply(*json.loads(pipe.readline() or "[]"))
    if is_gate:
        raise AuwaiError(f"an answer passed unchecked, as the check took {_GATE_SECONDS} seconds")
    return Reply()


def _work(event: Event, caller: Caller, options: Options, pipe: int) -> None:
    os.setsid()
    signal.alarm(_CHILD_SECONDS)
    for stream in range(3):  # the agent waits until nobody holds these
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    try:
        from auwai.agents.hooks.dispatch import ReplyPipe, handle

        handle(event, caller, options, ReplyPipe(pipe))
    except Exception as error:
        _report(error, options)


def _report(error: Exception, options: Options) -> None:
    from auwai.agents.hooks.checkouts import own_checkout
    from auwai.checkout import error_log
    from auwai.text.shell import ShellWording

    message = f"{type(error).__name__}: {error}"
    if isinstance(error, AuwaiError):
        message = error.worded(ShellWording())
    with suppress(OSError, AuwaiError):
        print(f"auwai: {message}", file=sys.stderr)
        if root := own_checkout(options):
            error_log.record(root, f"hook: {message}")

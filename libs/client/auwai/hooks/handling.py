"""What each event leads to. Whatever follows the reply is work that the agent does not wait for."""

import json
import os
import select
import shlex
from contextlib import suppress
from pathlib import Path

from auwai.hooks import crediting
from auwai.hooks.checkouts import own_checkout, recorded_checkout
from auwai.hooks.events import (
    INHERITED,
    Caller,
    Event,
    Listed,
    Options,
    Printed,
    Reply,
    Said,
    Started,
    Stopping,
)
from auwai.ledger.chunks import Span
from auwai.reading.notices import new_findings
from auwai.workspace import Workspace, open_workspace


class Asker:
    """The process that the agent is waiting for."""

    def __init__(self, pipe: int) -> None:
        self._pipe = pipe

    def is_waiting(self) -> bool:
        closing = select.poll()
        closing.register(self._pipe, select.POLLERR)
        return not closing.poll(0)

    def send(self, reply: Reply) -> None:
        with suppress(BrokenPipeError):
            os.write(self._pipe, f"{json.dumps(reply)}\n".encode())


def handle(event: Event, caller: Caller, options: Options, asker: Asker) -> None:
    session, cwd = options.session or caller.session or None, Path(caller.cwd).resolve()
    if isinstance(event, Listed | Printed):
        roots = (recorded_checkout(file.parent, options) for file in crediting.files(event, cwd))
        root = next(filter(None, roots), None)
    else:
        root = recorded_checkout(cwd, options) or own_checkout(options)
    if root is None:
        return
    with open_workspace(root, session) as work:
        match event:
            case Listed() | Printed():
                spans = crediting.credit(work, event, cwd)
                asker.send(Reply(context=_notice(work, spans) if asker.is_waiting() else ""))
            case Started():
                asker.send(Reply(context=_welcome(work, event, caller)))
                work.refresh()
                _sync(work)
            case Said(text):
                work.session.draft.write_text(text, "utf-8", "replace")
            case Stopping() if options.gate:
                from auwai.hooks.briefing import objection

                asker.send(Reply(objection=objection(work, event)))
                _sync(work)
            case Stopping():
                asker.send(Reply())
                _sync(work)
            case _:  # the machine may not outlast the conversation, so this one is waited for
                _sync(work)


def _notice(work: Workspace, spans: list[Span]) -> str:
    if not (findings := new_findings(work, spans)):
        return ""
    from auwai.cli.notices import notice

    return notice(findings)


def _welcome(work: Workspace, event: Started, caller: Caller) -> str:
    from auwai.hooks.briefing import recap_text

    name = work.session.name
    work.session.forget_told()
    if event.shell_profile:
        with Path(event.shell_profile).open("a", encoding="utf-8") as profile:
            profile.write(f"export AUWAI_SESSION_ID={shlex.quote(name)}")
            profile.write(f" {INHERITED}={shlex.quote(caller.conversation)}\n")
    return f"{event.advice.format(shlex.quote(name))}\n{recap_text(work)}"


def _sync(work: Workspace) -> None:
    if work.config.is_team:
        from auwai.sync.exchange import exchange

        work.refresh()
        exchange(work, and_pull=True, resend=False)

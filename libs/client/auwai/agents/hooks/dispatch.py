"""What each event leads to. Whatever follows the reply is work that the agent does not wait for."""

import json
import os
import shlex
from contextlib import suppress
from pathlib import Path

from auwai.agents.hooks import replies
from auwai.agents.hooks.checkouts import conversation_checkout, recorded_checkout
from auwai.agents.hosts.events import Asked, Caller, Event, Options, Reply, Said, Started, Stopping
from auwai.api.agent import AgentCalls
from auwai.api.context import CallContext
from auwai.api.frontend import Frontend
from auwai.checkout import pipes
from auwai.checkout.config import config_of
from auwai.checkout.identity import INHERITED, session_name
from auwai.reading.awaited import is_marked
from auwai.reading.tool_files import files_of
from auwai.reading.tool_output import Printed, Returned, ToolOutput
from auwai.text.shell import ShellWording


class ReplyPipe:
    """The way back to the process that the agent is waiting for."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def is_open(self) -> bool:
        return pipes.has_reader(self._descriptor)

    def send(self, reply: Reply) -> None:
        with suppress(BrokenPipeError):
            os.write(self._descriptor, f"{json.dumps(reply)}\n".encode())


def handle(event: Event, caller: Caller, options: Options, pipe: ReplyPipe) -> None:
    cwd = Path(caller.cwd).resolve()
    if (root := _checkout_for(event, cwd, options)) is None:
        return
    session, frontend = session_name(options.session or caller.session or None), Frontend()
    frontend.wording = wording = ShellWording(["--session", session])
    frontend.is_heard = False
    context = CallContext(root, frontend, session)
    agent = AgentCalls(context)
    match event:
        case _ if isinstance(event, ToolOutput):
            transcript = Path(caller.transcript) if caller.transcript else None
            news = agent.observe(event, cwd, transcript, pipe.is_open)
            pipe.send(Reply(context=replies.on_read(news)))
        case Asked(prompt) if replies.is_objection(prompt):
            pipe.send(Reply())
        case Asked(prompt, takes_context):
            if options.remember:
                agent.keep_prompt(prompt)
            found = agent.notes_for(prompt, pipe.is_open) if takes_context else []
            explain = bool(found) and agent.is_first_time("how to use notes")
            pipe.send(Reply(context=replies.on_prompt(found, explain=explain)))
        case Started():
            _join_shell(event, session, caller)
            pipe.send(Reply(context=replies.welcome(event, agent.resume(), wording)))
            _catch_up(context, with_index=True)
        case Said(text):
            agent.keep_draft(text)
        case Stopping(answer, was_held):
            verdict, may_hold = None, options.gate and not was_held
            if options.checks_answers:
                verdict = agent.end_turn(answer, may_hold=may_hold, remember=options.remember)
            pipe.send(Reply(objection=replies.objection(verdict, wording) if verdict else ""))
            agent.stop_awaiting()
            _catch_up(context)
        case _:  # the machine may not outlast the conversation, so this one is waited for
            agent.stop_awaiting()
            _catch_up(context)


def _checkout_for(event: Event, cwd: Path, options: Options) -> Path | None:
    if isinstance(event, ToolOutput):
        folders = dict.fromkeys(file.parent for file in files_of(event, cwd))
        root = next(filter(None, (recorded_checkout(folder, options) for folder in folders)), None)
        is_ours = isinstance(event, Returned) or (
            isinstance(event, Printed) and ("auwai" in event.command or is_marked(str(cwd)))
        )
        if root or not is_ours:
            return root
        if isinstance(event, Printed) and (root := recorded_checkout(cwd, options)):
            return root  # the command used the ledger of the folder that it ran in
    return conversation_checkout(cwd, options)


def _join_shell(event: Started, session: str, caller: Caller) -> None:
    if event.shell_profile:
        with Path(event.shell_profile).open("a", encoding="utf-8") as profile:
            profile.write(f"export AUWAI_SESSION_ID={shlex.quote(session)}")
            profile.write(f" {INHERITED}={shlex.quote(caller.conversation)}\n")


def _catch_up(context: CallContext, *, with_index: bool = False) -> None:
    from auwai.api.client import Auwai

    if config_of(context.root).is_team:
        Auwai(context).sync(pull=True)
    elif with_index:
        Auwai(context).index()

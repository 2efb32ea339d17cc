"""Speaks MCP on standard input and output, and works out whose call each one is."""

import os
import signal
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TextIO

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from pydantic import ValidationError

from auwai.checkout import git
from auwai.checkout.identity import session_in_host
from auwai.checkout.root import find_root
from auwai.errors import AuwaiError, BadInput, NotFound
from auwai.mcp.background import Background
from auwai.mcp.paging import Overflow
from auwai.mcp.pool import Pool
from auwai.mcp.requests import Outcome, Request
from auwai.mcp.tools import TOOLS, More, Terse, Tool
from auwai.text.view import plain
from auwai_protocol import VERSION
from auwai_protocol.fields import explain

_INSTRUCTIONS = (
    "Auwai recalls what other agents have found out about this repository, searches it, records "
    "what you read, and checks an answer's citations against that. Leave out `session` unless you "
    "were told one, and `worktree` unless you work in another git worktree."
)


def serve(repo: Path | None, session: str | None, wire: TextIO) -> None:
    anyio.run(_serve, find_root(repo), session, wire)


async def _serve(root: Path, session: str | None, wire: TextIO) -> None:
    calls = _Calls(root, session)
    server: Server[Any] = Server(
        "auwai",
        version=VERSION,
        instructions=_INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=calls.answer,
    )
    transport = stdio_server(stdout=anyio.wrap_file(wire))
    async with transport as (requests, replies), anyio.create_task_group() as tasks:
        tasks.start_soon(calls.background.run)
        tasks.start_soon(_leave_when_told, calls)
        try:
            await server.run(requests, replies, server.create_initialization_options())
        finally:
            calls.close()
            tasks.cancel_scope.cancel()


async def _leave_when_told(calls: "_Calls") -> None:
    with anyio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        await anext(signals)
        calls.close()
        os._exit(0)  # the transport's thread would wait for ever for a line of input


async def _list_tools(*_: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[_described(*each) for each in TOOLS.items()])


def _described(name: str, tool: type[Tool]) -> types.Tool:
    schema = tool.model_json_schema(schema_generator=Terse)
    return types.Tool(
        name=name,
        description=" ".join(schema["description"].split()),
        input_schema={
            key: schema[key] for key in ("type", "properties", "required") if key in schema
        },
        annotations=types.ToolAnnotations(
            read_only_hint=tool.only_reads, destructive_hint=False, open_world_hint=False
        ),
    )


class _Calls:
    def __init__(self, root: Path, session: str | None) -> None:
        self._root, self._session = root, session
        self._pool, self._overflow = Pool(), Overflow()
        self.background = Background(self._pool, root)

    async def answer(
        self, context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            if call.name not in TOOLS:
                raise NotFound(f"there is no such tool; the tools are {', '.join(TOOLS)}")
            given = {k: v for k, v in (call.arguments or {}).items() if v is not None}
            tool = TOOLS[call.name].model_validate(given)
            if isinstance(tool, More):
                text, failed = self._overflow.following(tool.cursor), False
            else:
                text, failed = await self._run(call.name, tool, context.meta or {})
        except (AuwaiError, ValidationError) as error:
            text, failed = (
                explain(error) if isinstance(error, ValidationError) else str(error),
                True,
            )
        text = plain([f"auwai: {text}"]) if failed else text or "Nothing.\n"
        page = types.TextContent(type="text", text=self._overflow.first(text))
        return types.CallToolResult(content=[page], is_error=failed)

    def close(self) -> None:
        self._pool.close()
        self.background.hand_over()

    async def _run(self, name: str, tool: Tool, meta: Mapping[str, Any]) -> Outcome:
        root = self._worktree_of(tool)
        # A hook that has filled in this call's session will fill in the next one's too.
        shared = {"session": "" if tool.agent_cwd else tool.session, "worktree": tool.worktree}
        tool.session = tool.session or self._session or _session_in(meta)
        request = Request(
            str(root), name, tool.model_dump(), {k: v for k, v in shared.items() if v}
        )
        try:
            return await self._pool.run(request)
        finally:
            self.background.after_call(root)

    def _worktree_of(self, tool: Tool) -> Path:
        """Never another repository: the server runs outside the agent's sandbox."""
        folder = Path(os.path.realpath(self._root / (tool.worktree or tool.agent_cwd)))
        if folder == self._root:
            return folder
        known = {self._root, *git.worktrees(self._root)}
        found = next((each for each in (folder, *folder.parents) if each in known), None)
        if tool.worktree and not (found and folder.is_dir()):
            raise BadInput(f"{tool.worktree} is not a worktree of {self._root}")
        return found or self._root


def _session_in(meta: Mapping[str, Any]) -> str:
    """Codex names the thread in each tool call, by the id that its hooks are given."""
    thread = str(meta.get("threadId", ""))
    conversation = str(meta.get("sessionId", thread))
    return thread and session_in_host(conversation, None if thread == conversation else thread)

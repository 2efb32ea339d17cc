"""`install`, `mcp` and `hook`."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from auwai.agents.hosts import AGENTS, agent_named
from auwai.agents.hosts.events import Options
from auwai.checkout.root import find_root
from auwai.cli.options import Command, given, repo_option
from auwai.cli.output import note, show

if TYPE_CHECKING:
    from auwai.agents.install.changes import Change

_AGENT = click.Choice(list(AGENTS), case_sensitive=False)
_GATE_HELP = "Hold back, once, a final answer whose citations fail."


@click.command(cls=Command)
@click.argument("agent", type=_AGENT)
@click.option("--gate/--no-gate", default=None, help=f"{_GATE_HELP} [default: as it is, else not]")
@click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
@click.option("--uninstall", is_flag=True, help="Take Auwai out of the agent's files.")
def install(agent: str, gate: bool | None, dry_run: bool, uninstall: bool) -> None:
    """Add the MCP server, hooks and instructions to an agent's files in this checkout.

    \b
    Example:
      auwai install claude-code --gate
    """
    import shutil

    from auwai.agents.install import changes

    root = find_root(repo_option())
    setup = changes.setup_for(root, agent, gate)
    planned = changes.plan(root, setup, uninstall=uninstall)
    if not dry_run:
        changes.apply(root, planned)
    files = [{"path": change.path, "action": change.action} for change in planned]
    show(
        {"agent": agent, "gate": setup.gate and not uninstall, "files": files},
        [line for change in planned for line in _change_lines(change, dry_run)],
    )
    if uninstall:
        for change in planned:
            if "auwai" in (change.new or ""):
                note(f"{change.path} still names auwai, in text that is your own or was edited.")
    elif not dry_run:
        note(f"The answer gate is {'on' if setup.gate else 'off'}. {agent_named(agent).NEXT_STEP}")
        if not shutil.which("auwai"):
            note("The agent will look for `auwai` on the PATH, and it is not there.")


def _change_lines(change: "Change", with_diff: bool) -> Iterator[str]:
    from difflib import unified_diff

    yield f"{change.action:9} {change.path}"
    if with_diff:
        old, new = ((text or "").splitlines() for text in (change.old, change.new))
        yield from list(unified_diff(old, new, n=0, lineterm=""))[2:]


@click.command(cls=Command)
def mcp() -> None:
    """Serve Auwai's tools to an agent, on standard input and output.

    \b
    Example:
      auwai mcp --repo ~/shop
    """
    # From here on, whatever a library or a child prints goes to standard error.
    wire = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    from auwai.mcp.server import serve

    with wire:
        serve(repo_option(), given("session"), wire)


@click.command(cls=Command)
@click.argument("agent", type=_AGENT, default="claude-code")
@click.option("--gate", is_flag=True, help=_GATE_HELP)
def hook(agent: str, gate: bool) -> None:
    """Handle one event of an agent's, given as JSON on standard input. It never fails.

    \b
    Example:
      auwai hook codex < event.json
    """
    from auwai.agents.hooks.process import run_hook

    run_hook(agent, Options(gate, given("repo"), given("session")))

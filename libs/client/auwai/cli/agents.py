"""`install`, `mcp` and `hook`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from auwai.agents.hosts import AGENTS, agent_named
from auwai.agents.hosts.events import Options
from auwai.checkout.config import config_of
from auwai.checkout.root import find_root
from auwai.cli.options import Command, given, repo_option
from auwai.cli.output import note, show

if TYPE_CHECKING:
    from auwai.agents.install.changes import Change

_AGENT = click.Choice(list(AGENTS), case_sensitive=False)
_REMEMBER_HELP = "Keep each turn's final answer, with its prompt, as a note for other agents."
_GATE_HELP = "Hold back, once, a final answer whose citations fail."


@click.command(cls=Command)
@click.argument("agent", type=_AGENT)
@click.option("--gate/--no-gate", default=None, help=f"{_GATE_HELP} [default: as it is, else not]")
@click.option(
    "--remember/--no-remember", default=None, help=f"{_REMEMBER_HELP} [default: as it is, else so]"
)
@click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
@click.option("--uninstall", is_flag=True, help="Take Auwai out of the agent's files.")
def install(
    agent: str, gate: bool | None, remember: bool | None, dry_run: bool, uninstall: bool
) -> None:
    """Add the MCP server, hooks and instructions to an agent's files in this checkout.

    \b
    Example:
      auwai install claude-code --gate
    """
    import shutil

    from auwai.agents.install import changes

    root = find_root(repo_option())
    setup = changes.setup_for(root, agent, gate, remember)
    planned = changes.plan(root, setup, uninstall=uninstall)
    if not dry_run:
        changes.apply(root, planned)
    files = [{"path": change.path, "action": change.action} for change in planned]
    choices = {name: getattr(setup, name) and not uninstall for name in ("gate", "remember")}
    show(
        {"agent": agent, **choices, "files": files},
        [line for change in planned for line in _change_lines(change, dry_run)],
    )
    if uninstall:
        for change in planned:
            if "auwai" in (change.new or ""):
                note(f"{change.path} still names auwai, in text that is your own or was edited.")
        return
    note(_what_is_kept(root) if setup.remember else "The hooks keep no answers or prompts.")
    if not dry_run:
        note(f"The answer gate is {'on' if setup.gate else 'off'}. {agent_named(agent).NEXT_STEP}")
        if not shutil.which("auwai"):
            note("The agent will look for `auwai` on the PATH, and it is not there.")


def _what_is_kept(root: Path) -> str:
    config = config_of(root)
    where = "and shared with the team" if config.is_team else "and shared if team mode is turned on"
    return (
        "Each final answer that has a verified claim will be kept as a note, with the first 300 "
        f"characters of its prompt, {where if config.notes.share else 'on this machine only'}. "
        "Secrets are masked, and quoted code is never sent. --no-remember turns this off."
    )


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
@click.option("--remember", is_flag=True, help=_REMEMBER_HELP)
def hook(agent: str, gate: bool, remember: bool) -> None:
    """Handle one event of an agent's, given as JSON on standard input. It never fails.

    \b
    Example:
      auwai hook codex < event.json
    """
    from auwai.agents.hooks.process import run_hook

    run_hook(agent, Options(gate, remember, given("repo"), given("session")))

"""`init` and `doctor`."""

import click

from auwai.cli.frontend import repo
from auwai.cli.options import (
    TEXT,
    Command,
    wording,
)
from auwai.cli.output import note, show
from auwai.text.phrases import one_line
from auwai.text.view import Table, View


@click.command(cls=Command)
@click.option("--url", type=TEXT, metavar="URL", help="The team's service. Turns team mode on.")
@click.option(
    "--repo-id",
    type=TEXT,
    metavar="ID",
    help="Its name at the service. [default: from the git remote]",
)
@click.option("--trust", is_flag=True, help="Accept a cloned config, or a token command.")
@click.option("--adopt", is_flag=True, help="Accept the ledger of a checkout that has moved here.")
def init(url: str | None, repo_id: str | None, trust: bool, adopt: bool) -> None:
    """Write this checkout's config.

    \b
    Example:
      auwai init --url https://auwai.example.com
    """
    from auwai.checkout.config import config_of
    from auwai.setup.init import doubt_about

    checkout = repo()
    made = checkout.init(url=url, repo_id=repo_id, trust=trust, adopt=adopt)
    lines = [f"{made.repo_id} is in {made.mode} mode ({made.config})."]
    needs_consent = trust or not made.trusted
    fallback = f", or else from {made.token_command!r}" if made.token_command else ""
    token = f"with the token in ${made.token_env}{fallback}"
    if made.mode == "team":
        lines.append(f"`auwai sync` will send to {made.url}, {token}.")
    elif needs_consent and (made.url or made.token_command):
        lines.append(
            f"In team mode, `auwai sync` would send to {made.url or 'a service'}, {token}."
        )
    show(made, lines)
    if needs_consent and (own := config_of(checkout.root).knowledge.get("url")) and own != made.url:
        note(f"Without $AUWAI_KNOWLEDGE_URL, it would send to {own}.")
    if made.mode == "team" and (doubt := doubt_about(checkout.root, made.repo_id, wording())):
        note(f"warning: {doubt}")
    if not made.trusted:
        doubt = "needs your consent" if made.token_command else "came with the clone"
        note(f"This config {doubt}. Nothing is sent until you run: auwai init --trust")


@click.command(cls=Command)
def doctor() -> None:
    """Check the config, the ledger, the token and the service, and say what to fix.

    \b
    Example:
      auwai doctor
    """
    found = repo().doctor()
    rows = [(check.status, check.name, one_line(check.detail)) for check in found.checks]
    lines = (f"{status:8} {name:10} {detail}" for status, name, detail in rows)
    show(found, View(lines, table=Table(("Status", "Check", "Detail"), rows)))
    raise click.exceptions.Exit(not found.ok)

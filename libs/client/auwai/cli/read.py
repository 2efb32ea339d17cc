"""`begin`, `read` and `recap`."""

import click

from auwai import arguments
from auwai.cli.frontend import repo
from auwai.cli.options import (
    PATH,
    TEXT,
    Command,
    number_option,
    wording,
)
from auwai.cli.output import show

max_bytes_option = number_option(
    arguments.PAGE_BYTES,
    "The most to print, since agents' tools cut longer output. 0 means no limit.",
)


@click.command(cls=Command)
@click.argument("title", type=TEXT)
def begin(title: str) -> None:
    """Start a session, or give the present one a title.

    \b
    Example:
      auwai begin "Review the login flow" --session review
    """
    titled = repo().begin(title)
    show(titled, [f"Session {titled.session}: {titled.title}"])


@click.command(cls=Command)
@click.argument("targets", metavar="TARGET...", type=PATH, nargs=-1, required=True)
@max_bytes_option
def read(targets: tuple[str, ...], max_bytes: int) -> None:
    """Print code with its line numbers and the notes on it, and record the read.

    A TARGET is PATH, PATH:A-B, a definition's name, a chunk id or note:ID.

    \b
    Example:
      auwai read src/auth.py:10-40 Store.save
    """
    repo().read(*targets, max_bytes=max_bytes)  # the frontend prints it, before it is credited


@click.command(cls=Command)
def recap() -> None:
    """Show what this session has read, found and claimed, and what has changed since.

    \b
    Example:
      auwai recap --session review
    """
    from auwai.text.recap import recap_view  # which `read` has no need to load

    summary = repo().recap()
    show(summary, recap_view(summary, wording()))

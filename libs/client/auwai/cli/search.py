"""`search`."""

import click

from auwai import arguments
from auwai.cli.frontend import repo
from auwai.cli.options import (
    TEXT,
    Command,
    number_option,
    path_option,
)
from auwai.cli.output import show
from auwai.text.search import search_view


@click.command(cls=Command)
@click.argument("query", type=TEXT, nargs=-1, required=True)
@number_option(arguments.SEARCH_LIMIT, "The most results to list.")
@path_option
@click.option("--read", is_flag=True, help="Print the code of the best results, and record that.")
@number_option(arguments.SEARCH_TOKENS, "With --read, the most to print.")
def search(query: tuple[str, ...], limit: int, path: str | None, read: bool, tokens: int) -> None:
    """Rank the code for a question, a symbol or a piece of text.

    \b
    Example:
      auwai search "how are failed logins counted"
    """
    if read:  # the frontend prints it, before it is credited
        repo().search_and_read(" ".join(query), limit=limit, path=path, tokens=tokens)
        return
    found = repo().search(" ".join(query), limit=limit, path=path)
    show({"results": found}, search_view(found))

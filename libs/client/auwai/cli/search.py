"""`search`."""

import click

from auwai import arguments
from auwai.cli.frontend import repo
from auwai.cli.options import (
    PATH,
    TEXT,
    Command,
    number_option,
)
from auwai.cli.output import show
from auwai.text.search import search_view


@click.command(cls=Command)
@click.argument("query", type=TEXT, nargs=-1, required=True)
@number_option(arguments.SEARCH_LIMIT, "The most results to list.")
@click.option("--path", "within", type=PATH, metavar="PATH", help="Only in this file or folder.")
def search(query: tuple[str, ...], limit: int, within: str | None) -> None:
    """Rank the code for a question, a symbol or a piece of text.

    \b
    Example:
      auwai search "how are failed logins counted"
    """
    found = repo().search(" ".join(query), limit=limit, path=within)
    show({"results": found}, search_view(found))

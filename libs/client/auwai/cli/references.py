"""`refs` and `map`."""

import click

from auwai import arguments
from auwai.checkout.spans import BYTES_PER_TOKEN
from auwai.cli.frontend import repo
from auwai.cli.options import (
    PATH,
    TEXT,
    Command,
    number_option,
    wording,
)
from auwai.cli.output import show
from auwai.text.references import map_view, refs_view


@click.command(cls=Command)
@click.argument("symbol", type=TEXT)
@number_option(arguments.REFS_LIMIT, "The most places to list.")
@click.option("--mentions", is_flag=True, help="Also those in comments and docs.")
def refs(symbol: str, limit: int, mentions: bool) -> None:
    """List the definitions of a name, and its uses.

    \b
    Example:
      auwai refs Throttle.allow
    """
    found = repo().refs(symbol, limit=limit, mentions=mentions)
    show(found, refs_view(found, wording()))


@click.command("map", cls=Command)
@click.argument("path", type=PATH, required=False)
@number_option(arguments.MAP_TOKENS, f"The most to print, at {BYTES_PER_TOKEN} bytes each.")
def map_(path: str | None, tokens: int) -> None:
    """Outline the definitions that the rest of the code uses most.

    \b
    Example:
      auwai map src --tokens 1000
    """
    drawn = repo().map(path, tokens=tokens)
    show(drawn, map_view(drawn))

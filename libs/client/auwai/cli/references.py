"""`refs`, `impact` and `map`."""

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

_MOST_TOKENS = f"The most to print, at {BYTES_PER_TOKEN} bytes each."
_at_option = click.option(
    "--at", type=PATH, metavar="PATH:LINE", help="The definition that is there, or is used there."
)


@click.command(cls=Command)
@click.argument("symbol", type=TEXT)
@_at_option
@number_option(arguments.REFS_LIMIT, "The most places to list.")
@click.option("--mentions", is_flag=True, help="Also those in comments and docs.")
@click.option("--by-name", is_flag=True, help="Every line that has the name, whatever it means.")
def refs(symbol: str, at: str | None, limit: int, mentions: bool, by_name: bool) -> None:
    """List the definitions of a name, and its uses.

    \b
    Example:
      auwai refs Throttle.allow
    """
    found = repo().refs(symbol, at=at, limit=limit, mentions=mentions, by_name=by_name)
    show(found, refs_view(found, wording()))


@click.command(cls=Command)
@click.argument("symbol", type=TEXT, required=False)
@_at_option
@click.option("--diff", type=TEXT, metavar="REF", help="Start from what has changed since REF.")
@number_option(arguments.IMPACT_DEPTH, "How many steps of callers to follow.")
@number_option(arguments.IMPACT_TOKENS, _MOST_TOKENS)
def impact(symbol: str | None, at: str | None, diff: str | None, depth: int, tokens: int) -> None:
    """List the callers, routes and tests that reach a definition.

    \b
    Example:
      auwai impact --diff main
    """
    from auwai.text.impact import impact_view

    found = repo().impact(symbol, at=at, diff=diff, depth=depth, tokens=tokens)
    show(found, impact_view(found))


@click.command("map", cls=Command)
@click.argument("path", type=PATH, required=False)
@number_option(arguments.MAP_TOKENS, _MOST_TOKENS)
def map_(path: str | None, tokens: int) -> None:
    """Outline the definitions that the rest of the code uses most.

    \b
    Example:
      auwai map src --tokens 1000
    """
    drawn = repo().map(path, tokens=tokens)
    show(drawn, map_view(drawn))

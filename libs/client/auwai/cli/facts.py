"""`facts build`, `search` and `add`."""

import click

from auwai import arguments
from auwai.cli.frontend import repo
from auwai.cli.options import (
    PATH,
    TEXT,
    Group,
    number_option,
)
from auwai.cli.output import show
from auwai.text.facts import build_view, fact_view, facts_view


@click.group(cls=Group)
def facts() -> None:
    """Short statements that point at code.

    \b
    Example:
      auwai facts search login
    """


@facts.command()
def build() -> None:
    """Share all extracted facts with the team from now on, not only those of code that was read.

    \b
    Example:
      auwai facts build
    """
    report = repo().facts.build()
    show(report, build_view(report))


@facts.command()
@click.argument("query", type=TEXT, nargs=-1, required=True)
@click.option("--kind", type=TEXT, help="Only facts of this kind, such as function or class.")
@number_option(arguments.FACTS_LIMIT, "The most facts to list.")
@click.option("--include-stale", is_flag=True, help="Also facts about code that is not here.")
def search(query: tuple[str, ...], kind: str | None, limit: int, include_stale: bool) -> None:
    """Search this ledger's facts and those pulled from the team.

    \b
    Example:
      auwai facts search "rate limit" --kind function
    """
    found = repo().facts.search(
        " ".join(query), kind=kind, limit=limit, include_stale=include_stale
    )
    show({"facts": found}, facts_view(found))


@facts.command()
@click.argument("text", type=TEXT)
@click.option(
    "--at",
    "target",
    type=PATH,
    metavar="PATH:A-B",
    required=True,
    help="The lines that it is about.",
)
@click.option("--kind", type=TEXT, default="note", show_default=True, help="A word to search by.")
def add(text: str, target: str, kind: str) -> None:
    """Record a fact of your own about some lines.

    \b
    Example:
      auwai facts add "Retries three times, then raises" --at src/http.py:40-62
    """
    fact = repo().facts.add(text, at=target, kind=kind)
    show({"fact": fact}, fact_view(fact))

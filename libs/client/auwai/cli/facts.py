"""`facts build`, `search` and `add`."""

import click

from auwai.cli.command import PATH, TEXT, Group, workspace
from auwai.cli.output import Table, note, show
from auwai.cli.wording import count, one_line, place, signature
from auwai.facts.building import add_fact, build_and_count, files_without_facts, keep_facts_built
from auwai.facts.search import Fact, search_facts
from auwai.reading.targets import resolve


@click.group(cls=Group)
def facts() -> None:
    """Short statements that point at code.

    \b
    Example:
      auwai facts build && auwai facts search login
    """


@facts.command()
def build() -> None:
    """Extract facts for the chunks that lack them.

    \b
    Example:
      auwai facts build
    """
    with workspace() as work:
        report = build_and_count(work)
    show(report, [f"{count(report.facts, 'fact')}; built {count(report.built_chunks, 'chunk')}."])


@facts.command()
@click.argument("query", type=TEXT, nargs=-1, required=True)
@click.option("--kind", type=TEXT, help="Only facts of this kind, such as function or class.")
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    default=20,
    show_default=True,
    help="The most facts to list.",
)
@click.option("--include-stale", is_flag=True, help="Also facts about code that is not here.")
def search(query: tuple[str, ...], kind: str | None, limit: int, include_stale: bool) -> None:
    """Search this ledger's facts and those pulled from the team.

    \b
    Example:
      auwai facts search "rate limit" --kind function
    """
    with workspace() as work:
        keep_facts_built(work)
        found = search_facts(work.ledger, " ".join(query), kind, limit, include_stale=include_stale)
        unbuilt = files_without_facts(work)
    show({"facts": found}, map(_row, found), Table(("Kind", "Where", "Fact"), map(_cells, found)))
    if unbuilt:
        note(f"Facts are yet to be built here for {count(unbuilt, 'file')}: auwai facts build")
    elif not found:
        note("No fact matches.")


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
    with workspace() as work:
        fact = add_fact(work, text, resolve(work, target, exact=True), kind)
    show({"fact": fact}, [_row(fact)])


def _cells(fact: Fact) -> tuple[str, str, str]:
    text = one_line(fact.text)
    if fact.principal or fact.source == "agent":
        text += f"  [{fact.source}: {signature(fact.author, fact.principal)}]"
    where = place(fact.path, fact.start_line, fact.end_line)
    return one_line(fact.kind) + " (stale)" * fact.stale, where, text


def _row(fact: Fact) -> str:
    kind, where, text = _cells(fact)
    return f"{where}  {kind}  {text}"

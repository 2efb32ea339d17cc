"""`init`, `index`, `chunks` and `gc`."""

from collections import Counter
from collections.abc import Iterable, Iterator

import click

from auwai.checkout import find_root
from auwai.cli.command import PATH, TEXT, Command, repo, workspace
from auwai.cli.output import Table, note, show
from auwai.cli.wording import count, one_line, place
from auwai.indexing import collecting, indexer
from auwai.ledger.chunks import Chunk, under
from auwai.reading.targets import file_or_folder


@click.command(cls=Command)
@click.option("--url", type=TEXT, metavar="URL", help="The team's service. Turns team mode on.")
@click.option(
    "--repo-id",
    type=TEXT,
    metavar="ID",
    help="Its name at the service. [default: from the git remote]",
)
@click.option("--trust", is_flag=True, help="Accept a config that came with the clone.")
@click.option("--adopt", is_flag=True, help="Accept the ledger of a checkout that has moved here.")
def init(url: str | None, repo_id: str | None, trust: bool, adopt: bool) -> None:
    """Write this checkout's config.

    \b
    Example:
      auwai init --url https://auwai.example.com
    """
    from auwai.initialize import initialize

    made = initialize(find_root(repo()), url, repo_id, accept=trust, adopt=adopt)
    lines = [f"{made.repo_id} is in {made.mode} mode ({made.config})."]
    if made.mode == "team":
        lines.append(f"`auwai sync` will send to {made.url}, with the token in ${made.token_env}.")
    show(made, lines)
    if not made.trusted:
        note("This config came with the clone. Nothing is sent until you run: auwai init --trust")


@click.command(cls=Command)
@click.option("--dry-run", is_flag=True, help="Report, and leave the index as it is.")
def index(dry_run: bool) -> None:
    """Index the files that have changed. Every other command does so too.

    \b
    Example:
      auwai index --json
    """
    with workspace(index=False) as work:
        report = indexer.index(work.root, work.ledger, work.progress, dry_run=dry_run)
    lines = [
        f"Snapshot {report.snapshot}: {count(report.files, 'file')}, "
        f"{count(report.chunks, 'chunk')}, {report.changed_files:,} changed."
    ]
    if reasons := Counter(file.reason for file in report.skipped):
        tally = ", ".join(f"{number:,} {reason}" for reason, number in reasons.most_common())
        lines.append(f"Skipped: {tally}. --json lists them.")
    show(report, lines)


@click.command(cls=Command)
@click.argument("path", type=PATH, required=False)
def chunks(path: str | None) -> None:
    """List the chunks of a file, a folder or the whole checkout.

    \b
    Example:
      auwai chunks src/auth.py
    """
    with workspace() as work:
        found = under(work.ledger, file_or_folder(work, path))
    show({"chunks": found}, chunk_rows(found), chunk_table(found))


@click.command(cls=Command)
@click.option(
    "--older-than",
    type=click.IntRange(0, 100_000),
    default=collecting.KEPT_DAYS,
    show_default=True,
    metavar="DAYS",
    help="Keep chunks that left more recently than this.",
)
def gc(older_than: int) -> None:
    """Forget chunks that have left the tree and that nothing needs. Indexing does so daily.

    \b
    Example:
      auwai gc --older-than 0
    """
    with workspace() as work:
        collected = collecting.collect(work.ledger, older_than)
    show({"collected_chunks": collected}, [f"Collected {count(collected, 'chunk')}."])


def chunk_table(found: Iterable[Chunk], *footer: str) -> Table:
    return Table(("ID", "Tokens", "Where", "Symbol"), map(_cells, found), footer)


def chunk_rows(found: Iterable[Chunk]) -> Iterator[str]:
    return ("{}  {:5}  {}  {}".format(*_cells(chunk)).rstrip() for chunk in found)


def _cells(chunk: Chunk) -> tuple[str, int, str, str]:
    where = place(chunk.path, chunk.start_line, chunk.end_line)
    return chunk.chunk_id[:12], chunk.tokens, where, one_line(chunk.symbol or "")

"""`index`, `chunks` and `gc`."""

import click

from auwai import arguments
from auwai.cli.frontend import repo
from auwai.cli.options import (
    PATH,
    Command,
    number_option,
    wording,
)
from auwai.cli.output import show
from auwai.text.index import chunks_view, index_view
from auwai.text.phrases import count


@click.command(cls=Command)
@click.option("--dry-run", is_flag=True, help="Report, and leave the index as it is.")
def index(dry_run: bool) -> None:
    """Index the files that have changed. Every other command does so too.

    \b
    Example:
      auwai index --json
    """
    report = repo().index(dry_run=dry_run)
    show(report, index_view(report, wording()))


@click.command(cls=Command)
@click.argument("path", type=PATH, required=False)
def chunks(path: str | None) -> None:
    """List the chunks of a file, a folder or the whole checkout.

    \b
    Example:
      auwai chunks src/auth.py
    """
    found = repo().chunks(path)
    show({"chunks": found}, chunks_view(found))


@click.command(cls=Command)
@number_option(
    arguments.KEPT_DAYS, "Keep chunks that left more recently than this.", metavar="DAYS"
)
@number_option(
    arguments.SESSION_DAYS,
    "Keep claims and reads that are newer than this. "
    f"[default: as configured, or {arguments.SESSION_DAYS.default}]",
    metavar="DAYS",
    default=None,
)
def gc(older_than: int, sessions_older_than: int | None) -> None:
    """Forget old chunks and sessions, as indexing does daily, and shrink the ledger.

    \b
    Example:
      auwai gc --older-than 0 --sessions-older-than 30
    """
    report = repo().gc(older_than=older_than, sessions_older_than=sessions_older_than)
    chunks, claims, reads = map(count, report[:3], ("chunk", "claim", "read"))
    freed = f"{report.freed_bytes / 1e6:.1f} MB"
    show(report, [f"Collected {chunks}, {claims} and {reads}, and freed {freed}."])

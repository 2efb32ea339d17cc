"""`admin`."""

import json
import os
import secrets
import sys
from pathlib import Path
from typing import IO, Any, get_args

import click

from auwai.arguments import bounded
from auwai.checkout.config import checked_repo_id
from auwai.cli.options import TEXT, Group
from auwai.cli.output import note, show
from auwai.cli.serve import server_from, store_options
from auwai.text.phrases import count, one_line
from auwai_protocol import ids, limits
from auwai_protocol.terms import Scope


@click.group(cls=Group)
def admin() -> None:
    """Look after the service. Run these with its settings, such as AUWAI_DATABASE.

    \b
    Example:
      auwai admin export team.jsonl
    """


@admin.command()
@click.argument("principal", type=TEXT)
@click.option(
    "--repo-id",
    "repos",
    type=TEXT,
    multiple=True,
    required=True,
    metavar="ID",
    help="A repository that it may use, or '*'. Repeatable.",
)
@click.option(
    "--scope",
    "scopes",
    type=click.Choice([*get_args(Scope), "*"], case_sensitive=False),
    multiple=True,
    help="What it may do. Repeatable. [default: all]",
)
def token(principal: str, repos: tuple[str, ...], scopes: tuple[str, ...]) -> None:
    """Make a token, and the entry for the auth file that holds only its hash.

    \b
    Example:
      auwai admin token reviewers --repo-id github.com/acme/telemetry --scope read
    """
    secret = "auwai_" + secrets.token_hex(24)
    grant = {
        "principal": bounded("the principal", principal, limits.ID_CHARS),
        "repos": [bounded("--repo-id", repo, limits.REPO_ID_CHARS) for repo in repos],
        "scopes": list(scopes or get_args(Scope)),
    }
    entry = {ids.token_key(secret.encode()): grant}
    lines = ["The token, which is stored nowhere:", f"  {secret}", "For the auth file:"]
    show({"token": secret, "tokens": entry}, [*lines, "  " + json.dumps({"tokens": entry})])


@admin.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@store_options
def export(file: Path, **options: Any) -> None:
    """Write all that the service holds to a new FILE, or to standard output for -.

    \b
    Example:
      auwai admin export - | gzip > team.jsonl.gz
    """
    server = server_from(options)
    if file == Path("-"):
        rows = server.export(sys.stdout.buffer)
        note(f"Exported {count(rows, 'row')}.")
        return
    with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as output:
        try:
            rows = server.export(output)
        except BaseException:
            file.unlink()
            raise
    show({"rows": rows}, [f"Exported {count(rows, 'row')}."])


@admin.command("import")
@click.argument("file", type=click.File("rb"))
@store_options
def import_(file: IO[bytes], **options: Any) -> None:
    """Load an export, from FILE or - (standard input), into a database with no repository.

    \b
    Example:
      auwai admin import team.jsonl --database postgresql://auwai@db/auwai
    """
    rows = server_from(options).import_(file)
    show({"rows": rows}, [f"Imported {count(rows, 'row')}."])


@admin.command()
@click.option(
    "--older-than",
    type=click.IntRange(0, 36500),
    default=30,
    metavar="DAYS",
    show_default=True,
    help="Keep what is newer than this.",
)
@click.option(
    "--sessions-older-than",
    type=click.IntRange(0, 36500),
    metavar="DAYS",
    help="Also delete older claims, and older reads that add nothing. [default: keep them]",
)
@store_options
def prune(older_than: int, sessions_older_than: int | None, **options: Any) -> None:
    """Delete old snapshots, event ids, unused anchors and jobs that have ended.

    \b
    Example:
      auwai admin prune --older-than 90 --sessions-older-than 365
    """
    deleted = server_from(options).prune(older_than, sessions_older_than)
    counts = (count(n, name.replace("_", " ").removesuffix("s")) for name, n in deleted.items())
    show(deleted, [f"Deleted {', '.join(counts)}."])


@admin.command()
@click.argument("repo_id", type=TEXT)
@click.option(
    "--pin", type=TEXT, metavar="NAME", help="Keep it at this snapshot, commit or branch."
)
@click.option("--reset", is_flag=True, help="Unpin it, and follow the default branch afresh.")
@store_options
def default(repo_id: str, pin: str | None, reset: bool, **options: Any) -> None:
    """Show, pin or reset the snapshot that the team sees by default.

    \b
    Example:
      auwai admin default github.com/acme/telemetry --pin release-2
    """
    if reset and pin is not None:
        raise click.UsageError("--pin and --reset do not go together")
    chosen = server_from(options).set_default(repo_id, pin, reset=reset)
    line = f"The default snapshot is {one_line(chosen['snapshot'] or 'yet to be published')}"
    line += f", of commit {one_line(chosen['commit'])[:12]}" if chosen["commit"] else ""
    show(chosen, [f"{line}.{' It is pinned.' * chosen['pinned']}"])


@admin.command()
@click.argument("source", type=TEXT)
@click.argument("target", type=TEXT)
@click.option("--yes", is_flag=True, help="Do not ask first.")
@store_options
def merge(source: str, target: str, yes: bool, **options: Any) -> None:
    """Move all that is known of one repository id to another.

    \b
    Example:
      auwai admin merge github-work/acme/telemetry github.com/acme/telemetry
    """
    checked_repo_id("TARGET", target)
    _confirm(f"move all that is known of {source} to {target}", yes)
    moved = server_from(options).merge(source, target)
    what = f"{count(moved['rows'], 'row')} and {count(moved['jobs'], 'job')}"
    show(moved, [f"Moved {what} to {target}."])


@admin.command()
@click.argument("repo_id", type=TEXT)
@click.option(
    "--finding", "--note", type=TEXT, metavar="ID", help="Only this note, by its whole id."
)
@click.option("--yes", is_flag=True, help="Do not ask first.")
@store_options
def purge(repo_id: str, finding: str | None, yes: bool, **options: Any) -> None:
    """Delete one note or finding, or everything about a repository, for good.

    \b
    Example:
      auwai admin purge github.com/acme/telemetry --finding 5be1f0c2a9d4e7b3680d1c9f2e47a5b8
    """
    what = f"all that is known of {repo_id}" if finding is None else f"the note {finding}"
    _confirm(f"delete {what}", yes)
    server_from(options).purge(repo_id, finding)
    show({"repo_id": repo_id, "finding_id": finding}, [f"Deleted {what}."])


def _confirm(deed: str, yes: bool) -> None:
    if not yes:
        if not sys.stdin.isatty():
            raise click.UsageError(f"this will {deed} for good; add --yes if that is right")
        click.confirm(f"{deed[0].upper()}{deed[1:]} for good?", abort=True, err=True)

"""`serve`."""

from pathlib import Path
from typing import Any

import click

from auwai.checkout import HOME, find_root
from auwai.cli.command import Command, repo
from auwai.cli.output import fail, show
from auwai.config import FILE_NAME, QUEUE_KEYS, read_config
from auwai_protocol.errors import SetupError


@click.command(cls=Command)
@click.option("--host", help="[default: 127.0.0.1]")
@click.option("--port", type=int, help="[default: 8765]")
@click.option("--database", metavar="URL", help="[default: a SQLite file in your data folder]")
@click.option("--queue", metavar="KIND", help="Where jobs wait. [default: db]")
@click.option("--queue-url", metavar="URL", help="The queue's server.")
@click.option(
    "--queue-name", metavar="NAME", help="Prefixes its streams and topics. [default: auwai]"
)
@click.option("--auth-file", metavar="FILE", help="Tokens, each with its repositories and scopes.")
@click.option("--allow-anonymous", is_flag=True, help="Ask for no token. Loopback only.")
@click.option("--allow-anonymous-remote", is_flag=True, help="Allow that on any address.")
@click.option("--max-body-bytes", type=int, help="After decompression. [default: 10 MiB]")
@click.option(
    "--role", type=click.Choice(["all", "gateway", "ingest", "jobs"]), help="Run one part."
)
@click.option("--ingest-url", metavar="URL", help="For --role gateway.")
@click.option("--jobs-url", metavar="URL", help="For --role gateway.")
@click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help=f"Queue settings. [default: {HOME}/{FILE_NAME}]",
)
@click.option("--check", is_flag=True, help="Print the schema's state and exit. Writes nothing.")
@click.option("--migrate", is_flag=True, help="Apply pending migrations and exit.")
def serve(config: Path | None, check: bool, migrate: bool, **options: Any) -> None:
    """Run the team's knowledge service.

    Each option can also be set as an environment variable, such as AUWAI_DATABASE.

    \b
    Example:
      AUWAI_KNOWLEDGE_TOKEN=$(openssl rand -hex 32) auwai serve
    """
    from auwai import serve as service

    if check and migrate:
        raise click.UsageError("give --check or --migrate, not both")
    flags = {name: v for name, v in options.items() if v is not None and v is not False}
    knowledge = read_config(config or find_root(repo()) / HOME / FILE_NAME).knowledge
    from_file = {key: knowledge[key] for key in QUEUE_KEYS if key in knowledge}
    try:
        if not (check or migrate):
            service.serve(flags, from_file)
            return
        state = service.schema(flags, from_file, apply=migrate)
    except SetupError as error:
        fail("setup", str(error))
    title, versions = ("Applied", state.applied) if migrate else ("Pending", state.pending)
    listed = ", ".join(map(str, versions)) or "none"
    show(state, [f"Current schema version: {state.current}", f"{title} migrations: {listed}"])

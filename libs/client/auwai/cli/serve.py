"""`serve`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auwai.checkout.config import FILE_NAME, QUEUE_KEYS, read_config
from auwai.checkout.root import HOME, find_root
from auwai.cli.options import Command, repo_option
from auwai.cli.output import show

if TYPE_CHECKING:
    from auwai_server import Server

_STORE_OPTIONS = (
    click.option(
        "--database",
        metavar="URL",
        help="Where all is kept. [default: a SQLite file in your data folder]",
    ),
    click.option("--queue", metavar="KIND", help="Where jobs wait. [default: db]"),
    click.option("--queue-url", metavar="URL", help="The queue's server."),
    click.option(
        "--queue-name", metavar="NAME", help="Prefixes its streams and topics. [default: auwai]"
    ),
    click.option(
        "--config",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help=f"Queue settings. [default: {HOME}/{FILE_NAME}]",
    ),
)


def store_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_STORE_OPTIONS):
        command = option(command)
    return command


def server_from(options: dict[str, Any]) -> "Server":
    """The client's only way into the service's code, which is too slow to load for `--help`."""
    from auwai_server import Server

    config = options.pop("config") or find_root(repo_option()) / HOME / FILE_NAME
    knowledge = read_config(config).knowledge
    flags = {name: v for name, v in options.items() if v is not None and v is not False}
    return Server(flags, {k: knowledge[k] for k in QUEUE_KEYS if k in knowledge})


@click.command(cls=Command)
@click.option("--host", help="The address to listen on. [default: 127.0.0.1]")
@click.option("--port", type=int, help="The port to listen on. [default: 8765]")
@store_options
@click.option(
    "--auth-file",
    type=click.Path(readable=False),
    metavar="FILE",
    help="Tokens, each with its repositories and scopes.",
)
@click.option("--allow-anonymous", is_flag=True, help="Ask for no token. Loopback only.")
@click.option("--allow-anonymous-remote", is_flag=True, help="Allow that on any address.")
@click.option(
    "--code-urls", metavar="'PREFIX=URL …'", help="Where the dashboard's links to code lead."
)
@click.option("--max-body-bytes", type=int, help="After decompression. [default: 10 MiB]")
@click.option("--rate-limit", type=int, help="Requests a second for a principal. [default: 10000]")
@click.option("--idle-seconds", type=float, help="For a request to arrive. [default: 75]")
@click.option("--startup-seconds", type=float, help="To wait for its stores. [default: 0]")
@click.option("--drain-seconds", type=float, help="To go on serving after SIGTERM. [default: 0]")
@click.option(
    "--tls-cert",
    type=click.Path(readable=False),
    metavar="FILE",
    help="Serve HTTPS with this PEM certificate chain.",
)
@click.option(
    "--tls-key",
    type=click.Path(readable=False),
    metavar="FILE",
    help="Its key, if that is in another file.",
)
@click.option("--metrics-port", type=int, help="Serve this process's metrics here, with no token.")
@click.option(
    "--log-format", metavar="json|text", help="How to log. [default: text on a terminal, else json]"
)
@click.option("--log-level", metavar="LEVEL", help="info, warning or error. [default: info]")
@click.option(
    "--role",
    type=click.Choice(["all", "gateway", "ingest", "jobs"], case_sensitive=False),
    help="Run one part.",
)
@click.option("--ingest-url", metavar="URL", help="For --role gateway.")
@click.option("--jobs-url", metavar="URL", help="For --role gateway.")
@click.option("--check", is_flag=True, help="Print the schema's state and exit. Writes nothing.")
@click.option("--migrate", is_flag=True, help="Apply pending migrations and exit.")
def serve(check: bool, migrate: bool, **options: Any) -> None:
    """Run the team's knowledge service.

    Each setting can also be given as an environment variable, such as AUWAI_DATABASE.

    \b
    Example:
      AUWAI_KNOWLEDGE_TOKEN=$(openssl rand -hex 32) auwai serve
    """
    if check and migrate:
        raise click.UsageError("give --check or --migrate, not both")
    server = server_from(options)
    if not (check or migrate):
        server.serve()
        return
    state = server.migrate() if migrate else server.check_schema()
    title, versions = ("Applied", state.applied) if migrate else ("Pending", state.pending)
    listed = ", ".join(map(str, versions)) or "none"
    show(state, [f"Current schema version: {state.current}", f"{title} migrations: {listed}"])

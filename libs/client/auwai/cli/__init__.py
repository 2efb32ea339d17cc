"""The `auwai` command. It parses, calls the library, and prints; the library does the rest."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from auwai.cli.command import shared_options
from auwai.cli.output import fail
from auwai.errors import AuwaiError, BadInput
from auwai_protocol import VERSION
from auwai_protocol.errors import SetupError

# Each command's module. Agents run hundreds of commands, so only the one asked for is imported.
_MODULES = {
    **dict.fromkeys(["init", "index", "chunks", "gc"], "checkout"),
    **dict.fromkeys(["search", "refs", "map"], "searching"),
    **dict.fromkeys(["begin", "read"], "reading"),
    "facts": "facts",
    "findings": "findings",
    **dict.fromkeys(["verify", "claims", "recap"], "claims"),
    "coverage": "coverage",
    "report": "report",
    "fullread": "fullread",
    **dict.fromkeys(["sync", "jobs"], "team"),
    **dict.fromkeys(["install", "mcp", "hook"], "agents"),
    **dict.fromkeys(["doctor", "healthcheck"], "health"),
    "serve": "serve",
    "admin": "admin",
}


class _Auwai(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _MODULES:
            return None
        members = vars(import_module(f"auwai.cli.{_MODULES[name]}")).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if "--json" not in sys.argv:  # the parser may have stopped short of it
                raise
            ctx.meta["auwai.json"] = True
            fail(BadInput.code, error.format_message(), status=2)
        except AuwaiError as error:
            fail(error.code, str(error), status=2 if isinstance(error, BadInput) else 1)
        except SetupError as error:
            fail("setup", str(error))
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the last flush
            ctx.exit(1)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            fail("system", f"{place}{error.strerror or error}")


@click.group(
    "auwai",
    cls=_Auwai,
    params=shared_options(),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, message="auwai %(version)s")
def main() -> None:
    """A ledger of what coding agents have read, found and claimed in a repository.

    \b
    Example:
      auwai read src/auth.py:10-40
    """

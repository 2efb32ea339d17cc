"""The `auwai` command. Each subcommand parses its words, calls the API, and prints a view."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from auwai.cli.options import shared_options, wording
from auwai.cli.output import fail, leave_closed_pipe
from auwai.errors import AuwaiError, BadInput, SystemFailure
from auwai_protocol import VERSION
from auwai_protocol.errors import SetupError

# Each command's module. Agents run hundreds of commands, so only the one asked for is imported.
_SECTIONS = {
    "Find and read code": {
        "recall": "notes",
        "search": "search",
        **dict.fromkeys(["refs", "impact", "map"], "references"),
        **dict.fromkeys(["begin", "read"], "read"),
        "fullread": "fullread",
    },
    "Record and check what was learnt": {
        "notes": "notes",
        "facts": "facts",
        "findings": "findings",
        **dict.fromkeys(["verify", "claims"], "claims"),
        "recap": "read",
        "coverage": "coverage",
        "review": "review",
        "report": "report",
    },
    "Set up a checkout and its agents": {
        "init": "setup",
        **dict.fromkeys(["index", "chunks", "gc"], "index"),
        **dict.fromkeys(["install", "mcp", "hook"], "agents"),
        "doctor": "setup",
        "completion": "completion",
    },
    "Work as a team": {
        "sync": "sync",
        "jobs": "jobs",
        "serve": "serve",
        "healthcheck": "healthcheck",
        "admin": "admin",
    },
}
_MODULES = {name: module for section in _SECTIONS.values() for name, module in section.items()}


def _load(name: str) -> click.Command:
    members = vars(import_module(f"auwai.cli.{_MODULES[name]}")).values()
    return next(m for m in members if isinstance(m, click.Command) and m.name == name)


@contextmanager
def _errors_reported(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except click.UsageError as error:
        if "--json" not in sys.argv:  # the parser may have stopped short of it
            raise
        ctx.meta["auwai.json"] = True
        fail(BadInput.code, error.format_message(), status=2)
    except AuwaiError as error:
        fail(error.code, error.worded(wording()), status=2 if isinstance(error, BadInput) else 1)
    except SetupError as error:
        fail(error.code, str(error), status=2 if error.code == BadInput.code else 1)
    except BrokenPipeError:
        leave_closed_pipe()
    except OSError as error:
        fail(SystemFailure.code, str(SystemFailure.of(error)))


class _Auwai(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name in _MODULES:
            return _load(name)
        if not ctx.resilient_parsing:  # click would suggest only commands that it has loaded
            from difflib import get_close_matches

            for close in get_close_matches(name, _MODULES, n=1):
                ctx.fail(f"No such command {name!r}. Did you mean {close!r}?")
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULES))
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(n.ljust(width), _load(n).get_short_help_str()) for n in names])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _errors_reported(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _errors_reported(ctx):
            return super().invoke(ctx)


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

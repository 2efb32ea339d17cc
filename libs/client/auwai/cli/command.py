"""What all commands share: `--repo`, `--json` and `--session`, before or after their names."""

import math
import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from auwai.cli.progress import indexing_progress
from auwai.workspace import Workspace, open_workspace

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


class _Text(click.ParamType[str]):
    """An argument with any bytes that are not UTF-8 replaced, so that it can be stored."""

    name = "text"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return os.fsencode(value).decode(errors="replace")


class _Path(_Text):
    """Text that a shell completes as the name of a file."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if not value:
            self.fail("the path is empty", param, ctx)
        return super().convert(value, param, ctx)

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> "list[CompletionItem]":
        return click.Path().shell_complete(ctx, param, incomplete)


class FiniteRange(click.FloatRange):
    """No comparison with NaN holds, so a plain range would take it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a finite number", param, ctx)
        return number


TEXT, PATH = _Text(), _Path()


def _remember(ctx: click.Context, option: click.Parameter, value: object) -> None:
    if value not in (None, False):
        ctx.meta[f"auwai.{option.name}"] = value


def shared_options() -> list[click.Parameter]:
    options: dict[str, dict[str, Any]] = {
        "--repo": {
            "shell_complete": click.Path(file_okay=False).shell_complete,
            "metavar": "PATH",
            "help": "The checkout. [default: the nearest one above]",
        },
        "--session": {
            "type": TEXT,
            "metavar": "NAME",
            "help": "The session. [default: $AUWAI_SESSION_ID, else default]",
        },
        "--json": {"is_flag": True, "help": "Print one JSON object."},
    }
    return [
        click.Option([name], expose_value=False, callback=_remember, **settings)
        for name, settings in options.items()
    ]


class Command(click.Command):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.params += shared_options()

    def get_short_help_str(self, limit: int = 0) -> str:
        """The whole first sentence, to be wrapped and not cut."""
        return super().get_short_help_str(len(self.help or ""))


class Group(Command, click.Group):
    command_class = Command


def given(option: str) -> Any:
    return click.get_current_context().meta.get(f"auwai.{option}")


def repo() -> Path | None:
    return Path(given("repo")) if given("repo") else None


@contextmanager
def workspace(*, index: bool = True) -> Iterator[Workspace]:
    with open_workspace(repo(), given("session"), indexing_progress()) as work:
        if index:
            work.refresh()
        yield work


def command_line(*words: str) -> str:
    """A command for the user to run next, with the shared options of this one."""
    options = [w for name in ("repo", "session") if given(name) for w in (f"--{name}", given(name))]
    return shlex.join(["auwai", *words, *options, *(["--json"] if given("json") else [])])

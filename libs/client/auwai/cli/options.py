"""Types of option, and those that any command takes: `--repo`, `--json` and `--session`."""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

import click

from auwai.arguments import LIST_LIMIT, Number
from auwai.text.shell import ShellWording

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

F = TypeVar("F", bound=Callable[..., Any])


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
    """A range of numbers without NaN, which passes a plain range as no comparison holds."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a finite number", param, ctx)
        return number


TEXT, PATH = _Text(), _Path()

path_option = click.option("--path", type=PATH, metavar="PATH", help="Only in this file or folder.")
author_option = click.option("--author", type=TEXT, metavar="NAME", help="Only by this author.")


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
    """A command that also takes the shared options."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.params += shared_options()

    def get_short_help_str(self, limit: int = 0) -> str:
        """The whole first sentence, to be wrapped and not cut."""
        return super().get_short_help_str(len(self.help or ""))


class Group(Command, click.Group):
    """A command with subcommands."""

    command_class = Command


def given(option: str) -> Any:
    return click.get_current_context().meta.get(f"auwai.{option}")


def repo_option() -> Path | None:
    return Path(given("repo")) if given("repo") else None


def wording() -> ShellWording:
    """A command that is suggested carries the shared options of this one."""
    options = [w for name in ("repo", "session") if given(name) for w in (f"--{name}", given(name))]
    return ShellWording([*options, *(["--json"] if given("json") else [])])


def number_option(number: Number[Any], meaning: str, **settings: Any) -> Callable[[F], F]:
    """The option for a numeric argument of the API, with its default and its range."""
    kind = click.IntRange if isinstance(number.default, int) else FiniteRange
    return click.option(
        ShellWording().argument(number.name),
        type=kind(number.least, number.most if number.is_capped else None),
        help=meaning,
        **{"default": number.default, "show_default": True} | settings,
    )


def limit_option(meaning: str) -> Callable[[F], F]:
    """For a list that is whole unless it is limited."""
    return number_option(LIST_LIMIT, meaning, default=None)


def choice_option(name: str, words: object, meaning: str, **settings: Any) -> Callable[[F], F]:
    """An option that takes one of a `Literal`'s words, in any letter case."""
    choices = click.Choice(get_args(words), case_sensitive=False)
    return click.option(name, type=choices, help=meaning, show_default=True, **settings)

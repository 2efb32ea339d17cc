"""Results go to standard output, as text or as one JSON object. All else goes to standard error."""

import json
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, NoReturn

import click

from auwai.advice import Step
from auwai.cli.options import given, wording
from auwai.printable import escaped
from auwai.text.view import View, plain


def _as_json(value: Any) -> Any:
    if isinstance(value, Step):
        return wording().step(value)
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: _as_json(item) for key, item in value.items()}
    return list(map(_as_json, value)) if isinstance(value, list | tuple) else value


def without_unset(record: NamedTuple, *optional: str) -> dict[str, Any]:
    """The record's fields, less those of the `optional` ones that are None."""
    return {k: v for k, v in record._asdict().items() if v is not None or k not in optional}


def rendered(data: object, lines: Iterable[str]) -> bytes:
    if given("json"):
        lines = [json.dumps(_as_json(data), ensure_ascii=False)]
    return plain(lines).encode()


def write(output: bytes) -> None:
    try:
        sys.stdout.buffer.write(output)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        leave_closed_pipe()


def leave_closed_pipe() -> NoReturn:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the last flush
    raise click.exceptions.Exit(1)


def show(data: object, view: View | list[str]) -> None:
    lines, remarks, table = view if isinstance(view, View) else View(view)
    if table and sys.stdout.isatty() and not given("json"):
        from auwai.cli.tables import draw

        if rows := list(table.rows):
            write(draw(table.headings, rows).encode())
        lines = table.footer
    write(rendered(data, lines))
    note(*remarks)


def note(*messages: str) -> None:
    for message in messages:
        click.echo(escaped(message), err=True)


def fail(code: str, message: str, status: int = 1) -> NoReturn:
    note(f"auwai: {message}")
    if given("json"):
        show({"error": {"code": code, "message": message}}, [])
    raise click.exceptions.Exit(status)

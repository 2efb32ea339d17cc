"""Results go to standard output, as text or as one JSON object. All else goes to standard error."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

import click

from auwai.cli.command import given
from auwai.printable import escaped


class Table(NamedTuple):
    """What a terminal is shown in place of plain lines."""

    headings: Sequence[str]
    rows: Iterable[Sequence[str | int]]
    footer: Sequence[str] = ()
    if_empty: str = ""


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def plain(lines: Iterable[str]) -> bytes:
    return escaped("".join(f"{line}\n" for line in lines)).encode()


def rendered(data: object, lines: Iterable[str]) -> bytes:
    """`lines` is not looked at with `--json`, so a generator costs nothing."""
    if given("json"):
        lines = [json.dumps(_plain(data), ensure_ascii=False)]
    return plain(lines)


class Capture:
    """Takes the place of both streams while a command runs for a tool call or a hook."""

    def __init__(self) -> None:
        self.output = bytearray()
        self.failed = False


def capture() -> Capture | None:
    context = click.get_current_context(silent=True)
    return context.find_object(Capture) if context else None


def write(output: bytes) -> None:
    if captured := capture():
        captured.output += output
        return
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()


def show(data: object, lines: Iterable[str], table: Table | None = None) -> None:
    if table and sys.stdout.isatty() and not (given("json") or capture()):
        from auwai.cli.drawing import draw

        if rows := list(table.rows):
            write(draw(table.headings, rows).encode())
        elif table.if_empty:
            note(table.if_empty)
        lines = table.footer
    write(rendered(data, lines))


def note(message: str) -> None:
    if capture():
        write(f"{escaped(message)}\n".encode())
    else:
        click.echo(escaped(message), err=True)


def fail(code: str, message: str, status: int = 1) -> NoReturn:
    note(f"auwai: {message}")
    if captured := capture():
        captured.failed = True
    if given("json"):
        show({"error": {"code": code, "message": message}}, [])
    raise click.exceptions.Exit(status)

"""`recall`, and `notes list`, `show`, `retract` and `dispute`."""

from typing import Any

import click

from auwai import arguments
from auwai.cli.frontend import repo
from auwai.cli.options import (
    TEXT,
    Command,
    Group,
    author_option,
    choice_option,
    limit_option,
    number_option,
    path_option,
)
from auwai.cli.output import show
from auwai.text.notes import note_view, notes_view, recalled_view, settled_view
from auwai.text.phrases import one_over
from auwai_protocol.terms import Freshness, NoteKind

_id_argument = click.argument("note_id", metavar="ID", type=TEXT)


@click.command(cls=Command)
@click.argument("query", type=TEXT, nargs=-1, required=True)
@path_option
@number_option(arguments.RECALL_LIMIT, "The most notes to give.")
@number_option(arguments.RECALL_TOKENS, "The most to print.")
def recall(query: tuple[str, ...], path: str | None, limit: int, tokens: int) -> None:
    """Give what other agents have found out about a question.

    \b
    Example:
      auwai recall "why is my other browser logged out"
    """
    found = repo().recall(" ".join(query), path=path, limit=limit, tokens=tokens)
    show(found, recalled_view(found))


@click.group(cls=Group)
def notes() -> None:
    """The answers, facts, summaries and findings that agents have written.

    \b
    Example:
      auwai notes list --kind answer
    """


@notes.command("list")
@choice_option("--kind", NoteKind, "Only notes of this kind.")
@path_option
@choice_option("--freshness", Freshness, "Only notes whose code is in this state.")
@author_option
@limit_option("The most notes to list.")
def list_all(limit: int | None, **wanted: Any) -> None:
    """List notes, the newest first, each judged against the code as it is now.

    \b
    Example:
      auwai notes list --path src/auth.py --freshness changed
    """
    found = repo().notes.list(**wanted, limit=one_over(limit))
    show({"notes": found[:limit]}, notes_view(found, limit))


@notes.command("show")
@_id_argument
def show_one(note_id: str) -> None:
    """Show a whole note, and what has become of the lines that it cites.

    \b
    Example:
      auwai notes show 3f2a9c41
    """
    note = repo().notes.show(note_id)
    show({"note": note}, note_view(note))


@notes.command()
@_id_argument
def retract(note_id: str) -> None:
    """Take back a note that was written in this checkout.

    \b
    Example:
      auwai notes retract 3f2a9c41
    """
    note = repo().notes.retract(note_id)
    show({"note": note}, settled_view("Retracted", note))


@notes.command()
@_id_argument
@click.argument("reason", type=TEXT)
def dispute(note_id: str, reason: str) -> None:
    """Object to a note, so that it is no longer offered unasked.

    \b
    Example:
      auwai notes dispute 3f2a9c41 "The salt is added in src/hashing.py:12"
    """
    note = repo().notes.dispute(note_id, reason)
    show({"note": note}, settled_view("Disputed", note))

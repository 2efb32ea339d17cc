"""`verify` and `claims list`."""

from typing import BinaryIO

import click

from auwai import arguments
from auwai.cli.files import text_of
from auwai.cli.frontend import repo
from auwai.cli.options import (
    TEXT,
    Command,
    Group,
    choice_option,
    wording,
)
from auwai.cli.output import show
from auwai.text.claims import claims_view, verdict_view
from auwai_protocol.terms import ClaimStatus


@click.command(cls=Command)
@click.argument("file", type=click.File("rb"))
@click.option("--question", type=TEXT, help="What it answers, by which others will find it.")
@click.option("--first-hand", is_flag=True, help="Also fail a claim that rests on a note.")
@click.option("--strict", is_flag=True, help="Also fail a statement that cites nothing.")
def verify(file: BinaryIO, question: str | None, first_hand: bool, strict: bool) -> None:
    """Check that a Markdown answer cites lines that this session has read, and keep it as a note.

    FILE may be - for standard input. Exits 1 if a cited claim fails, or none is cited.

    \b
    Example:
      echo 'Login has no rate limit (src/auth.py:12-30).' | auwai verify -
    """
    data = file.read(arguments.ANSWER_BYTES + 1)
    arguments.require_answer_size(len(data))
    rules = {"strict": strict, "first_hand": first_hand}
    verdict = repo().verify(text_of("the answer", data), question=question, **rules)
    show(verdict, verdict_view(verdict, wording(), **rules))
    raise click.exceptions.Exit(not verdict.ok)


@click.group(cls=Group)
def claims() -> None:
    """The statements of verified answers.

    \b
    Example:
      auwai claims list
    """


@claims.command("list")
@choice_option("--status", ClaimStatus, "Only claims that now have this status.")
def list_all(status: ClaimStatus | None) -> None:
    """List claims, each judged against the code as it is now.

    \b
    Example:
      auwai claims list --status stale
    """
    found = repo().claims.list(status=status)
    show({"claims": found}, claims_view(found))

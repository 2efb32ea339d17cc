"""`verify` and `claims list`."""

from collections.abc import Iterator
from typing import BinaryIO, NamedTuple, get_args

import click

from auwai.cli.command import Command, Group, command_line, workspace
from auwai.cli.output import Table, note, show
from auwai.cli.wording import count, one_line
from auwai.errors import BadInput
from auwai.indexing.source import decode
from auwai.verify.claims import Claim, list_claims
from auwai.workspace import Workspace
from auwai_protocol import limits
from auwai_protocol.terms import ClaimStatus


class _Remedy(NamedTuple):
    advice: str
    command: str


@click.command(cls=Command)
@click.argument("file", type=click.File("rb"))
@click.option("--strict", is_flag=True, help="Also fail a statement that cites nothing.")
def verify(file: BinaryIO, strict: bool) -> None:
    """Check that a Markdown answer cites lines that this session has read.

    FILE may be - for standard input. Exits 1 if a cited claim fails, or none is cited.

    \b
    Example:
      echo 'Login has no rate limit (src/auth.py:12-30).' | auwai verify -
    """
    from auwai.verify import checking

    data = file.read(checking.LARGEST_ANSWER + 1)
    if len(data) > checking.LARGEST_ANSWER:
        raise BadInput(f"the answer is over {checking.LARGEST_ANSWER:,} bytes")
    with workspace() as work:
        verdict = checking.verify(work, decode(data), strict=strict)
        judged = list(zip(verdict.claims, _remedies(work, verdict.claims), strict=True))
        show(
            verdict._asdict() | {"claims": [c._asdict() | {"remedies": r} for c, r in judged]},
            (line for claim, mends in judged for line in _explained(claim, mends)),
        )
    verified = sum(claim.status == "verified" for claim in verdict.claims)
    if all(claim.status == "uncited" for claim in verdict.claims):
        note("The answer cites nothing. Cite lines as PATH:LINE or PATH:A-B.")
    else:
        note(f"{verified:,} of {count(len(verdict.claims), 'claim')} verified.")
        if strict and any(claim.status == "uncited" for claim in verdict.claims):
            note("Give each uncited statement a citation, as PATH:LINE or PATH:A-B, or drop it.")
    raise click.exceptions.Exit(not verdict.ok)


@click.group(cls=Group)
def claims() -> None:
    """The statements of verified answers.

    \b
    Example:
      auwai claims list
    """


@claims.command("list")
@click.option(
    "--status",
    type=click.Choice(get_args(ClaimStatus), case_sensitive=False),
    help="Only claims that now have this status.",
)
def list_all(status: ClaimStatus | None) -> None:
    """List claims, each judged against the code as it is now.

    \b
    Example:
      auwai claims list --status stale
    """
    with workspace() as work:
        found = list_claims(work.ledger, status)
    rows = ((c.status, one_line(c.session), one_line(c.text, limits.NOTE_CHARS)) for c in found)
    table = Table(("Status", "Session", "Claim"), rows, if_empty="No claims.")
    show({"claims": found}, map(claim_row, found), table)


def claim_row(claim: Claim, width: int = limits.NOTE_CHARS) -> str:
    return f"{claim.status:9}  {one_line(claim.text, width)}"


def _remedies(work: Workspace, claims: list[Claim]) -> list[list[_Remedy]]:
    from auwai.verify.names import Names
    from auwai.verify.remedies import remedies

    names = Names(work)
    return [
        [_Remedy(advice, command_line(*words)) for advice, words in remedies(work, claim, names)]
        for claim in claims
    ]


def _explained(claim: Claim, mends: list[_Remedy]) -> Iterator[str]:
    yield claim_row(claim)
    for advice, command in mends:
        yield f"           {one_line(advice)}: {command}"

"""`findings add`, `list`, `resolve` and `dismiss`."""

from typing import get_args

import click

from auwai.cli.command import PATH, TEXT, Group, workspace
from auwai.cli.output import Table, show
from auwai.cli.wording import one_line, place, signature
from auwai.findings import Finding, add_finding, list_findings, set_status
from auwai.reading import targets
from auwai_protocol import limits
from auwai_protocol.terms import FindingStatus, Severity


@click.group(cls=Group)
def findings() -> None:
    """Notes that follow the code they are about.

    \b
    Example:
      auwai findings list --status open
    """


@findings.command()
@click.argument("text", type=TEXT)
@click.option("--at", "target", type=PATH, metavar="PATH:A-B", help="The lines that it is about.")
@click.option(
    "--severity",
    type=click.Choice(get_args(Severity), case_sensitive=False),
    default="info",
    show_default=True,
    help="How grave it is.",
)
def add(text: str, target: str | None, severity: Severity) -> None:
    """Record a finding.

    \b
    Example:
      auwai findings add "No rate limit" --at src/auth.py:12-30 --severity high
    """
    with workspace() as work:
        span = targets.resolve(work, target, exact=True) if target else None
        _show(add_finding(work, text, span, severity))


@findings.command("list")
@click.option(
    "--status",
    type=click.Choice(get_args(FindingStatus), case_sensitive=False),
    help="Only findings with this status.",
)
def list_all(status: FindingStatus | None) -> None:
    """List findings, each judged against the code as it is now.

    \b
    Example:
      auwai findings list --json
    """
    with workspace() as work:
        found = list_findings(work.ledger, status)
    headings = "ID", "Severity", "Status", "Code", "Where", "Finding"
    table = Table(headings, map(_cells, found), if_empty="No findings.")
    show({"findings": found}, map(finding_row, found), table)


@findings.command()
@click.argument("finding_id", metavar="ID", type=TEXT)
def resolve(finding_id: str) -> None:
    """Mark a finding as dealt with.

    \b
    Example:
      auwai findings resolve 3f2a9c
    """
    _change(finding_id, "resolved")


@findings.command()
@click.argument("finding_id", metavar="ID", type=TEXT)
def dismiss(finding_id: str) -> None:
    """Mark a finding as needing nothing.

    \b
    Example:
      auwai findings dismiss 3f2a9c
    """
    _change(finding_id, "dismissed")


def _change(finding_id: str, status: FindingStatus) -> None:
    with workspace() as work:
        _show(set_status(work.ledger, finding_id, status))


def _show(finding: Finding) -> None:
    show({"finding": finding}, [finding_row(finding)])


def _cells(finding: Finding, width: int = limits.NOTE_CHARS) -> tuple[str, ...]:
    where = place(finding.path, finding.start_line, finding.end_line)
    text = f"{one_line(finding.text, width)}  [{signature(finding.author, finding.principal)}]"
    state = finding.severity, finding.status, finding.freshness
    return one_line(finding.finding_id)[:12], *state, where, text


def finding_row(finding: Finding, width: int = limits.NOTE_CHARS) -> str:
    return "{}  {:8}  {:9}  {:7}  {}  {}".format(*_cells(finding, width))

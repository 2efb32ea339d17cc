"""`findings`."""

from typing import Any

import click

from auwai.cli.frontend import repo
from auwai.cli.options import (
    PATH,
    TEXT,
    Group,
    author_option,
    choice_option,
    given,
    limit_option,
    path_option,
)
from auwai.cli.output import show
from auwai.findings.finding import Finding
from auwai.text.findings import detail_view, finding_view, findings_view
from auwai.text.phrases import one_over
from auwai_protocol.terms import FindingKind, FindingStatus, Freshness, Severity

_id_argument = click.argument("finding_id", metavar="ID", type=TEXT)
_note_option = click.option("--note", type=TEXT, help="Why, for the finding's history.")
_at_option = click.option(
    "--at", "target", type=PATH, metavar="PATH:A-B", help="The lines that it is about."
)


@click.group(cls=Group)
def findings() -> None:
    """Notes that follow the code they are about.

    \b
    Example:
      auwai findings list --status open
    """


@findings.command()
@click.argument("text", type=TEXT)
@_at_option
@choice_option("--severity", Severity, "How grave it is.", default="info")
def add(text: str, target: str | None, severity: Severity) -> None:
    """Record a finding.

    \b
    Example:
      auwai findings add "No rate limit" --at src/auth.py:12-30 --severity high
    """
    _show(repo().findings.add(text, at=target, severity=severity))


@findings.command("list")
@choice_option("--status", FindingStatus, "Only findings with this status.")
@path_option
@choice_option("--severity", Severity, "Only findings of this severity.")
@choice_option("--freshness", Freshness, "Only findings whose code is in this state.")
@author_option
@limit_option("The most findings to list.")
def list_all(limit: int | None, **wanted: Any) -> None:
    """List findings, each judged against the code as it is now.

    \b
    Example:
      auwai findings list --path src --severity high
    """
    kind: FindingKind | None = None if given("json") else "finding"
    found = repo().findings.list(**wanted, kind=kind, limit=one_over(limit))
    show({"findings": found[:limit]}, findings_view(found, limit))


@findings.command("show")
@_id_argument
def show_one(finding_id: str) -> None:
    """Show a finding with its lines then and now, and its history.

    \b
    Example:
      auwai findings show 3f2a9c
    """
    detail = repo().findings.show(finding_id)
    show(detail, detail_view(detail))


@findings.command()
@_id_argument
@_note_option
def resolve(finding_id: str, note: str | None) -> None:
    """Mark a finding as dealt with.

    \b
    Example:
      auwai findings resolve 3f2a9c --note "Throttled in login"
    """
    _show(repo().findings.resolve(finding_id, note=note))


@findings.command()
@_id_argument
@_note_option
def dismiss(finding_id: str, note: str | None) -> None:
    """Mark a finding as needing nothing.

    \b
    Example:
      auwai findings dismiss 3f2a9c
    """
    _show(repo().findings.dismiss(finding_id, note=note))


@findings.command()
@_id_argument
@_note_option
def reopen(finding_id: str, note: str | None) -> None:
    """Open a finding again.

    \b
    Example:
      auwai findings reopen 3f2a9c --note "The API has no limit either"
    """
    _show(repo().findings.reopen(finding_id, note=note))


@findings.command()
@_id_argument
@click.option("--text", type=TEXT, help="What it is to say.")
@choice_option("--severity", Severity, "How grave it is.")
@_at_option
def edit(finding_id: str, text: str | None, severity: Severity | None, target: str | None) -> None:
    """Give a finding another text, severity or lines.

    \b
    Example:
      auwai findings edit 3f2a9c --severity critical
    """
    _show(repo().findings.edit(finding_id, text=text, severity=severity, at=target))


@findings.command()
@_id_argument
@click.argument("text", type=TEXT)
def comment(finding_id: str, text: str) -> None:
    """Add a comment to a finding's history.

    \b
    Example:
      auwai findings comment 3f2a9c "The proxy limits this already"
    """
    _show(repo().findings.comment(finding_id, text))


def _show(finding: Finding) -> None:
    show({"finding": finding}, finding_view(finding))

"""`findings add`, `list`, `resolve` and `dismiss`."""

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
from auwai.text.findings import finding_view, findings_view
from auwai.text.phrases import one_over
from auwai_protocol.terms import FindingKind, FindingStatus, Freshness, Severity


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


@findings.command()
@click.argument("finding_id", metavar="ID", type=TEXT)
def resolve(finding_id: str) -> None:
    """Mark a finding as dealt with.

    \b
    Example:
      auwai findings resolve 3f2a9c
    """
    _show(repo().findings.resolve(finding_id))


@findings.command()
@click.argument("finding_id", metavar="ID", type=TEXT)
def dismiss(finding_id: str) -> None:
    """Mark a finding as needing nothing.

    \b
    Example:
      auwai findings dismiss 3f2a9c
    """
    _show(repo().findings.dismiss(finding_id))


def _show(finding: Finding) -> None:
    show({"finding": finding}, finding_view(finding))

"""`doctor`."""

import click

from auwai.cli.command import Command, repo
from auwai.cli.output import Table, show
from auwai.cli.wording import one_line


@click.command(cls=Command)
def doctor() -> None:
    """Check the config, the ledger, the token and the service, and say what to fix.

    \b
    Example:
      auwai doctor
    """
    from auwai.doctor import examine

    checks = list(examine(repo()))
    ok = all(check.status != "failed" for check in checks)
    rows = [(check.status, check.name, one_line(check.detail)) for check in checks]
    lines = (f"{status:8} {name:9} {detail}" for status, name, detail in rows)
    show({"ok": ok, "checks": checks}, lines, Table(("Status", "Check", "Detail"), rows))
    if not ok:
        raise click.exceptions.Exit(1)

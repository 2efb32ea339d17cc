"""`sync`."""

from contextlib import closing

import click

from auwai.cli.command import Command, workspace
from auwai.cli.output import note, show
from auwai.cli.progress import StatusLine
from auwai.cli.wording import one_line
from auwai.ledger import outbox


@click.command(cls=Command)
@click.option("--status", is_flag=True, help="Send nothing; show what waits or was set aside.")
@click.option("--pull", is_flag=True, help="Then fetch the team's facts, findings and coverage.")
@click.option("--resend", is_flag=True, help="Send the whole ledger again, rejected events too.")
def sync(status: bool, pull: bool, resend: bool) -> None:
    """Send the outbox to the team's service.

    \b
    Example:
      auwai sync --pull
    """
    if status and (pull or resend):
        raise click.UsageError("--status goes with neither --pull nor --resend")
    sent = duplicates = pulled = 0
    with workspace() as work:
        if not status:
            from auwai.sync.exchange import exchange

            with closing(StatusLine()) as line:
                outcome = exchange(work, and_pull=pull, resend=resend, progress=line.show)
            sent, duplicates, pulled, refusal = outcome
            if refusal:
                note(f"Nothing was sent: {refusal}")
        pending, aside = outbox.pending(work.ledger), outbox.rejected(work.ledger)
    moved = {"sent": sent, "duplicates": duplicates, "pulled": pulled}
    left = {"pending": pending, "rejected": len(aside)}
    summary = ", ".join(f"{n:,} {name}" for name, n in (left if status else moved | left).items())
    rows = [f"rejected {each.type} {each.event_id}: {one_line(each.message)}" for each in aside]
    show({**moved, **left, "rejected_events": aside}, [f"{summary}.", *rows])

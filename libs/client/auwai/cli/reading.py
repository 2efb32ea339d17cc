"""`begin` and `read`."""

import click

from auwai.checkout import as_typed
from auwai.cli.command import PATH, TEXT, Command, command_line, workspace
from auwai.cli.output import capture, show, write
from auwai.cli.pages import Printer, max_bytes_option
from auwai.errors import bounded
from auwai.ledger.reads import Reader
from auwai.reading import pages
from auwai.reading.targets import refresh_for, resolve
from auwai_protocol import limits


@click.command(cls=Command)
@click.argument("title", type=TEXT)
def begin(title: str) -> None:
    """Start a session, or give the present one a title.

    \b
    Example:
      auwai begin "Review the login flow" --session review
    """
    title = bounded("the title", title, limits.FACT_CHARS)
    with workspace(index=False) as work:
        work.session.entitle(title)
        name = work.session.name
    show({"session": name, "title": title}, [f"Session {name}: {title}"])


@click.command(cls=Command)
@click.argument("targets", metavar="TARGET...", type=PATH, nargs=-1, required=True)
@max_bytes_option
def read(targets: tuple[str, ...], max_bytes: int) -> None:
    """Print a chunk id, PATH or PATH:A-B with line numbers, and record the read.

    \b
    Example:
      auwai read src/auth.py:10-40 README.md
    """
    with workspace(index=False) as work:
        refresh_for(work, targets)

        def command_for_rest(page: pages.Page, options: list[str]) -> str:
            rest = (f"{as_typed(work.root, path)}:{a}-{b}" for path, a, b in page.rest)
            return command_line("read", *rest, *options)

        printer, reader = (
            Printer(max_bytes, command_for_rest),
            Reader(work.session.name, work.author),
        )
        with work.ledger.reading():
            spans = [resolve(work, target) for target in targets]
            page = pages.first_page(work.ledger, reader.session, spans, printer.budget)
        printer.print(page)
        pages.credit(work.ledger, reader, page)
        if capture():  # as a hook does after the agent's own tools
            from auwai.cli.notices import notice
            from auwai.reading.notices import new_findings

            write(notice(new_findings(work, [each.span for each in page.excerpts])).encode())

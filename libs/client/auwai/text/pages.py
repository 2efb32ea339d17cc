"""A page of source, with its line numbers and the way to the rest."""

from collections.abc import Iterator

from auwai.advice import Step, Wording
from auwai.reading.pages import Page
from auwai.text.index import notice_lines
from auwai.text.phrases import place
from auwai.text.view import View


def page_view(page: Page, rest: Step | None, wording: Wording) -> View:
    return View(_numbered(page, rest, wording), notice_lines(page.notices))


def _numbered(page: Page, rest: Step | None, wording: Wording) -> Iterator[str]:
    for excerpt in page.chunks:
        yield f"== {place(*excerpt.span)} [{excerpt.chunk_id[:12]}]"
        for number, line in enumerate(excerpt.text.split("\n")[:-1], excerpt.start_line):
            yield f"{number}\t{line}"
    if rest:
        yield f"== next: {wording.step(rest)}"

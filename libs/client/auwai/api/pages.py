"""Sizes a page as its frontend will write it, and has the frontend deliver it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from auwai.advice import Step
from auwai.api.context import CallContext
from auwai.arguments import PAGE_BYTES
from auwai.reading.pages import Budget, Page
from auwai.text.pages import Handout
from auwai.workspace import Workspace

if TYPE_CHECKING:
    from auwai.review.record import Margin
    from auwai.search.results import SearchResult


class Pager:
    """The pages of one call. `step_to` gives the step that reads the targets that are left."""

    def __init__(
        self,
        context: CallContext,
        max_bytes: int,
        step_to: Callable[[list[str]], Step] = lambda rest: Step.of("read", *rest),
        results: list[SearchResult] | None = None,
        margin: Callable[[Page], Margin] | None = None,
    ) -> None:
        self._margin = margin
        self._context, self._step_to, self._results = context, step_to, results
        self._frontend = frontend = context.frontend
        self.budget = Budget(PAGE_BYTES.checked(max_bytes), self._size, frontend.note_size)

    def deliver(
        self, work: Workspace, page: Page, credit: Callable[[Workspace, bool], None]
    ) -> bool:
        """Returns whether the page was taken. `credit` is told so, and again if it happens late."""

        def credit_late() -> None:
            with self._context.workspace(refresh=False) as reopened:
                credit(reopened, True)

        credit(work, was_taken := self._frontend.deliver(self._handout(page)))
        if not was_taken:
            self._frontend.when_taken(credit_late)
        return was_taken

    def _size(self, page: Page) -> int:
        return self._frontend.page_size(self._handout(page))

    def _handout(self, page: Page) -> Handout:
        margin = self._margin(page) if self._margin else None
        if not page.next or (margin and not margin.left):
            return Handout(page, None, self._results, margin)
        step, max_bytes = self._step_to(page.next), self.budget.max_bytes
        if max_bytes != PAGE_BYTES.default and self._results is None:
            step = step._replace(options={**step.options, "max_bytes": max_bytes})
        return Handout(page, step, self._results, margin)

"""Sizes a page as its frontend will write it, and has the frontend deliver it."""

from collections.abc import Callable

from auwai.advice import Step
from auwai.api.frontend import Frontend
from auwai.arguments import PAGE_BYTES
from auwai.reading.pages import Budget, Page


class Pager:
    """The pages of one call. `step_to` gives the step that reads the targets that are left."""

    def __init__(
        self, frontend: Frontend, max_bytes: int, step_to: Callable[[list[str]], Step]
    ) -> None:
        self._frontend, self._step_to = frontend, step_to
        self.budget = Budget(PAGE_BYTES.checked(max_bytes), self._size)

    def deliver(self, page: Page) -> None:
        self._frontend.deliver(page, self._rest(page))

    def _size(self, page: Page) -> int:
        return self._frontend.page_size(page, self._rest(page))

    def _rest(self, page: Page) -> Step | None:
        if not page.next:
            return None
        step, max_bytes = self._step_to(page.next), self.budget.max_bytes
        same_size = {} if max_bytes == PAGE_BYTES.default else {"max_bytes": max_bytes}
        return step._replace(options={**step.options, **same_size})

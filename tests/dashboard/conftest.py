"""Real Chromium. Each test also fails on a script's error or a breach of the page's policy."""

import pytest
from playwright.sync_api import expect

from tests.support import events
from tests.support.browsing import chromium, sign_in, watched_page


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: while Playwright runs, `asyncio.run` cannot."""
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with watched_page(browser) as opened:
        yield opened


@pytest.fixture
def visit(page, api):
    """Signs in, at a place in the test's repository."""

    def open_at(token=api.token, url=api.url, **place):
        if not api.rows("repos"):
            api.sync(events.read("a chunk of no snapshot"))
        sign_in(page, url, token, repo=api.repo_id, **place)
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()

    return open_at

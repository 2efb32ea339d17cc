"""Real Chromium. Each test also fails on a script's error or a breach of the page's policy."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browsing import sign_in

LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

expect.set_options(timeout=30_000)  # it only keeps a broken test from hanging


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: while Playwright runs, `asyncio.run` cannot."""
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", *LOOPBACK_ONLY]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def page(browser):
    faults = []
    with browser.new_context(reduced_motion="reduce") as context:
        context.on("weberror", lambda it: faults.append(it.error.stack))
        context.on("console", lambda it: "Security Policy" in it.text and faults.append(it.text))
        yield context.new_page()
    assert faults == []


@pytest.fixture
def visit(page, api):
    """Signs in, at a place in the test's repository."""

    def open_at(token=api.token, url=api.url, **place):
        sign_in(page, url, token, repo=api.repo_id, **place)
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()

    return open_at

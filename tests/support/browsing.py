"""The dashboard as a reader finds their way round it."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright

MARKUP = '</script><img src=x onerror="alert(1)"> <b>&amp;'
SHOWN = MARKUP.removesuffix("amp;")  # in Markdown, an entity stands for its character
LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

expect.set_options(timeout=30_000)  # it only keeps a broken test from hanging


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", *LOOPBACK_ONLY]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@contextmanager
def watched_page(browser):
    """It fails on a script's error, or a breach of the page's policy."""
    faults = []
    with browser.new_context(reduced_motion="reduce") as context:
        context.on("weberror", lambda it: faults.append(it.error.stack))
        context.on("console", lambda it: "Security Policy" in it.text and faults.append(it.text))
        yield context.new_page()
    assert faults == []


def sign_in(page, url, token, **place):
    page.goto(f"{url}/#{urlencode(place)}")
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")


def skip_the_pause(page):
    """The one before the page next asks for changes, as when a reader comes back to its tab."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def go(page, **changes):
    """Follow a link that differs from the address in these keys."""
    script = """changes => {
        const here = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
        const entries = Object.entries({...here, ...changes}).filter(([, value]) => value);
        location.hash = new URLSearchParams(entries);
    }"""
    page.evaluate(script, changes)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def tab(page, name):
    return page.get_by_label("Views").get_by_text(name)


def branch_menu(page):
    return page.locator(".branches .choice")


def link(page, name):
    return page.get_by_role("link", name=name).first


def cells(page):
    """The outermost cells of the map."""
    return page.get_by_role("group", name="Treemap").get_by_role("link")


def cell(page, name):
    return page.get_by_role("group", name="Treemap").get_by_role("link", name=name)


def rows(page, title):
    return page.get_by_label(title, exact=True).get_by_role("listitem")


def tile(page, label):
    return page.locator(f".tile[data-key='{label}'] .figure")

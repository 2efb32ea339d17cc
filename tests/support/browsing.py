"""The dashboard as a reader finds their way round it."""

from urllib.parse import urlencode

MARKUP = '</script><img src=x onerror="alert(1)"> <b>&amp;'


def sign_in(page, url, token, **place):
    page.goto(f"{url}/#{urlencode(place)}")
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")


def skip_the_pause(page):
    """The one before the page next asks for changes. It needs `page.clock` to have been set."""
    page.clock.run_for(2000)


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

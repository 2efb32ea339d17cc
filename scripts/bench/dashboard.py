"""What the map costs the service and the browser, at Django's size and at ten times that."""

import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, Route, sync_playwright

from scripts.bench.http_client import TOKEN, HttpConnection, over_connection
from scripts.bench.report import Figure
from scripts.bench.repository import CHUNKS, REPO_ID, PartlyRead
from scripts.bench.serving import served

_SAMPLES = 5
_FIRST_LEVEL = "Drawing the first level"
_FLAGS = ["--disable-gpu", "--no-proxy-server"]
_PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


async def _weighing_seconds(connection: HttpConnection) -> float:
    start = time.perf_counter()
    await connection.send(f"/v1/coverage?repo_id={REPO_ID}&by=file")
    return time.perf_counter() - start


def _browsing_seconds(page: Page, url: str) -> dict[str, float]:
    """The processor time of the page's thread, so that waiting for the service does not count."""
    page.goto(url)
    page.get_by_label("Token").fill(TOKEN)
    metrics = page.context.new_cdp_session(page)
    metrics.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        readings = metrics.send("Performance.getMetrics")["metrics"]
        return float(next(it["value"] for it in readings if it["name"] == "TaskDuration"))

    def timed(act: Callable[[], object], shows: str) -> float:
        before = spent()
        act()
        page.wait_for_function("it => document.querySelector(it)", arg=shows, polling=100)
        page.evaluate(_PAINTED)
        return spent() - before

    def zoom(path: str) -> float:
        go = partial(page.evaluate, "it => location.hash = it", f"repo={REPO_ID}&path={path}")
        return timed(go, f".trail [aria-current][data-key='{path}']")

    def type_letter(letter: str) -> float:
        return timed(partial(page.keyboard.press, letter), "[aria-label='Matching paths'] a")

    held: list[Route] = []  # the files wait, so that their drawing is timed apart from the first
    page.route("**/v1/coverage?*by=file*", lambda route: held.append(route))
    seconds = {_FIRST_LEVEL: timed(partial(page.keyboard.press, "Enter"), ".cell")}
    while not held:
        page.wait_for_timeout(10)
    seconds["Drawing from every file"] = timed(lambda: held[0].continue_(), ".panel .row")
    zooms = [(zoom(f"src/part{n}/"), zoom("src/")) for n in range(_SAMPLES)]
    seconds["Zoom in to a folder"] = median(inward for inward, _ in zooms)
    seconds["Zoom out to all folders"] = median(outward for _, outward in zooms)
    page.keyboard.press("/")
    return seconds | {"A letter in Go to file": median(map(type_letter, "module"))}


def _seconds(scratch: Path, chromium: str, chunks: int) -> dict[str, float]:
    with served(scratch) as service:
        over_connection(service.url, PartlyRead(chunks).publish)
        weighing = median(over_connection(service.url, _weighing_seconds) for _ in range(_SAMPLES))
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=_FLAGS)
            page = browser.new_page(reduced_motion="reduce")
            page.set_viewport_size({"width": 1440, "height": 860})
            browsing = _browsing_seconds(page, service.url)
    return {"The service lists every file": weighing} | browsing


def measure(scratch: Path) -> Iterator[Figure]:
    if not (chromium := shutil.which("chromium")):
        print("Not run: it needs chromium.")
        return
    small, large = (_seconds(scratch, chromium, copies * CHUNKS) for copies in (1, 10))
    for name in small:
        detail = f"{small[name] * 1000:,.0f} ms, then {large[name] * 1000:,.0f} ms"
        target = 2 if name == _FIRST_LEVEL else None
        yield Figure(name, large[name] / small[name], "x", detail, at_most=target)

"""Findings and read coverage for other tools. A format turns one `Report` into text."""

from collections.abc import Callable

from auwai.reports import html, lcov, markdown, sarif
from auwai.reports.record import Report

FORMATS: dict[str, Callable[[Report], str]] = {
    "markdown": markdown.render,
    "sarif": sarif.render,
    "lcov": lcov.render,
    "html": html.render,
}

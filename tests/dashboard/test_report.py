"""The HTML report, which has the dashboard's map."""

import re

from playwright.sync_api import expect

from tests.support.browsing import (
    MARKUP,
    SHOWN,
    cell,
    go,
    link,
    rows,
    tile,
)
from tests.support.checkout import functions
from tests.support.secrets import AWS_KEY


def test_the_html_report_has_the_same_map_in_one_file(page, checkout, tmp_path):
    name = "src/<b>&#%é.py"
    checkout.write_all({name: "x = 1\n", "keys.md": f"# {AWS_KEY}\n", "z.py": functions(40)})
    checkout.run("facts", "build")
    found = checkout.json("facts", "search", "", "--kind", "function", "--limit", "99")["facts"]
    fact = max(found, key=lambda it: it["start_line"])
    at = f"z.py:{fact['start_line']}"
    checkout.run("facts", "add", MARKUP, "--at", at, env={"AUWAI_AGENT_ID": "two"})
    checkout.run("read", "src/auth.py", env={"AUWAI_AGENT_ID": "<i>one"})
    checkout.run("findings", "add", f"{MARKUP} {AWS_KEY}", "--at", "src/auth.py:14")
    checkout.run("findings", "add", "Worse", "--at", f"{name}:1", "--severity", "high")
    report = tmp_path / "report.html"
    report.write_text(checkout.run("report", "--format", "html").stdout)
    assert AWS_KEY not in report.read_text()
    assert "value * 20" not in report.read_text()

    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(report.as_uri())
    chunks = checkout.json("chunks")["chunks"]
    read = sum(chunk["tokens"] for chunk in chunks if chunk["path"] == "src/auth.py")
    total = sum(chunk["tokens"] for chunk in chunks)
    figure = f"{round(100 * read / total)}%of {total / 1000:.3}K tokens"
    expect(tile(page, "Covered")).to_have_text(figure)
    expect(rows(page, "Open findings")).to_contain_text(["Worse", SHOWN])
    link(page, "src/auth.py:14").click()
    expect(rows(page, "Read by")).to_have_text(["<i>one"])
    expect(rows(page, "Findings")).to_contain_text([SHOWN])
    link(page, name + ":1").click()
    expect(cell(page, "Lines 1, 0% read")).to_have_attribute("aria-current", "true")
    page.goto(f"{report.as_uri()}#path=z.py&line={fact['start_line']}")
    expect(rows(page, "Facts")).to_contain_text([f"Line {fact['start_line']}{fact['text']}"])
    expect(rows(page, "Facts")).to_contain_text([f"Line {fact['start_line']}two{SHOWN}"])
    assert [url for url in asked if not url.startswith("data:")] == [report.as_uri()]

    checkout.commit()
    report.write_text(checkout.run("report", "--format", "html", "--diff", "HEAD").stdout)
    page.reload()
    expect(page.get_by_role("main")).to_contain_text("No indexed line has changed")


def test_a_reader_of_some_lines_is_told_apart_and_the_report_says_what_it_is_of(
    page, visit, member, tmp_path
):
    checkout = member("whole", files={"z.py": functions(1, lines=18), "pkg/__init__.py": ""})
    checkout.run("read", "z.py")
    checkout.run("read", "z.py:1-11", env={"AUWAI_AGENT_ID": "partial"})
    checkout.run("sync")
    report = tmp_path / "report.html"
    report.write_text(checkout.run("report", "--format", "html").stdout)
    for enter in (visit, lambda: page.goto(report.as_uri())):
        enter()
        go(page, path="z.py", line=1)
        expect(rows(page, "Read by")).to_have_count(2)
        expect(rows(page, "Read by").filter(has_text="in part")).to_contain_text("partial")
        go(page, path="pkg/__init__.py", line=None)
        expect(page.get_by_label("Details")).to_contain_text("The file is empty.")
    commit = checkout.git("rev-parse", "HEAD")[:7]
    origin = rf"Branch mainCommit {commit}Snapshot \w+Written \w+ \d+, 20\d\d"
    expect(page.locator(".origin")).to_contain_text(re.compile(origin))

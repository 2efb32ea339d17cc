"""What agents write: Markdown is drawn, and nothing else becomes markup."""

from playwright.sync_api import expect

from tests.support import events
from tests.support.browsing import MARKUP, SHOWN, branch_menu, cell, go, rows, tab
from tests.support.events import plan

WRITTEN = """# Title
Both **bold** and `code`, in pkg/__init__.py and [code](a.py:3).

3. three
4. four

| a | b |
|---|---|
| 1 | 2 |

```html
<script>alert(1)</script>
```
<img src="http://127.0.0.1/raw.png"> ![a picture](https://example.com/x.png)
[docs](https://example.com/docs) [trap](javascript:alert(1))

[code]: https://example.com/hidden
"""


def test_markdown_is_drawn_with_no_raw_html_and_no_image(page, api, visit, member, tmp_path):
    author = member("author")
    author.run("findings", "add", WRITTEN)
    author.run("sync")
    report = tmp_path / "report.html"
    report.write_text(author.run("report", "--format", "html").stdout)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    for enter in (lambda: visit(view="findings"), lambda: page.goto(report.as_uri())):
        enter()
        prose = page.locator(".prose")
        drawn = {"h4": ["Title"], "strong": ["bold"], "code": ["code"], "td": ["1", "2"]}
        drawn |= {"ol[start='3'] li": ["three", "four"], "pre": ["<script>alert(1)</script>"]}
        drawn |= {"a[rel='noopener noreferrer']": ["a picture", "docs"], "img, script": []}
        for selector, texts in drawn.items():
            expect(prose.locator(selector)).to_have_text(texts)
        for literal in ("pkg/__init__.py and [code](a.py:3)", "<img src", "[trap]", "/hidden"):
            expect(prose).to_contain_text(literal)
    assert [url for url in asked if ".png" in url and not url.startswith("data:")] == []


def test_text_is_shown_as_it_was_written_if_it_cannot_be_parsed(page, api, visit):
    deep = ">" * 50 + " At the bottom"
    api.sync(events.finding("f1", deep))
    visit(view="findings")
    expect(page.locator(".prose")).to_have_text(deep)
    api.sync(events.note("n1", "Still **here**"))
    page.route("**/v1/markdown", lambda route: route.abort())
    tab(page, "Knowledge").click()
    expect(rows(page, "notes")).to_contain_text(["Still **here**"])


def test_whatever_an_agent_writes_is_shown_as_text(page, api, visit):
    name = "<img src=x>&#%+ é.py"
    api.sync(events.snapshot({name: ["c1"]}, labels={"branch": MARKUP}), plan("p", MARKUP))
    api.sync(events.read("c1", author=MARKUP), events.facts("c1", {"k": MARKUP}))
    api.sync(
        events.finding("f", f"{MARKUP}\u202e", MARKUP, chunk_id="c1"), events.claim("q", MARKUP)
    )
    api.sync(events.note("n", MARKUP, MARKUP, question=MARKUP), events.dispute("n", MARKUP))
    for payload in ({"segment": {"onclick": "x"}}, [MARKUP], {"segment": MARKUP}):
        api.create(payload=payload)
        api.act(api.claim(worker=MARKUP), "complete", status="failed", result={"error": payload})

    def shows(title, *texts):
        expect(rows(page, title)).to_contain_text(list(texts))
        expect(page.locator("body :is(img, script, [onclick])")).to_have_count(0)

    visit()
    cell(page, name).click()
    cell(page, "Lines 1").click()
    expect(branch_menu(page)).to_contain_text(MARKUP)
    for title in ("Read by", "Facts", "Findings"):
        shows(title, SHOWN)
    page.keyboard.press("2")
    shows("findings", f"{SHOWN}\ufffd")
    page.keyboard.press("3")
    shows("answers", SHOWN)
    go(page, view="knowledge", note="n")
    shows("Disputes", SHOWN)
    page.keyboard.press("4")
    shows("Failures", '{"onclick":"x"}', "<img", MARKUP)
    expect(page.get_by_label("Plans")).to_contain_text(MARKUP)

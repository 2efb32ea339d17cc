"""Links to the code's own host. None is followed."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import events
from tests.support.browsing import (
    go,
    link,
    rows,
    skip_the_pause,
)
from tests.support.deployment import deployment_at
from tests.support.events import snapshot, snapshot_id

COMMIT, PATH = "c0ffee" * 6 + "c0de", "src/a #1.py"
TEMPLATE = "code.example/=https://code.example/{name}/at/{commit}/{path}#{start}..{end}"
FILE = f"{COMMIT}/src/a%20%231.py"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    flags = ["--code-urls", f"git.example/=gitlab {TEMPLATE}"]
    with deployment_at(tmp_path_factory.mktemp("service"), flags=flags) as deployment:
        yield deployment


def publish(api, chunks=("c1", "c2"), **labels):
    tree = {PATH: list(chunks)}
    labels = {"commit": COMMIT, "branch": "main", "dirty": False, "default_branch": True} | labels
    api.sync(snapshot(tree, labels=labels))
    return snapshot_id(tree)


def test_each_kind_of_host_gets_the_lines_at_the_commit(page, api, visit):
    visit(view="findings")
    for repo_id, href in {
        "github.com/a/b": f"https://github.com/a/b/blob/{FILE}?plain=1#L12-L14",
        "gitlab.com/a/b/c": f"https://gitlab.com/a/b/c/-/blob/{FILE}?plain=1#L12-14",
        "git.example/a": f"https://git.example/a/-/blob/{FILE}?plain=1#L12-14",
        "code.example/a b": f"https://code.example/a%20b/at/{FILE}#12..14",
    }.items():
        publish(api.about(repo_id))
        api.about(repo_id).sync(events.finding("f", **events.cited("c2", path=PATH)))
        go(page, repo=repo_id)
        expect(link(page, "Open at")).to_have_attribute("href", href)
    api.sync(events.finding("f", "Unhosted", **events.cited("c2", path=PATH)))
    publish(api)
    go(page, repo=api.repo_id)
    expect(rows(page, "findings")).to_contain_text(["Unhosted"])
    expect(page.locator(".host")).to_have_count(0)


def test_every_place_has_a_link_and_none_claims_lines_that_its_commit_lacks(page, api, visit):
    def links_to(end, commit=COMMIT):
        href = f"https://github.com/a/all/blob/{commit}/src/a%20%231.py?plain=1{end}"
        expect(link(page, "Open at github.com")).to_have_attribute("href", href)

    visit()
    api, cited = api.about("github.com/a/all"), events.cited("c2", path=PATH, chunk_start=11)
    first = publish(api)
    api.sync(events.note("n", citations=[cited]), events.finding("f", snapshot=first, **cited))
    api.sync(events.claim("q", citations=[cited | {"status": "verified"}]))
    go(page, repo=api.repo_id, path=PATH)
    links_to("")
    go(page, line=11)
    links_to("#L11-L20")
    for view, key, name in [("claims", "answer", "a1"), ("knowledge", "note", "n")]:
        go(page, view=view, **{key: name})
        expect(page).to_have_title(re.compile(view, re.IGNORECASE))
        links_to("#L12-L14")

    go(page, view="findings", path=None, snapshot=publish(api, ["c2"], dirty=True))
    links_to("")
    go(page, snapshot=None, branch="next")
    publish(api, ["c3"], commit="f" * 40, branch="next", default_branch=False)
    skip_the_pause(page)
    expect(rows(page, "findings")).to_contain_text(["not judged yet"])
    links_to("#L12-L14")  # where it was recorded


def test_the_report_links_to_the_host_of_the_remote(page, checkout, tmp_path):
    checkout.git("remote", "add", "origin", "git@code.example:shop.git")
    checkout.run("findings", "add", "No salt", "--at", "src/auth.py:14")
    written = checkout.run("report", "--format", "html", env={"AUWAI_CODE_URLS": TEMPLATE})
    (tmp_path / "report.html").write_text(written.stdout)
    page.goto((tmp_path / "report.html").as_uri())
    href = f"https://code.example/shop/at/{checkout.git('rev-parse', 'HEAD')}/src/auth.py#14..14"
    expect(link(page, "Open at")).to_have_attribute("href", href)


@pytest.mark.parametrize("given", ["github", "a=javascript:{path}", "a=https://b/{path}/{line}"])
def test_a_bad_template_is_refused(checkout, given):
    serve = "serve", "--port", "0", "--allow-anonymous", "--code-urls", given
    assert "--code-urls" in checkout.error(*serve)
    assert "AUWAI_CODE_URLS" in checkout.error(
        "report", "--format", "html", env={"AUWAI_CODE_URLS": given}, status=2
    )

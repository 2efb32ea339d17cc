"""A reviewer reads in one checkout, and a CI job checks that in another."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.review.shop import FILES, ITEMS, branched, unread

WORKFLOW = re.search(
    r"```yaml\n(.*?)```", (Path(__file__).parents[2] / "docs/review.md").read_text(), re.DOTALL
)[1]


@pytest.fixture
def ana(member):
    return branched(member("ana", files=FILES))


@pytest.fixture
def job(member):
    return branched(member("job", token="reader", files=FILES))


def test_a_job_with_a_read_token_sees_exactly_the_reviewers_lines(ana, job, member):
    author = branched(member("author", files=FILES))
    author.run("review", "main", "--read")
    author.run("sync")
    assert unread(job, "--remote") == unread(job, "--remote", "--by", "ana") == ITEMS

    ana.run("read", "tax.py:3", "cart.py:5")
    assert "yet to hear" in ana.run("review", "main", "--remote", status=1).stderr
    ana.run("sync")
    assert unread(job, "--remote", "--by", "ana") == ITEMS[1:]
    ana.run("read", "cart.py:6-7", "tests/test_tax.py")
    ana.run("sync")
    assert unread(job, "--remote", "--by", "ana", status=0) == []
    assert (
        "| 100% (1 of 1) " * 3
        in job.run(*["report", "--diff", "main", "--remote", "--by", "ana"]).stdout
    )

    job.edit("tax.py", "n // 4", "n // 3")
    assert unread(job, "--remote", "--by", "ana") == ITEMS[:1]


def test_an_author_earns_nothing_from_another_in_the_same_session(ana, job):
    ana.run("read", "tax.py", env={"AUWAI_AGENT_ID": "ben"})
    ana.run("read", "tax.py:1")
    ana.run("sync")
    assert unread(job, "--remote", "--by", "ana") == ITEMS
    assert unread(job, "--remote", "--by", "ben") == ITEMS[1:]


def test_a_principal_can_be_told_from_an_author_that_takes_its_name(ana, job, member, api):
    ana.run("findings", "add", "Rounds down.", "--at", "tax.py:3")
    ana.run("read", "tax.py")
    ana.run("sync")
    (principal,) = {finding["principal"] for finding in api.rows("findings")}
    namesake = branched(member("other", token="writer", files=FILES))
    namesake.run("read", "cart.py", env={"AUWAI_AGENT_ID": principal})
    namesake.run("sync")
    assert unread(job, "--remote", "--by", principal) == ITEMS[2:]
    assert unread(job, "--remote", "--by", f"principal:{principal}") == ITEMS[1:]
    assert "Rounds down." in job.run("review", "main", "--remote", status=1).stdout


@pytest.mark.runs("actionlint")
def test_the_manuals_workflow_passes_actionlint():
    subprocess.run(["actionlint", "-"], input=WORKFLOW.encode(), check=True)


def test_the_manuals_workflow_fails_until_the_reviewer_has_read(ana, new_checkout, api, tmp_path):
    job = branched(new_checkout("job", files=FILES))
    job.git("update-ref", "refs/remotes/origin/main", "main")
    script = "\n".join(re.findall(r"(?m)^ +(?:- )?(?:run: )?(auwai .*)", WORKFLOW))
    variables = {
        "PATH": f"{Path(sys.executable).parent}:{job.environment['PATH']}",
        "AUWAI_KNOWLEDGE_URL": api.url,
        "AUWAI_KNOWLEDGE_TOKEN": "reader",
        "AUWAI_REPO_ID": api.repo_id,
        "BASE": "origin/main",
        "REVIEWER": "ana",
        "GITHUB_STEP_SUMMARY": str(summary := tmp_path / "summary.md"),
    }

    def run():
        options = {"cwd": job.root, "env": job.environment | variables}
        return subprocess.run(["bash", "-ec", script], **options).returncode

    assert run() == 1
    assert "| caller | `cart.py:5-7` |" in summary.read_text()
    ana.run("review", "main", "--read")
    ana.run("sync")
    assert run() == 0

"""What must never leave the machine."""

import re

from tests.support.checkout import Checkout
from tests.support.secrets import AWS_KEY

BODIES = {
    "a.py": 'LIMIT = "BODY01"\n\ndef f(x, key=lambda: BODY02):  # BODY03\n'
    + '    """Doc.\n\n    BODY04\n    """\n'
    + "    BODY05 = call(x)  # BODY06\n" * 300,
    "b.ts": "const c = 'BODY07';\nexport class K {\n  n = BODY08;\n"
    + "  m(a = () => BODY09) { return `BODY10`; }\n}\n",
    "c.js": "run(() => {\n  // BODY11\n  const BODY12 = 1;\n});\n",
    "d.md": "# Title\n\nBODY13\n\n```sh\n# BODY14\n```\n",
    "e.yaml": "key: BODY15\nlist:\n  - BODY16\n",
    "f.txt": "BODY17\n",
    "g.go": "package BODY18\n",
}
ANSWER = (
    "`f` runs `BODY05 = call(x)` into `BODY05` (a.py:8). It has `BODY19` (a.py:8). "
    "It calls `BODY21(x)` (a.py:8).\n\n"
    "So does this (b.ts:3):\n\n```ts\nn = BODY08;\n```\n\nUncited:\n\n    BODY20 = 1\n"
)


def test_no_source_body_crosses_the_wire_in_a_whole_full_read(member, proxy):
    lead, worker = (member(name, proxy.url, files=BODIES) for name in ("lead", "worker"))
    lead.run("fullread", "plan", "--share", "--jobs")
    job = (
        "--remote",
        "--job",
        worker.json("fullread", "claim", "--remote", "--worker", "w")["job"]["job_id"],
    )
    delivered = worker.run("fullread", "read", *job, "--max-bytes", 0).stdout
    worker.run("facts", "build")
    worker.run("facts", "add", "A note", "--at", "a.py:8")
    worker.run("findings", "add", "A finding", "--at", "a.py:1-20")
    worker.run("verify", "-", stdin=ANSWER, status=1)
    worker.run("fullread", "done", *job, "--summary", "Done.")
    lead.run("sync", "--pull")
    assert lead.json("coverage", "--remote")["semantic_coverage"] == 1

    wire = "\n".join(proxy.requests + proxy.replies)
    assert len(set(re.findall(r"BODY\d+", delivered))) == 18
    assert re.findall(r"(?i)BODY\d+", wire) == []
    for event_type in ("snapshot", "facts", "read", "finding", "claim", "plan"):
        assert f'"type":"{event_type}"' in wire
    assert "`f` runs [code] into [code] (a.py:8)." in wire
    assert str(lead.root.parent) not in wire


def test_secrets_are_masked_before_they_are_sent_and_stay_in_the_ledger(member, proxy):
    alice = member("alice", proxy.url, files={"a.py": f"def connect(key='{AWS_KEY}'): pass\n"})
    alice.run("facts", "build")
    alice.run("findings", "add", f"Leaks {AWS_KEY}")
    alice.run("verify", "-", stdin=f"It holds {AWS_KEY} (a.py:1).", status=1)
    alice.run("sync", "--pull")
    sent = "\n".join(proxy.requests)
    assert (sent.count(AWS_KEY), sent.count("[REDACTED]")) == (0, 3)
    assert alice.findings()[0]["text"] == f"Leaks {AWS_KEY}"


def test_a_config_that_came_with_the_clone_sends_nothing_until_trusted(member, proxy, tmp_path):
    origin = member("origin", proxy.url)
    origin.git("add", "--force", ".auwai/config.toml")
    origin.commit()
    origin.git("clone", "-q", ".", tmp_path / "clone")
    clone = Checkout(tmp_path / "clone", origin.environment)
    clone.run("init")
    assert "auwai init --trust" in clone.error("sync")
    clone.git("worktree", "add", "-q", "--no-checkout", tmp_path / "linked")
    linked = Checkout(tmp_path / "linked", origin.environment)
    assert "auwai init --trust" in linked.error("init", "--repo-id", "other")
    assert proxy.requests == []

    clone.run("init", "--trust")
    assert clone.json("sync")["sent"] == 1
    clone.edit(".auwai/config.toml", "AUWAI_KNOWLEDGE_TOKEN", "HOME")
    assert "would send $HOME" in clone.error("sync")


def test_a_redirect_is_not_followed(member, proxy):
    proxy.canned = 302, {"Location": f"{proxy.url}/elsewhere"}, b""
    assert "answered 302" in member("alice", proxy.url).error("coverage", "--remote")
    assert len(proxy.requests) == 1


def test_explicit_local_mode_holds_against_the_environment(checkout, proxy):
    checkout.write(".auwai/config.toml", '[knowledge]\nmode = "Local"\n')
    assert "team mode is off" in checkout.error("sync", env={"AUWAI_KNOWLEDGE_URL": proxy.url})
    assert proxy.requests == []

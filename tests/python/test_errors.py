"""Whatever goes wrong is an `AuwaiError`, worded for Python."""

import pickle
import re
import shutil
import socket

import pytest

import auwai
from auwai import Auwai, BadInput, ConfigError, LedgerError, NotFound

FAILURES = {
    "repo.search('x', limit=0)": (BadInput, "`limit` must be a whole number from 1 to 1,000"),
    "repo.search('x', limit='3')": (BadInput, "`limit` must be"),
    "repo.search(None)": (BadInput, "the query must be a string"),
    "repo.search('x', path='nowhere')": (NotFound, "no such file"),
    "repo.refs('a b')": (BadInput, "try `search()`"),
    "repo.map(tokens=True)": (BadInput, "`tokens`"),
    "repo.read()": (BadInput, "nothing to read"),
    "repo.read('')": (BadInput, "empty"),
    "repo.read(['README.md'])": (BadInput, "not list"),
    "repo.read('a\\0b')": (NotFound, "no such file"),
    "repo.read('src')": (NotFound, "see `chunks('src')`"),
    "repo.read('README.md', max_bytes=-1)": (BadInput, "`max_bytes`"),
    "repo.verify('x' * 300_000)": (BadInput, "262,144 bytes"),
    "repo.verify(b'x')": (BadInput, "not bytes"),
    "repo.facts.add('x', at='README.md', kind='')": (BadInput, "`kind` is empty"),
    "repo.findings.add('x', severity='dire')": (BadInput, "`severity` must be one of info"),
    "repo.findings.list(status='new')": (BadInput, "`status`"),
    "repo.findings.resolve('none')": (NotFound, "see `findings.list()`"),
    "repo.coverage(diff='nowhere')": (NotFound, "no commit"),
    "repo.coverage(diff='a\\0')": (BadInput, "NUL"),
    "repo.report('pdf')": (BadInput, "`format`"),
    "repo.gc(older_than=-1)": (BadInput, "`older_than`"),
    "repo.init(url='ftp://x')": (BadInput, "`url` must be an address"),
    "repo.sync()": (ConfigError, "turn it on with `init(url='URL')`"),
    "repo.jobs.list()": (ConfigError, "team mode is off"),
    "repo.fullread.status()": (NotFound, "run `fullread.plan()`, or add `remote`"),
    "repo.fullread.plan(context_window=2)": (BadInput, "`context_window` 2 cannot hold"),
    "repo.fullread.plan(cancel_older=True)": (BadInput, "`cancel_older` goes with `jobs`"),
    "repo.fullread.claim(worker=' ')": (BadInput, "`worker` is empty"),
    "repo.fullread.run(' ')": (BadInput, "`command` is empty"),
    "repo.fullread.run('cat', timeout=float('nan'))": (BadInput, "`timeout`"),
    "Auwai.open(repo.root / 'README.md')": (NotFound, "no such folder"),
    "Auwai.open(repo.root, session='')": (BadInput, "the session's name is empty"),
    "repo.close(), repo.recap()": (auwai.AuwaiError, "is closed"),
}


def test_each_failure_has_its_class_and_names_no_flag(repo):
    for call, (kind, message) in FAILURES.items():
        with pytest.raises(kind, match=re.escape(message)) as failure:
            eval(call)
        assert not re.search(r"--\w|auwai \w", str(failure.value)), call


def test_lone_surrogates_are_replaced(repo):
    assert repo.findings.add("a \ud800 b").text == "a ? b"
    assert repo.search("\udcff login")
    assert not repo.verify("It \ud800 (README.md:1).").ok


def test_a_moved_ledger_is_adopted_through_the_call_that_its_error_names(checkout, repo, tmp_path):
    repo.findings.add("Kept")
    moved = Auwai.open(shutil.move(checkout.root, tmp_path / "moved"))
    with pytest.raises(LedgerError, match=re.escape("run `init(adopt=True)`")):
        moved.recap()
    assert not moved.doctor().ok
    moved.init(adopt=True)
    assert moved.findings.list()[0].text == "Kept"


def test_the_systems_errors_are_in_the_tree(checkout, repo):
    checkout.write(".auwai", "a file in the way")
    with pytest.raises(auwai.SystemFailure, match="File exists"):
        repo.index()


def test_the_services_errors_keep_their_codes_across_processes(repo, api):
    repo.init(url=api.url, repo_id=api.repo_id)
    with pytest.raises(auwai.Refused) as refusal:
        repo.sync()
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (copy.code, str(copy)) == ("unauthorized", str(refusal.value))
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        repo.init(url=f"http://127.0.0.1:{unused.getsockname()[1]}")
        with pytest.raises(auwai.Unreachable):
            repo.sync()

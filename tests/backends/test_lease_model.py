"""Each queue, with the service's lease rules, against a model small enough to check by eye."""

import asyncio
import uuid
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from auwai_adapters.queues import JobFilter
from auwai_jobs.records import new_record
from auwai_protocol import leases
from auwai_protocol.errors import ApiError
from auwai_protocol.jobs import NewJob
from auwai_protocol.limits import DEFAULT_LEASE_SECONDS
from tests.support.backends import DATABASES, each, opened_queue
from tests.support.deployment import USED_REPOS

PAIRS = [f"{name}+db" for name in DATABASES] + ["sqlite+redis", "sqlite+rabbitmq", "sqlite+kafka"]
KINDS, SIDES = st.sampled_from("ab"), st.sampled_from([0, 1])
CHOICE = st.integers(0, 99)


@dataclass
class Modelled:
    repo_id: str
    kind: str
    priority: int
    max_attempts: int
    status: str = "queued"
    attempts: int = 0
    token: str | None = None
    is_due: bool = True  # its lease or backoff has run out


class Leases(RuleBasedStateMachine):
    def __init__(self, run, queue):
        super().__init__()
        self.run, self.queue = run, queue
        self.repos = (uuid.uuid4().hex, uuid.uuid4().hex)
        USED_REPOS.update(self.repos)
        self.jobs = {}  # oldest first
        self.tokens = []  # all that were ever given, with their jobs' ids

    def pick(self, choice):
        return list(self.jobs.items())[choice % len(self.jobs)]

    def attempt(self, job_id, change):
        """The code of the refusal, if there is one."""
        try:
            self.run(self.queue.update(job_id, change))
        except ApiError as refusal:
            return refusal.code
        return None

    @rule(side=SIDES, kind=KINDS, priority=st.integers(-1, 1), tries=st.integers(1, 2), key=CHOICE)
    def create(self, side, kind, priority, tries, key):
        job = NewJob(kind=kind, priority=priority, max_attempts=tries, dedupe_key=str(key))
        (stored,) = self.run(self.queue.create([new_record(self.repos[side], job)]))
        model = Modelled(self.repos[side], kind, priority, tries)
        assert stored.kind == self.jobs.setdefault(stored.job_id, model).kind

    @rule(side=st.none() | SIDES, kind=st.none() | KINDS, skip=st.integers(0, 1))
    def claim(self, side, kind, skip):
        repos = self.repos if side is None else (self.repos[side],)
        wanted = JobFilter(repos, kind, skip_jobs=frozenset(list(self.jobs)[:skip]))
        claimed = self.run(
            self.queue.claim(wanted, partial(leases.lease, "w", DEFAULT_LEASE_SECONDS, "p"))
        )
        free = [
            job_id
            for job_id, job in list(self.jobs.items())[skip:]
            if job.status in ("queued", "leased") and job.is_due
            if job.repo_id in repos and kind in (None, job.kind)
        ]
        best = max(free, key=lambda job_id: self.jobs[job_id].priority, default=None)
        assert (claimed and claimed.job.job_id) == best
        if best:
            job = self.jobs[best]
            job.attempts += job.status == "queued"
            job.status, job.token, job.is_due = "leased", claimed.job.lease_token, False
            self.tokens.append((best, job.token))

    @precondition(lambda self: self.tokens)
    @rule(choice=CHOICE, action=st.sampled_from(["done", "failed", "release", "heartbeat"]))
    def use_a_token(self, choice, action):
        job_id, token = self.tokens[-1 - choice % len(self.tokens)]
        job = self.jobs[job_id]
        if action == "release":
            change = partial(leases.release, token)
        elif action == "heartbeat":
            change = partial(leases.heartbeat, token, None)
        else:
            change = partial(leases.complete, token, action, None)
        refusal = self.attempt(job_id, change)
        if (job.status, job.token) != ("leased", token):
            is_repeat = job.token == token and action in ("done", "failed")
            assert refusal == (None if is_repeat else "lease_lost")
            return
        assert refusal is None
        job.is_due = action == "release"
        if action == "release":
            job.status, job.token, job.attempts = "queued", None, job.attempts - 1
        elif action != "heartbeat":
            has_another_try = action == "failed" and job.attempts < job.max_attempts
            job.status = "queued" if has_another_try else action

    @precondition(lambda self: self.jobs)
    @rule(choice=CHOICE)
    def let_time_pass(self, choice):
        job_id, job = self.pick(choice)
        self.attempt(job_id, lambda record, now: record._replace(available_at=now))
        job.is_due = True

    @precondition(lambda self: self.jobs)
    @rule(choice=CHOICE, is_retry=st.booleans())
    def retry_or_cancel(self, choice, is_retry):
        job_id, job = self.pick(choice)
        is_refused = job.status in ("done", "leased" if is_retry else "failed")
        refusal = self.attempt(job_id, leases.retry if is_retry else leases.cancel)
        assert refusal == ("conflict" if is_refused else None)
        if not is_refused:
            job.status, job.token, job.is_due = "queued" if is_retry else "cancelled", None, True

    @invariant()
    def the_list_agrees(self):
        for status in (None, "queued"):
            page = self.run(self.queue.page(JobFilter(self.repos, status=status), 0, 100))
            assert [(job.job_id, job.status, job.attempts) for _, job in page] == [
                (job_id, job.status, job.attempts)
                for job_id, job in self.jobs.items()
                if status in (None, job.status)
            ]


@pytest.mark.parametrize("pair", each(PAIRS))
def test_a_queue_behaves_as_the_model_does(variables, monkeypatch):
    monkeypatch.setattr(leases, "_FIRST_BACKOFF_MILLIS", 300_000)
    seeded = settings(
        max_examples=20, stateful_step_count=50, derandomize=True, database=None, deadline=None
    )
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        queue = runner.run(stack.enter_async_context(opened_queue(variables)))
        try:
            run_state_machine_as_test(lambda: Leases(runner.run, queue), settings=seeded)
        finally:
            runner.run(stack.aclose())

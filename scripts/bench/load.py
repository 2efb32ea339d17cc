"""The agent load, on Auwai and on the plain design."""

import resource
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from scripts.bench.agents import Outcome, drive
from scripts.bench.http_client import over_connection
from scripts.bench.report import Figure
from scripts.bench.repository import Repository, create_jobs
from scripts.bench.serving import served

_AGENTS, _CROWD = 512, 4096
_ROUNDS, _SECONDS = 5, 6
_JOBS_PER_ROUND = 20_000
_PAIRS = [f"{database}+db" for database in ("postgresql", "mysql", "mariadb")]
_PAIRS += [f"postgresql+{queue}" for queue in ("redis", "rabbitmq", "kafka")]


class _Target:
    def __init__(self, url: str) -> None:
        self._url, self._repository = url, Repository()
        over_connection(url, self._repository.publish)

    def load(self, agents: int = _AGENTS) -> Outcome:
        over_connection(self._url, lambda connection: create_jobs(connection, _JOBS_PER_ROUND))
        return drive(self._url, agents, _SECONDS, lambda it: it.read_a_segment(self._repository))


@contextmanager
def _baseline(scratch: Path) -> Iterator[_Target]:
    command = [sys.executable, "-m", "scripts.bench.baseline", f"{scratch}/baseline.sqlite"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield _Target(server.stdout.readline().strip())
        finally:
            server.terminate()


def _ratio(of_each_round: Iterable[float]) -> tuple[float, str]:
    """The median and the range. The machine's speed drifts less within a round than between two."""
    ratios = sorted(of_each_round)
    return median(ratios), f"{ratios[0]:.2f} to {ratios[-1]:.2f}"


def measure(scratch: Path) -> Iterator[Figure]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with ExitStack() as stack:
        services = [stack.enter_context(served(scratch, processes=count)) for count in (1, 3)]
        targets = [stack.enter_context(_baseline(scratch)), *(_Target(s.url) for s in services)]
        rounds = [[target.load() for target in targets] for _ in range(_ROUNDS)]
        plain, one, three = (
            Outcome(*map(median, zip(*own, strict=True))) for own in zip(*rounds, strict=True)
        )
        ratio, spread = _ratio(own.rate / base.rate for base, own, _ in rounds)
        detail = f"{spread}; {one}, against {plain}"
        yield Figure("One process: rate", ratio, "x", detail, at_least=2)
        ratio, spread = _ratio(own.p99 / base.p99 for base, own, _ in rounds)
        yield Figure("One process: p99", ratio, "x", spread, at_most=0.7)
        ratio, spread = _ratio(own.rate / base.rate for base, _, own in rounds)
        yield Figure("Three processes: rate", ratio, "x", f"{spread}; {three}", at_least=1)
        for service, target in zip(services, targets[1:], strict=True):
            crowd = target.load(_CROWD)  # an error would end the benchmark
            name = f"{_CROWD:,} agents on {len(service.parts)} of them: rate"
            yield Figure(name, crowd.rate / plain.rate, "x", f"{crowd}, no error")
            yield service.memory()


def measure_backends(scratch: Path) -> Iterator[Figure]:
    with _baseline(scratch) as baseline:
        for pair in _PAIRS:
            with served(scratch, pair) as service:
                own, plain = _Target(service.url).load(), baseline.load()
                yield Figure(f"{pair}: rate", own.rate / plain.rate, "x", f"{own}, against {plain}")
                yield service.memory()

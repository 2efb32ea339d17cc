"""Whether `auwai verify` sees what real answers cite, passes honest ones and stops faults."""

import random
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from auwai import Auwai, Verdict
from scripts.bench.answers import Answered, answered_projects
from scripts.bench.planting import FAULTS, NAMES_LINES, Facts
from scripts.bench.report import Figure

_PLANTED = 3  # at most, of each kind in each answer

Outcomes = dict[str, list[bool]]


def is_held_back(verdict: Verdict) -> bool:
    """As by the gate, which lets an answer pass if it cites nothing."""
    return not verdict.ok and any(claim.citations for claim in verdict.claims)


def _length_at(verdict: Verdict, lengths: dict[str, int], line: int) -> int:
    cited = (each for claim in verdict.claims for each in claim.citations)
    known = [lengths[each.path] for each in cited if each.start_line == line]
    return max(known or lengths.values())


def _judge(project: Answered, outcomes: Outcomes) -> None:
    with (
        Auwai.open(project.root, session="read-everything") as reader,
        Auwai.open(project.root, session="read-nothing") as idler,
    ):
        lengths = {chunk.path: chunk.end_line for chunk in reader.chunks()}
        reader.read(*lengths, max_bytes=0)
        code = "\n".join((project.root / path).read_text("utf-8", "replace") for path in lengths)
        for _, answer in project.answers:
            verdict = reader.verify(answer)
            outcomes["unchecked"] += (
                claim.status == "uncited"
                for claim in verdict.claims
                if NAMES_LINES.search(claim.text)
            )
            outcomes["held back"].append(is_held_back(verdict))
            if NAMES_LINES.search(answer):
                outcomes["stopped"].append(is_held_back(idler.verify(answer)))
            if is_held_back(verdict):
                continue  # it would be held back with any fault
            facts = Facts(code, partial(_length_at, verdict, lengths))
            for kind, plant in FAULTS.items():
                faulty = list(plant(answer, facts))
                for each in random.Random(answer).sample(faulty, min(len(faulty), _PLANTED)):
                    outcomes[kind].append(is_held_back(reader.verify(each)))


def _share(name: str, outcomes: list[bool], **target: float) -> Figure:
    share = 100 * sum(outcomes) / max(len(outcomes), 1)
    return Figure(name, share, "%", f"{sum(outcomes)} of {len(outcomes)}", **target)


def measure(folder: Path, scratch: Path) -> Iterator[Figure]:
    outcomes: Outcomes = defaultdict(list)
    for project in answered_projects(folder, scratch):
        _judge(project, outcomes)
    yield _share("Sentences that name lines and go unchecked", outcomes["unchecked"], at_most=10)
    yield _share("Answers held back, with everything read", outcomes["held back"], at_most=15)
    yield _share("Answers with lines stopped, with nothing read", outcomes["stopped"], at_least=98)
    planted = [caught for kind in FAULTS for caught in outcomes[kind]]
    yield _share("Planted faults caught", planted, at_least=97)
    yield from (_share(f"  {kind}", outcomes[kind]) for kind in FAULTS)

"""How often `recall` and the prompt's hook give a note that helps, and how long they take."""

import json
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import mean

from auwai import Auwai
from scripts.bench import speed
from scripts.bench.answers import Answered, answered_projects
from scripts.bench.corpus import DJANGO, fetched
from scripts.bench.noting import Prompts, keep_answers, make_notes, prompts_of
from scripts.bench.report import Figure
from scripts.forking import Forked

_FEW, _MANY, _MOST = 5, 5000, 20_000
_TARGETS = {
    "A helpful note is first": 0.90,
    "A helpful note is among three": 0.97,
    "A prompt gets a helpful note": 0.85,
    "A prompt that no note helps gets none": 0.90,
    "A chore gets none": 1.0,
}
_QUESTION = "After I change my password, why is my session in the other browser logged out?"

_sessions = map(str, count())

Outcomes = dict[str, list[bool]]


def _event(root: Path, prompt: str) -> str:
    event = {"hook_event_name": "UserPromptSubmit", "prompt": prompt, "cwd": str(root)}
    return json.dumps(event | {"session_id": next(_sessions)})


def _told(root: Path, prompt: str) -> list[str]:
    """The starts of the ids that the hook gives."""
    hook = Forked(["hook", "claude-code", "--remember"], root, dict(os.environ))
    _, reply, _ = hook.finish(_event(root, prompt).encode())
    return re.findall(r"\\n\[note (\w+)\]", reply)


def _ask(root: Path, kept: dict[str, int], prompts: Prompts, outcomes: Outcomes) -> None:
    first, among_three, tells, is_silent, lets_chore_be = (outcomes[name] for name in _TARGETS)
    with Auwai.open(root, session="reader") as repo:
        for prompt, helpful in prompts.related:
            wanted = [note_id for note_id, place in kept.items() if place in helpful]
            found = [note.note_id in wanted for note in repo.recall(prompt).notes]
            first.append(any(found[:1]))
            among_three.append(any(found))
            told = tuple(_told(root, prompt))
            tells.append(any(note_id.startswith(told) for note_id in wanted))
    is_silent += (not _told(root, prompt) for prompt in prompts.unanswered)
    lets_chore_be += (not _told(root, prompt) for prompt in prompts.chores)


def _with_few(project: Answered, prompts: Prompts, outcomes: Outcomes) -> None:
    """Only the prompts that one of these few answers helps count as related."""
    for start in range(0, len(project.answers), 4 * _FEW):
        places = range(start, min(start + _FEW, len(project.answers)))
        shutil.rmtree(project.root / ".auwai")
        related = [each for each in prompts.related if not each[1].isdisjoint(places)]
        _ask(
            project.root, keep_answers(project, places), prompts._replace(related=related), outcomes
        )


def measure(folder: Path, scratch: Path) -> Iterator[Figure]:
    usual, few, many = (defaultdict[str, list[bool]](list) for _ in range(3))
    for project in answered_projects(folder, scratch):
        prompts, everything = prompts_of(folder, project), range(len(project.answers))
        _ask(project.root, keep_answers(project, everything), prompts, usual)
        _with_few(project, prompts, few)
        shutil.rmtree(project.root / ".auwai")
        kept = keep_answers(project, everything)
        only_code = shutil.ignore_patterns("locale", "static", "templates")
        shutil.copytree(fetched(DJANGO) / "django", project.root / "django", ignore=only_code)
        make_notes(project.root, "django", _MANY - len(kept))
        _ask(project.root, kept, prompts, many)
    for name, target in _TARGETS.items():
        others = f"{mean(few[name]):.2f} among {_FEW} notes, {mean(many[name]):.2f} among {_MANY:,}"
        yield Figure(name, mean(usual[name]), detail=others, at_least=target)


def measure_speed(scratch: Path) -> Iterator[Figure]:
    root = speed.settled_django(scratch / "django")
    make_notes(root, ".", _MOST)
    hook = ["hook", "claude-code", "--remember"]
    timings = {
        "recall": speed.against_floor(root, ["recall", _QUESTION]),
        "The prompt's hook": speed.against_floor(root, hook, lambda: _event(root, _QUESTION)),
        "search": speed.against_floor(root, ["search", _QUESTION]),
        "read": speed.against_floor(root, ["read", "django/contrib/auth/__init__.py:1-200"]),
    }
    for name, timing in timings.items():
        yield timing.figure(
            f"{name}, among {_MOST:,} notes", None if name in ("read", "search") else 4
        )

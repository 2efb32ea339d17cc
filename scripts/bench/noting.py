"""Fills a ledger with notes: the answers of the benchmark, or many that are made from code."""

import json
import random
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from auwai import Auwai
from auwai.anchors.location import anchor_at
from auwai.checkout.spans import Span
from auwai.ledger import chunks, definitions, notes
from auwai.ledger.notes import Part, StoredNote
from auwai.workspace import open_workspace
from auwai_protocol import ids
from auwai_protocol.freshness import Cited
from scripts.bench.answers import Answered

_SENTENCES, _WORDS = 6, 25  # of a made note, which is then as long as an agent's answer


class Prompts(NamedTuple):
    """What a colleague might type later."""

    related: list[tuple[str, set[int]]]  # each with the places of the answers that would help
    unanswered: list[str]
    chores: list[str]


def prompts_of(folder: Path, project: Answered) -> Prompts:
    found = json.loads((folder / f"{project.name}-prompts.json").read_bytes())
    related = [(each["query"], set(each["answers"])) for each in found["related"]]
    return Prompts(related, found["unanswered"], found["chores"])


def keep_answers(project: Answered, places: Iterable[int]) -> dict[str, int]:
    """Verifies them in a session that has read everything. Returns the place of each note."""
    kept = {}
    with Auwai.open(project.root, session="writer") as repo:
        repo.read(*dict.fromkeys(chunk.path for chunk in repo.chunks()), max_bytes=0)
        for place in places:
            question, text = project.answers[place]
            if note_id := repo.verify(text, question=question).note_id:
                kept[note_id] = place
    return kept


def make_notes(root: Path, within: str, count: int) -> None:
    """Each is about a function, in the words of that function and of those that follow it."""
    with open_workspace(root) as work:
        work.refresh()
        ledger = work.ledger
        with ledger.writing():
            found = [it for it in definitions.under(ledger, within) if it.kind != "variable"]
            for at in random.Random(0).sample(range(len(found) - _SENTENCES), count):
                spans = [Span(*each[:3]) for each in found[at : at + _SENTENCES]]
                parts = [
                    Part(f"{' '.join(words[:_WORDS])} ({span}).", "verified", (place,))
                    for place, span in enumerate(spans)
                    for words in [re.findall(r"\w{2,}", " ".join(chunks.lines_at(ledger, span)))]
                ]
                cited = [Cited(*anchor_at(ledger, span)) for span in spans]
                note_id, question = ids.digest("made", at), f"What does {found[at].name} do?"
                origin = work.snapshot, None, "teammate", "team", at
                notes.save(
                    ledger, StoredNote(note_id, "answer", question, parts, cited, 1, False, *origin)
                )

"""Facts."""

from auwai.facts.fact import Fact
from auwai.facts.sharing import BuildReport
from auwai.text.phrases import count, framed, one_line, place, signature
from auwai.text.view import Table, View


def build_view(report: BuildReport) -> View:
    return View([f"{count(report.facts, 'fact')}; built {count(report.built_chunks, 'chunk')}."])


def facts_view(found: list[Fact]) -> View:
    table = Table(("Kind", "Where", "Fact"), map(_cells, found))
    return View(map(_row, found), [] if found else ["No fact matches."], table)


def fact_view(fact: Fact) -> View:
    return View([_row(fact)])


def _cells(fact: Fact) -> tuple[str, str, str]:
    text = one_line(fact.text)
    if fact.principal or fact.source == "agent":
        text = f"{framed(text)}  [{fact.source}: {signature(fact.author, fact.principal)}]"
    where = place(fact.path, fact.start_line, fact.end_line)
    return one_line(fact.kind) + " (stale)" * fact.stale, where, text


def _row(fact: Fact) -> str:
    kind, where, text = _cells(fact)
    return f"{where}  {kind}  {text}"

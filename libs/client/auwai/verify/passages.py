"""What one sentence or row cites, names and quotes, before its citations are given their files."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from auwai.notes.naming import without_notes
from auwai.verify.citations import Cited, citations_in, starts_with_lines
from auwai.verify.file_names import files_in
from auwai.verify.names import Names
from auwai.verify.placing import Lead
from auwai.verify.sentences import CODE
from auwai.verify.stances import REACH, stance_of
from auwai.verify.statement import Code, Fragment, Stance, Statement

# Without backticks a name is never checked, but it still tells which file is meant.
_IDENTIFIER = re.compile(
    r"(?a)(?<![\w/.-])(?=[\w.]{0,80}?(?:_|[a-z][A-Z]))\w++(?:\.\w++)*+(?![/-]|:\d)"
)
_BEFORE_A_FILE = re.compile(r"(?i)(?:\d of|\bin|\bsee|\bfile:?|^[\d.]*)[ *]*$")


@dataclass
class Passage:
    """A statement that is still being read."""

    statement: Statement = field(default_factory=Statement)
    leads: list[Lead] = field(default_factory=list)  # in the order of the text
    cites: bool = False
    has_words: bool = False  # beside its citations
    is_title: bool = False


def passage_of(fragments: list[Fragment], names: Names) -> Passage:
    statement, runs, size = Statement(), [""], 0
    quoted: dict[int, str] = {}  # by where each stands in the text
    for fragment, after in zip(fragments, [*fragments[1:], Fragment("prose", "")], strict=False):
        run = fragment.text.replace(CODE, "")
        if fragment.kind == "code" and _is_a_reference(run, runs[-1], after.text, names):
            fragment = Fragment("prose", run := f"`{run}`")
        elif fragment.kind == "code":
            lead = next((c for c in citations_in(run, names) if _heads_code(c)), None)
            stop = lead.stop if lead else 0  # as in `a.py:12: return None`
            code = re.sub(r"^\((.*)\)$", r"\1", run[stop:].lstrip(" :—")) if stop else fragment.text
            run = f"`{run[:stop]}`: {CODE}" if stop else CODE
            quoted[size + len(run) - 1] = code
        statement.fragments.append(fragment)
        runs.append(run)
        size += len(run)
    text = "".join(runs)
    cited = citations_in(text, names)
    code_at = _with_stances(text, quoted, cited)
    statement.code = list(code_at.values())
    placed: list[tuple[int, Lead]] = [*code_at.items(), *((c.stop, c) for c in cited)]
    placed += ((file.start, file) for file in files_in(text, names))
    identifiers = (each for each in _IDENTIFIER.finditer(text) if not names.namesakes(each[0]))
    placed += ((each.start(), Code(each[0], "plain")) for each in identifiers)
    leads = [lead for _, lead in sorted(placed, key=lambda each: each[0])]
    return Passage(statement, leads, bool(cited), _has_words(text, cited))


def _heads_code(cited: Cited) -> bool:
    return not cited.start and bool(cited.spans[0].path)


def _with_stances(text: str, quoted: dict[int, str], cited: list[Cited]) -> dict[int, Code]:
    found: dict[int, Code] = {}
    starts, stop = [each.start for each in cited], 0
    stance: Stance | None = None
    for at, code in quoted.items():
        index = bisect_left(starts, at)
        since = text[max(cited[index - 1].stop, at - REACH) : at] if index else None
        until = text[at + 1 : min(starts[index], at + REACH)] if index < len(starts) else None
        before, after = text[max(stop, at - REACH) : at], text[at + 1 : at + REACH]
        stance, stop = stance_of(code, before, after, stance, (since, until)), at + 1
        found[at] = Code(code, stance)
    return found


def _is_a_reference(code: str, before: str, after: str, names: Names) -> bool:
    """Whether text in backticks is no code, but a path, a citation or a part of one."""
    if names.candidates(code) or names.is_folder(code) or re.fullmatch(r"#?[:L]\d[\dL\W]*", code):
        return True
    if names.looks_like_a_file(code) and after.lstrip("*").startswith(":"):
        return starts_with_lines(after)
    if names.is_invented(code):
        return "/" in code or starts_with_lines(after) or bool(_BEFORE_A_FILE.search(before[-12:]))
    context = "chunk " * before[-6:].lower().endswith("chunk ")
    cited = citations_in(context + code, names)
    return bool(cited) and not _has_words(context + code, cited)


def _has_words(text: str, cited: list[Cited]) -> bool:
    stops, starts = [0, *(each.stop for each in cited)], [*(each.start for each in cited), None]
    text = without_notes(text)
    rest = "".join(text[stop:start] for stop, start in zip(stops, starts, strict=True))
    return CODE in rest or any(map(str.isalpha, rest.replace("file://", "").replace("F:", "")))

"""`auwai verify`: judges each statement of an answer, and records it as a claim."""

import json
import re
from functools import cache, lru_cache, partial
from pathlib import PurePosixPath
from typing import NamedTuple

from auwai.checkout import canonical, spellings
from auwai.errors import BadInput
from auwai.facts.search import search_facts
from auwai.ledger import chunks, now
from auwai.ledger.chunks import Span
from auwai.verify import claims, quotes
from auwai.verify.answers import Piece, Statement, statements
from auwai.verify.claims import Claim, StoredClaim
from auwai.verify.evidence import examine
from auwai.workspace import Workspace
from auwai_protocol import ids, limits

LARGEST_ANSWER = 256 * 1024

# `nothing.py:3` cites a file that is missing, while `example.com:80` cites nothing.
_SOURCE_SUFFIXES = """
    .c .cc .cfg .cjs .cpp .cs .css .go .h .hpp .html .ini .java .js .json .jsx .kt .lua .md .mjs
    .php .proto .py .rb .rs .rst .scala .sh .sql .swift .tf .toml .ts .tsx .txt .vue
    .xml .yaml .yml
"""
_BARE_NAMES = ("Dockerfile", "Gemfile", "Jenkinsfile", "Makefile")
_PLAIN_PATH = re.compile(r"[\w./\\@~+-]+\.[A-Za-z]\w{0,9}")


class Verdict(NamedTuple):
    answer_id: str
    ok: bool
    claims: list[Claim]


def verify(workspace: Workspace, markdown: str, *, strict: bool) -> Verdict:
    ledger, session = workspace.ledger, workspace.session.name
    answer_id = ids.digest(ledger.meta["ledger_id"], session, workspace.author, markdown.strip())
    checker, recorded_at = _Checker(workspace), now()
    found = statements(markdown, checker.names_a_file)
    with ledger.reading():
        recorded = [
            checker.claim(answer_id, position, statement, recorded_at)
            for position, statement in enumerate(found)
        ]
    with ledger.writing():
        for claim in recorded:
            claims.save(ledger, claim)
    statuses = {claim.status for claim in recorded}
    ok = (statuses if strict else statuses - {"uncited"}) == {"verified"}
    return Verdict(answer_id, ok, [claims.shown(ledger, claim) for claim in recorded])


class _Checker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._ledger = workspace, workspace.ledger
        self._paths = set(self._ledger.column("SELECT path FROM files"))
        self._by_name: dict[str, list[str]] = {}
        for path in self._paths:
            self._by_name.setdefault(path.rpartition("/")[2], []).append(path)
        self._suffixes = {PurePosixPath(name).suffix for name in self._by_name}
        self._suffixes.update(_SOURCE_SUFFIXES.split())
        self._path_of = cache(self._find_path)
        self._words_of = cache(self._file_words)
        self._examine = cache(partial(examine, self._ledger, workspace.session.name))
        self._code_at = lru_cache(maxsize=64)(self._squeezed_lines)

    def names_a_file(self, typed: str) -> bool:
        if self._path_of(typed) or typed.rpartition("/")[2] in _BARE_NAMES:
            return True
        looks_like_one = (
            "/" in typed or "\\" in typed or PurePosixPath(typed).suffix in self._suffixes
        )
        return looks_like_one and bool(_PLAIN_PATH.fullmatch(typed))

    def claim(self, answer_id: str, position: int, said: Statement, at: int) -> StoredClaim:
        session = self._workspace.session.name
        spans = dict.fromkeys(s._replace(path=self._path_of(s.path) or s.path) for s in said.cited)
        if len(spans) > limits.CITATIONS_PER_CLAIM:
            raise BadInput(f"one statement has over {limits.CITATIONS_PER_CLAIM} citations")
        evidence = list(map(self._examine, spans))
        misquotes = self._misquotes(said.quotes, [each.span for each in evidence if each.anchor])
        return StoredClaim(
            claim_id=ids.digest(answer_id, position),
            answer_id=answer_id,
            position=position,
            text=said.wording()[: limits.NOTE_CHARS],
            shared_text=said.wording(self._without_quote)[: limits.NOTE_CHARS],
            status=claims.verdict(evidence, misquotes),
            evidence=json.dumps(evidence),
            misquotes=json.dumps(misquotes),
            snapshot=self._workspace.snapshot,
            session=session,
            author=self._workspace.author,
            created_at=at,
        )

    def _find_path(self, typed: str) -> str | None:
        """The file that is meant: by its path, or by an ending that no other path has."""
        ending = "/" + canonical(typed).replace("\\", "/")
        namesakes = self._by_name.get(ending.rpartition("/")[2], [])
        if not namesakes:
            return None
        exact = [path for path in spellings(self._workspace.root, typed) if path in self._paths]
        found = exact[:1] or [path for path in namesakes if path.endswith(ending)]
        return found[0] if len(found) == 1 else None

    def _file_words(self, path: str) -> frozenset[str]:
        file = chunks.whole_file(self._ledger, path)
        return quotes.words_in(
            "\n".join([path, *(chunks.lines_at(self._ledger, file) if file else ())])
        )

    def _squeezed_lines(self, span: Span) -> str:
        return quotes.squeezed("".join(chunks.lines_at(self._ledger, span)))

    def _misquotes(self, quoted: list[str], spans: list[Span]) -> list[str]:
        code = [quote.strip() for quote in quoted if not self._path_of(quote.strip())]
        if not (code and spans):
            return []
        orders = {"".join(map(self._code_at, order)) for order in (spans, sorted(spans))}

        def is_there(quote: str) -> bool:
            # A sentence about a line names the function around it too, so a name may be anywhere.
            if quotes.name_in(quote):
                return quotes.is_named(quote, [self._words_of(span.path) for span in spans])
            return any(quotes.is_held(quote, lines) for lines in orders)

        return [quote for quote in code if not is_there(quote)]

    def _without_quote(self, piece: Piece) -> str:
        """Code stays on this machine. A path may leave it, and so may a name that a fact has."""
        if piece.kind == "prose" or self._path_of(piece.text):
            return str(piece)
        name = quotes.name_in(piece.text[: limits.QUERY_CHARS])
        known = name and search_facts(self._ledger, name, None, 1, include_stale=False)
        return str(piece) if known and len(piece.text) <= limits.FACT_CHARS else "[code]"

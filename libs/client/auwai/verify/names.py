"""What a word of an answer names: a file of the checkout, a chunk, or neither."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import cache, cached_property
from pathlib import PurePosixPath

from auwai.arguments import by_prefix
from auwai.checkout.root import canonical
from auwai.checkout.spans import Chunk, Span
from auwai.errors import BadInput
from auwai.ledger import chunks, files, reads
from auwai.verify.sources import Sources
from auwai.workspace import Workspace

CHUNK_ID = r"[0-9a-f]{8,32}"

# `nothing.py:3` cites a file that is missing, while `example.com:80` cites nothing.
_CODE_SUFFIXES = """
    .cc .cjs .cpp .cs .go .hpp .java .js .jsx .kt .lua .mjs .php .py .rb .rs .scala .swift .ts .tsx
    .vue
"""
# These end attributes too, as in `response.json`.
_OTHER_SUFFIXES = """
    .c .cfg .css .h .html .ini .json .md .proto .rst .sh .sql .tf .toml .txt .xml .yaml .yml
"""
# A checkout may well have files that end like hosts, such as `Dockerfile.dev` and `sites/a.com`.
_HOST_SUFFIXES = """
    .ai .app .cloud .com .corp .db .default .dev .edu .example .gov .internal .io .lan .local
    .localhost .net .org .prod .production .service .staging .svc .test
"""
_BARE_NAMES = ("Dockerfile", "Gemfile", "Jenkinsfile", "Makefile")
_PLAIN_PATH = re.compile(r"(?:[A-Za-z]:)?[\w./\\@~+-]+\.[A-Za-z]\w{0,9}")
_WEB_VIEW = r"https?://{repo}(?:/-)?/blob/(?P<rest>[^?]+)(?:\?.*)?"  # as GitHub's and GitLab's


class Names:
    """Tells what the words of an answer name in one checkout."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._ledger = workspace, workspace.ledger
        self.sources = Sources(workspace.ledger)
        self._paths = set(files.paths(self._ledger))
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._paths):
            self._by_name[_name(path)].append(path)
        suffixes = {PurePosixPath(name).suffix for name in self._by_name}
        suffixes.update(_CODE_SUFFIXES.split(), _OTHER_SUFFIXES.split())
        self._suffixes = suffixes - {*_HOST_SUFFIXES.split()}
        self.candidates = cache(self._candidates)

    def path_of(self, typed: str) -> str | None:
        """The file that is meant: by its path, or by an ending that no other path has."""
        found = self.candidates(typed)
        return found[0] if len(found) == 1 else None

    def namesakes(self, typed: str) -> list[str]:
        return self._by_name.get(_name(canonical(typed).replace("\\", "/")), [])

    def is_file(self, typed: str, line: int = 1) -> bool:
        """A plain word must fit more than a name: `web:8080` is a host, even beside `bin/web`."""
        if not self.candidates(typed) or typed.isdigit():
            return False
        is_plain = not re.search(r"[./\\]", typed) and typed not in _BARE_NAMES
        return not is_plain or self.has_line(typed, line)

    def has_line(self, typed: str, line: int) -> bool:
        return any(line <= self.sources.length(path) for path in self.candidates(typed))

    @cached_property
    def read_paths(self) -> set[str]:
        """The files of which the session has read anything."""
        session = self._workspace.session.name
        return {read.chunk.path for read in reads.of_session(self._ledger, session)}

    def has_seen(self, span: Span) -> bool:
        return reads.has_seen(self._ledger, self._workspace.session.name, span)

    def looks_like_a_file(self, typed: str) -> bool:
        suffix = PurePosixPath(typed).suffix
        in_folder = re.search(r"\w[/\\]", typed) and suffix not in _HOST_SUFFIXES.split()
        is_plain = _PLAIN_PATH.fullmatch(typed) and (in_folder or suffix in self._suffixes)
        return bool(is_plain) or (_name(typed) in _BARE_NAMES and "://" not in typed)

    def is_invented(self, typed: str) -> bool:
        """Whether it is meant as a source file, unlike a `self.key` or `data/a.csv` in the code."""
        if not self.looks_like_a_file(typed) or self.candidates(typed):
            return False
        is_code = PurePosixPath(typed).suffix in _CODE_SUFFIXES.split()
        return is_code or not (typed.startswith(("self.", "this.")) or self.sources.holding(typed))

    def is_folder(self, typed: str) -> bool:
        return "/" in typed and typed.removeprefix("./").rstrip("/") in self._folders

    def chunk(self, prefix: str) -> Chunk | None:
        """The one chunk with such an id. It may have left the tree."""
        with suppress(BadInput):
            return by_prefix("chunk", prefix, chunks.by_id_prefix(self._ledger, prefix))
        return None

    @cached_property
    def _folders(self) -> set[str]:
        """Each by its path, and by every ending of that."""
        folders = {f.parts for path in self._paths for f in PurePosixPath(path).parents}
        return {"/".join(parts[start:]) for parts in folders for start in range(len(parts))}

    def _candidates(self, typed: str) -> list[str]:
        if "://" in typed:
            return self._in_web_view(typed)
        namesakes = self.namesakes(typed)
        if not namesakes:
            return []
        ending = "/" + canonical(typed).replace("\\", "/").removeprefix(".../")
        exact = [path for path in self._workspace.spellings(typed) if path in self._paths]
        return exact[:1] or [path for path in namesakes if path.endswith(ending)]

    def _in_web_view(self, url: str) -> list[str]:
        """Only this repository's pages. A branch's name may have slashes, so any split may do."""
        if "/blob/" not in url:
            return []
        pattern = _WEB_VIEW.format(repo=re.escape(self._workspace.repo_id))
        page = re.fullmatch(pattern, url, re.IGNORECASE)
        parts = canonical(page["rest"]).split("/") if page else []
        endings = ("/".join(parts[start:]) for start in range(1, len(parts)))
        return [path for path in endings if path in self._paths][:1]


def _name(path: str) -> str:
    return path.rpartition("/")[2]

"""`.auwai/config.toml`, under the environment variables that beat it."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from auwai.advice import Argument
from auwai.arguments import SESSION_DAYS
from auwai.checkout import git
from auwai.checkout.root import HOME
from auwai.errors import ConfigError
from auwai_protocol import limits

FILE_NAME = "config.toml"
QUEUE_KEYS = ("queue", "queue_url", "queue_name")
KNOWLEDGE_KEYS = ("mode", "url", "repo_id", "token_env", "token_command", *QUEUE_KEYS)

_TABLES = ("knowledge", "notes", "packs", "retention")
_LARGEST_FILE = 1024 * 1024


class PackRule(NamedTuple):
    """The globs that choose a pack's files."""

    include: list[str]
    exclude: list[str]


class NotesRule(NamedTuple):
    """Whether notes leave this machine, and whose are offered. None stands for anyone's."""

    share: bool = True
    principals: list[str] | None = None
    authors: list[str] | None = None

    def offers(self, author: str, principal: str | None) -> bool:
        """What was written in this ledger is always offered."""
        allowed = ((principal, self.principals), (author, self.authors))
        return not principal or all(names is None or name in names for name, names in allowed)


class RetentionRule(NamedTuple):
    """For how long the ledger keeps what sessions leave behind."""

    session_days: int | None = SESSION_DAYS.default  # None for ever


class Config(NamedTuple):
    """A checkout's settings."""

    path: Path
    knowledge: Mapping[str, str]  # as the file has it
    packs: Mapping[str, PackRule]
    notes: NotesRule = NotesRule()
    retention: RetentionRule = RetentionRule()

    @property
    def url_override(self) -> str:
        return os.environ.get("AUWAI_KNOWLEDGE_URL", "").strip()

    @property
    def url(self) -> str:
        return self.url_override or self.knowledge.get("url", "")

    @property
    def repo_id(self) -> str:
        return os.environ.get("AUWAI_REPO_ID", "").strip() or self.knowledge.get("repo_id", "")

    @property
    def token_env(self) -> str:
        return self.knowledge.get("token_env") or "AUWAI_KNOWLEDGE_TOKEN"

    @property
    def token_in_environment(self) -> str:
        """An agent may hand its MCP server a variable that is not set as the reference to it."""
        name = self.token_env
        token = os.environ.get(name, "").strip()
        return "" if token in (f"${name}", f"${{{name}}}", f"${{env:{name}}}") else token

    @property
    def command_override(self) -> str:
        return os.environ.get("AUWAI_TOKEN_COMMAND", "").strip()

    @property
    def token_command(self) -> str:
        """The one in force. A token in the environment beats any."""
        command = self.command_override or self.knowledge.get("token_command", "")
        return "" if self.token_in_environment else command

    @property
    def is_team(self) -> bool:
        """An explicit `mode = "local"` holds whatever the environment says."""
        mode = self.knowledge.get("mode")
        return mode == "team" if mode else bool(self.url_override)


def config_of(root: Path) -> Config:
    own = root / HOME / FILE_NAME
    if not own.exists() and (main := git.main_worktree(root)):
        return read_config(main / HOME / FILE_NAME)
    return read_config(own)


def read_config(path: Path) -> Config:
    if not path.exists():
        return Config(path, {}, {})
    import tomllib  # slow to load, and a local checkout needs no config

    try:
        document = _table("", tomllib.loads(config_text(path)), _TABLES)
        packs = _table("packs.", document.get("packs", {}), None)
        return Config(
            path,
            _knowledge(document.get("knowledge", {})),
            {name: _pack(f"packs.{name}.", rule) for name, rule in packs.items()},
            _notes(document.get("notes", {})),
            _retention(document.get("retention", {})),
        )
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path} is not valid TOML: {error}") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8; save it with that encoding") from None
    except RecursionError:
        raise ConfigError(f"{path} is nested too deeply") from None
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None


def config_text(path: Path) -> str:
    if path.stat().st_size > _LARGEST_FILE:
        raise ConfigError(f"it is larger than {_LARGEST_FILE:,} bytes")
    return path.read_text(encoding="utf-8-sig")


def checked_url(name: str | Argument, url: str) -> str:
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna")  # which fails on an empty or overlong label
        usable = parts.scheme in ("http", "https") and host and b"%" not in host and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"[^!-~]|[?#]", url):
        raise ConfigError(name, " must be an address like https://auwai.example.com")
    if "@" in parts.netloc:
        raise ConfigError(name, " must not hold credentials; the token goes in the environment")
    return url.rstrip("/")


def checked_repo_id(name: str | Argument, repo_id: str) -> str:
    if not (0 < len(repo_id) <= limits.REPO_ID_CHARS and repo_id.isprintable()):
        raise ConfigError(name, f" must be 1 to {limits.REPO_ID_CHARS} printable characters")
    return repo_id


def _table(prefix: str, value: object, keys: tuple[str, ...] | None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ConfigError(f"{prefix[:-1]} must be a table, written as [{prefix[:-1]}]")
    for key in value:
        if keys and key not in keys:
            raise ConfigError(f"unknown key {prefix}{key}; the keys here are {', '.join(keys)}")
    return value


def _knowledge(value: object) -> dict[str, str]:
    table = _table("knowledge.", value, KNOWLEDGE_KEYS)
    for key, text in table.items():
        if not isinstance(text, str):
            raise ConfigError(f"knowledge.{key} must be a string in quotes")
    table = {key: text.strip() for key, text in table.items() if text.strip()}
    if "mode" in table:
        table["mode"] = table["mode"].lower()
        if table["mode"] not in ("local", "team"):
            raise ConfigError('knowledge.mode must be "local" or "team"')
    if not re.fullmatch(r"[A-Z_a-z]\w*", table.get("token_env", "_"), re.ASCII):
        raise ConfigError("knowledge.token_env must name an environment variable, not hold a token")
    if "\0" in table.get("token_command", ""):
        raise ConfigError("knowledge.token_command must not hold a NUL")
    if "url" in table:
        table["url"] = checked_url("knowledge.url", table["url"])
    return table


def _notes(value: object) -> NotesRule:
    table = _table("notes.", value, NotesRule._fields)
    if not isinstance(table.get("share", True), bool):
        raise ConfigError("notes.share must be true or false, without quotes")
    for key in table.keys() - {"share"}:
        if not _is_list_of_strings(table[key]):
            raise ConfigError(f'notes.{key} must be a list of names, like ["reviewers"]')
    return NotesRule(**table)


def _retention(value: object) -> RetentionRule:
    rule = RetentionRule(**(table := _table("retention.", value, RetentionRule._fields)))
    if table.get("session_days") == "forever":
        return RetentionRule(None)
    if type(rule.session_days) is not int or rule.session_days < 1:
        raise ConfigError('retention.session_days must be a whole number from 1 up, or "forever"')
    return rule


def _is_list_of_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _pack(prefix: str, value: object) -> PackRule:
    table = _table(prefix, value, PackRule._fields)
    for key, globs in table.items():
        if not _is_list_of_strings(globs):
            raise ConfigError(f'{prefix}{key} must be a list of globs, like ["src/**"]')
    return PackRule(table.get("include", ["*"]), table.get("exclude", []))

"""Works out every file's new text before any is written, and keeps what it needs to go back."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from auwai.agents.hosts import agent_named
from auwai.agents.hosts.parts import Hooks, Part, Setup
from auwai.agents.install import edits
from auwai.agents.install.json_entries import installed_commands
from auwai.checkout.config import config_of
from auwai.checkout.root import HOME, make_home
from auwai.errors import ConfigError
from auwai_protocol import ids

_LARGEST_FILE = 1024 * 1024
_BOM = "\ufeff"


class Change(NamedTuple):
    """One file's text before and after an install or uninstall. None stands for no file."""

    path: str
    old: str | None
    new: str | None
    original: str | None  # the file without Auwai

    @property
    def action(self) -> str:
        if self.old == self.new:
            return "unchanged"
        return "create" if self.old is None else "delete" if self.new is None else "update"


def setup_for(root: Path, agent: str, gate: bool | None, remember: bool | None) -> Setup:
    """What is not asked for or against stays as it is. A first choice to remember is yes."""
    setup = Setup(agent, False, False, config_of(root).token_env)
    (part,) = (each for each in agent_named(agent).parts(setup) if isinstance(each, Hooks))
    with _about(part.path):
        commands = installed_commands(part, (_read(root, part.path) or "").removeprefix(_BOM))
    if gate is None:
        gate = any("--gate" in command for command in commands.values())
    if remember is None:  # a release that had no such choice had no hook for prompts either
        remember = "--remember" in commands.get(part.prompt_event, "--remember")
    return setup._replace(gate=gate, remember=remember)


def plan(root: Path, setup: Setup, *, uninstall: bool) -> list[Change]:
    by_file = groupby(agent_named(setup.agent).parts(setup), lambda part: part.path)
    return [_change(root, path, list(parts), uninstall) for path, parts in by_file]


def apply(root: Path, changes: Sequence[Change]) -> None:
    make_home(root)  # which also marks a folder that is no git checkout, for the hooks
    for path, old, new, original in changes:
        if old == new:
            continue
        file = (root / path).resolve()
        if new is None:
            file.unlink()
            with suppress(OSError):
                for folder in Path(path).parents[:-1]:
                    (root / folder).rmdir()
        else:
            if new != original:
                _write(_memo(root, path, new), json.dumps(original), mode=0o600)
            _write(file, new)
        if old is not None:
            _memo(root, path, old).unlink(missing_ok=True)


def _change(root: Path, path: str, parts: list[Part], uninstall: bool) -> Change:
    with _about(path):
        old = _read(root, path)
        text = (old or "").removeprefix(_BOM)
        mark = (old or "").removesuffix(text)
        try:
            original = None if old is None else _original_in(_memo(root, path, old))
        except (OSError, ValueError, RecursionError):  # no memo, or a damaged one
            rest = edits.removed(parts, text)
            original = None if rest is None else mark + rest
        new = original if uninstall else mark + edits.added(parts, text)
    return Change(path, old, new, original)


def _memo(root: Path, path: str, installed: str) -> Path:
    """Holds the file as it was, for as long as nobody edits what was installed.

    Taking entries out cannot tell an empty file from none, or restore an empty list.
    """
    return root / HOME / "installed" / f"{ids.digest(path, installed)}.json"


def _original_in(memo: Path) -> str | None:
    original = json.loads(memo.read_bytes())
    if original is not None and not isinstance(original, str):
        raise ValueError("a memo holds a text or null")
    return original


@contextmanager
def _about(path: str) -> Iterator[None]:
    try:
        yield
    except (ConfigError, RecursionError) as error:
        reason = error if isinstance(error, ConfigError) else "it is nested too deeply"
        raise ConfigError(f"{path}: {reason}. Nothing was written") from None


def _read(root: Path, path: str) -> str | None:
    file = root / path
    if not file.resolve().is_relative_to(root):
        raise ConfigError("a link leads it out of the checkout")
    try:
        if file.stat().st_size > _LARGEST_FILE:
            raise ConfigError(f"it is larger than {_LARGEST_FILE:,} bytes")
        return file.read_bytes().decode()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ConfigError(str(error.strerror)) from None
    except UnicodeDecodeError:
        raise ConfigError("it is not UTF-8; save it with that encoding") from None


def _write(file: Path, text: str, mode: int = 0o666) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.draft")
    draft.touch(mode)
    if file.exists():
        shutil.copymode(file, draft)
    draft.write_bytes(text.encode())
    draft.replace(file)

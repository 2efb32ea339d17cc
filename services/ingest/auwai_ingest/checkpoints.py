"""Checkpoints, by which a caller learns that the service has lost what it once had.

Serials alone cannot show it: a restored database gives the same ones out again. So they are given
in epochs. A connection carries an epoch on only while it finds the repository as it left it, and a
checkpoint stands if its epoch is here and got as far as its serial.
"""

import hmac
import secrets
from typing import Literal
from weakref import WeakKeyDictionary

from auwai_adapters.database import Connection
from auwai_ingest.tables.repos import EPOCHS, EpochRow, RepoRow

DAY = 24 * 3600 * 1000
PROOF_MILLIS = 30 * DAY  # for which a lost checkpoint lets its holder bring records back
_YOUTH_MILLIS = 14 * DAY  # for which a new repository takes its callers' word for what it had

# What a caller has shown of a loss: a lost checkpoint that this repository gave out, or only that
# the repository is new and so may have been emptied.
Loss = Literal["proven", "possible"]

_last_written: WeakKeyDictionary[Connection, dict[str, tuple[str, int]]] = WeakKeyDictionary()


async def advanced(db: Connection, repo: RepoRow, last_serial: int, now: int) -> RepoRow:
    """The row of a locked repository, once this connection has given out some more serials."""
    written = _last_written.setdefault(db, {})
    if written.get(repo.repo_id) != (repo.epoch, repo.last_serial):
        await EPOCHS.put(db, [EpochRow(repo.repo_id, repo.epoch, repo.last_serial, now)])
        repo = repo._replace(epoch=secrets.token_hex(8))
    written[repo.repo_id] = repo.epoch, last_serial
    return repo._replace(last_serial=last_serial)


async def has_reached(db: Connection, repo: RepoRow, history: str, epoch: str, serial: int) -> bool:
    if history != repo.history:
        return False
    if epoch == repo.epoch:
        return serial <= repo.last_serial
    ended = await EPOCHS.find(db, "epoch", [epoch], repo_id=repo.repo_id)
    return any(serial <= each.last_serial for each in ended)


def checkpoint_of(repo: RepoRow, now: int) -> str:
    body = f"{repo.history}.{repo.epoch}.{repo.last_serial}.{now // DAY}"
    return f"{body}.{_seal(repo, body)}"


async def is_lost(db: Connection, repo: RepoRow, checkpoint: str | None) -> bool:
    """A ledger of release 1.0 has kept only the history's id, which it may give in place of one."""
    match (checkpoint or "").split("."):
        case ["", *_]:  # none, or one from before the repository's first write
            return False
        case [history, epoch, serial, _, _] if serial.isascii() and serial.isdecimal():
            return not await has_reached(db, repo, history, epoch, int(serial))
    return checkpoint != repo.told_history


def is_young(repo: RepoRow, now: int) -> bool:
    return now - repo.began_at < _YOUTH_MILLIS


async def loss_shown_by(db: Connection, repo: RepoRow, checkpoint: str, now: int) -> Loss | None:
    if not await is_lost(db, repo, checkpoint):
        return None
    body, _, seal = checkpoint.rpartition(".")
    is_ours = repo.secret and hmac.compare_digest(seal.encode(), _seal(repo, body).encode())
    if is_ours and now - int(body.rpartition(".")[2]) * DAY < PROOF_MILLIS:
        return "proven"
    return "possible" if is_young(repo, now) else None


def _seal(repo: RepoRow, body: str) -> str:
    return hmac.new(repo.secret.encode(), body.encode(), "sha256").hexdigest()[:24]

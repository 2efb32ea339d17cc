"""The client's errors. Each message says what is wrong and, where it can, what to do."""

from collections.abc import Iterator
from contextlib import contextmanager

from auwai_protocol.errors import ErrorCode, SetupError, StoreUnreachable


class AuwaiError(Exception):
    code = "failed"  # what `--json` reports


class BadInput(AuwaiError):
    """An argument is malformed or past a limit."""

    code = "bad_input"


class NotFound(AuwaiError):
    code = "not_found"


class ConfigError(AuwaiError):
    code = "config"


class LedgerError(AuwaiError):
    code = "ledger"


class Unreachable(AuwaiError):
    """No answer came, or it did not come from the knowledge service."""

    code = "unreachable"


class Refused(AuwaiError):
    """The service, or the ledger in its place, turned a request down."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code = code


@contextmanager
def checking_options() -> Iterator[None]:
    """A setting that this block refuses was given as an option, so it is wrong usage."""
    try:
        yield
    except StoreUnreachable:
        raise
    except (ConfigError, SetupError) as error:
        raise BadInput(str(error)) from None


def bounded(what: str, text: str, limit: int) -> str:
    """`text` without the space around it, if the service would take it too."""
    text = text.strip()
    if not text:
        raise BadInput(f"{what} is empty")
    if len(text) > limit:
        raise BadInput(f"{what} has {len(text):,} characters; the limit is {limit:,}")
    return text

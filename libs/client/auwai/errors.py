"""The client's errors. Each message says what is wrong and, where it can, what to do."""

from auwai.advice import Phrase, Wording
from auwai_protocol.errors import ErrorCode


class AuwaiError(Exception):
    """The root of all that Auwai raises. `code` names the kind of failure."""

    code = "failed"

    def __init__(self, *phrases: Phrase) -> None:
        super().__init__(*phrases)

    def __str__(self) -> str:
        return self.worded(Wording())

    def worded(self, wording: Wording) -> str:
        return wording.say(*self.args)


class BadInput(AuwaiError):
    """An argument is malformed, or past a limit."""

    code = "bad_input"


class Ambiguous(BadInput):
    """A name stands for several things."""


class NotFound(AuwaiError):
    """A file, a range of lines, an id, a plan or a commit does not exist."""

    code = "not_found"


class ConfigError(AuwaiError):
    """The config is malformed or not trusted, or team mode is needed and off."""

    code = "config"


class LedgerError(AuwaiError):
    """The ledger is damaged, too new, or another checkout's."""

    code = "ledger"


class SystemFailure(AuwaiError):
    """The operating system refused something, as on a full disk."""

    code = "system"

    @classmethod
    def of(cls, error: OSError) -> "SystemFailure":
        place = f"{error.filename}: " if error.filename else ""
        return cls(f"{place}{error.strerror or error}")


class Unreachable(AuwaiError):
    """The service gave no answer, or something else answered in its place."""

    code = "unreachable"


class Refused(AuwaiError):
    """The service, or the ledger in its place, turned a request down. `code` is the service's."""

    @classmethod
    def of(cls, code: ErrorCode, message: str) -> "Refused":
        refusal = cls(message)
        refusal.code = code
        return refusal

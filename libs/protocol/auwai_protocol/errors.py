"""The API's errors. A service raises `ApiError`; this table alone decides the HTTP status."""

from typing import Literal

ErrorCode = Literal[
    "bad_request",
    "unauthorized",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "lease_lost",
    "conflict",
    "too_slow",
    "too_large",
    "rate_limited",
    "internal",
    "unavailable",
]

HTTP_STATUS: dict[ErrorCode, int] = {
    "bad_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "lease_lost": 409,
    "conflict": 409,
    "too_slow": 408,
    "too_large": 413,
    "rate_limited": 429,
    "internal": 500,
    "unavailable": 503,
}


class ApiError(Exception):
    """A request that a service refuses or cannot serve, with the code that callers see."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class Overloaded(ApiError):
    """Too many requests are waiting already."""

    def __init__(self) -> None:
        super().__init__("unavailable", "the service is overloaded; try again shortly")


class SetupError(Exception):
    """The service cannot start, or `admin` cannot work. The message says why, in one line."""

    code = "setup"  # what `--json` reports


class BadSetting(SetupError):
    """An option of the service, or the variable that stands for it, is malformed or missing."""

    code = "bad_input"


class NotStored(SetupError):
    """The service's stores lack the repository or the finding that an operator named."""

    code = "not_found"


class StoreUnreachable(SetupError):
    """A database or a broker did not let the service in. It may be starting too."""

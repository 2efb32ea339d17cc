"""Lists come in pages. A cursor is the sort key of a page's last row, opaque to callers."""

import base64
from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field, TypeAdapter

from auwai_protocol import limits
from auwai_protocol.errors import ApiError
from auwai_protocol.fields import WITHOUT_NUL, Model, RepoId

Key = TypeVar("Key")
Serial = Annotated[int, Field(ge=0, lt=2**63)]
KeyText = Annotated[str, Field(pattern=WITHOUT_NUL)]


class PageQuery(Model):
    """Asks for one page of a list."""

    repo_id: RepoId | None = None
    limit: Annotated[int, Field(ge=1), AfterValidator(lambda n: min(n, limits.PAGE_ROWS))] = 100
    cursor: str | None = None


class Page(Model):
    """One page of a list, with the cursor of the next if there is more."""

    next_cursor: str | None = None


def write_cursor(shape: TypeAdapter[Key], key: Key) -> str:
    return base64.urlsafe_b64encode(shape.dump_json(key)).decode().rstrip("=")


def read_cursor(shape: TypeAdapter[Key], cursor: str) -> Key:
    try:
        return shape.validate_json(base64.urlsafe_b64decode(cursor + "=="))
    except ValueError:
        raise ApiError("bad_request", "cursor: not one that this route gave out") from None

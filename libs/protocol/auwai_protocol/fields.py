"""The field types of the wire models.

Free text is redacted by its type. The client builds a model before it sends and the gateway parses
one before anything is stored, so both redact, and no route can forget to.
"""

import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
)

from auwai_protocol import limits
from auwai_protocol.redaction import REDACTED, names_a_secret, redact

# PostgreSQL refuses NUL and UTF-8 has no lone surrogates. Settling both here keeps databases equal.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
WITHOUT_NUL = r"^[^\x00]*$"


class Model(BaseModel):
    """The base of every request and answer."""

    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)


def explain(error: ValidationError) -> str:
    """The first problem, by field name. Never the value, which may be a secret."""
    problem = error.errors(include_url=False, include_input=False)[0]
    message = problem["msg"].removeprefix("Value error, ")
    if problem.get("ctx", {}).get("pattern") == WITHOUT_NUL:
        message = "must not hold a NUL character"
    field = ".".join(map(str, problem["loc"]))
    return f"{field}: {message}" if field else message


def omitted_if_none() -> Any:
    return Field(default=None, exclude_if=lambda value: value is None)


@dataclass
class _Tally:
    count: int = 0


masked = _Tally()  # the secrets that this process's models have masked


def _clean(text: str) -> str:
    cleaned = redact(_UNSTORABLE.sub("\ufffd", text))
    if cleaned is not text:
        masked.count += max(cleaned.count(REDACTED) - text.count(REDACTED), 0)
    return cleaned


def _cleaned_within(limit: int) -> BeforeValidator:
    def clean(value: object) -> object:
        if isinstance(value, str) and len(value) <= limit:
            return _clean(value)[:limit]  # the mask may be longer than the secret
        return value

    return BeforeValidator(clean)


def _clean_json(value: Any, depth: int = 0) -> Any:
    if depth > limits.JSON_DEPTH:
        raise ValueError(f"must not be nested more than {limits.JSON_DEPTH} deep")
    match value:
        case str():
            return _clean(value)
        case list():
            return [_clean_json(item, depth + 1) for item in value]
        case dict():
            return {
                _clean(key): _mask(item) if _is_secret(key, item) else _clean_json(item, depth + 1)
                for key, item in value.items()
            }
        case float() if not math.isfinite(value):
            raise ValueError("must hold finite numbers only")
    return value


def _small_json(value: Any) -> Any:
    with suppress(RecursionError):  # `_clean_json` refuses it for its depth
        if len(json.dumps(value)) > limits.JSON_BYTES:
            raise ValueError(f"must not be longer than {limits.JSON_BYTES:,} bytes as JSON")
    return value


def _mask(secret: object) -> str:
    masked.count += secret != REDACTED
    return REDACTED


def _is_secret(key: str, value: object) -> bool:
    return type(value) in (str, int, float) and value != "" and names_a_secret(key)


_NO_NUL = Field(pattern=WITHOUT_NUL)

_Item = TypeVar("_Item")
# A request's list. Only its first problem is reported, and keeping a million would fill the memory.
Items = Annotated[list[_Item], Field(fail_fast=True)]
_Second = TypeVar("_Second")
# JSON has no tuples, and the gateway's strict parsing would not take a list for one.
Pair = Annotated[
    tuple[_Item, _Second], BeforeValidator(lambda it: tuple(it) if isinstance(it, list) else it)
]

Id = Annotated[str, Field(min_length=1, max_length=limits.ID_CHARS), _NO_NUL]
RepoId = Annotated[str, Field(min_length=1, max_length=limits.REPO_ID_CHARS), _NO_NUL]
Label = Annotated[str, Field(min_length=1, max_length=limits.REPO_ID_CHARS), _NO_NUL]
Kind = Annotated[str, Field(min_length=1, max_length=limits.KIND_CHARS), _NO_NUL]
FilePath = Annotated[str, Field(min_length=1, max_length=limits.PATH_CHARS), _NO_NUL]
IdOrEmpty = Annotated[str, Field(max_length=limits.ID_CHARS), _NO_NUL]
Line = Annotated[int, Field(ge=1, le=10**9)]
Count = Annotated[int, Field(ge=0, le=limits.COUNT)]
Millis = Annotated[int, Field(ge=0, le=10**15)]  # since 1970

FactText = Annotated[
    str, Field(min_length=1, max_length=limits.FACT_CHARS), _cleaned_within(limits.FACT_CHARS)
]
NoteText = Annotated[
    str, Field(min_length=1, max_length=limits.NOTE_CHARS), _cleaned_within(limits.NOTE_CHARS)
]
QuestionText = Annotated[
    str,
    Field(min_length=1, max_length=limits.QUESTION_CHARS),
    _cleaned_within(limits.QUESTION_CHARS),
]
ObjectionText = Annotated[
    str,
    Field(min_length=1, max_length=limits.OBJECTION_CHARS),
    _cleaned_within(limits.OBJECTION_CHARS),
]
CommentText = Annotated[
    str, Field(min_length=1, max_length=limits.COMMENT_CHARS), _cleaned_within(limits.COMMENT_CHARS)
]
_SMALL = AfterValidator(_small_json)  # before cleaning, which copies, and after, as masks lengthen
FreeJson = Annotated[Any, _SMALL, AfterValidator(_clean_json), _SMALL]

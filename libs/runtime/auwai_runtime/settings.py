"""The settings of `auwai serve`. Flags beat the environment, which beats the config file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from platformdirs import user_data_path
from pydantic import Field, HttpUrl, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from auwai_protocol.errors import SetupError
from auwai_protocol.fields import explain

DEFAULT_PORT = 8765


def _default_database() -> SecretStr:
    return SecretStr("sqlite://" + quote(str(user_data_path("auwai") / "knowledge.sqlite")))


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="AUWAI_", env_ignore_empty=True)

    role: Literal["all", "gateway", "ingest", "jobs"] = "all"
    host: str = "127.0.0.1"
    port: int = Field(default=DEFAULT_PORT, ge=0, le=65535)
    database: SecretStr = Field(default_factory=_default_database)
    queue: str = "db"
    queue_url: SecretStr = SecretStr("")
    queue_name: str = "auwai"
    knowledge_token: SecretStr | None = None
    auth_file: Path | None = None
    allow_anonymous: bool = False
    allow_anonymous_remote: bool = False
    max_body_bytes: int = Field(default=10 * 1024 * 1024, ge=1)
    ingest_url: HttpUrl | None = None
    jobs_url: HttpUrl | None = None
    internal_token: SecretStr | None = None

    @field_validator("port", mode="before")
    @classmethod
    def _not_a_service_link(cls, port: object) -> object:
        """Kubernetes sets AUWAI_PORT=tcp://… in every pod beside a Service named auwai."""
        return DEFAULT_PORT if str(port).startswith("tcp://") else port

    @field_validator("knowledge_token", "internal_token", mode="before")
    @classmethod
    def _without_padding(cls, token: object) -> object:
        """A token read from a file or a Secret often ends in a newline that no header can hold."""
        return token.strip() or None if isinstance(token, str) else token


def load_settings(flags: Mapping[str, Any], from_file: Mapping[str, Any]) -> Settings:
    """Both mappings hold only what the user gave."""
    unset = {k: v for k, v in from_file.items() if not os.environ.get(f"AUWAI_{k.upper()}")}
    try:
        return Settings(**{**unset, **flags})
    except ValidationError as error:
        name, _, problem = explain(error).partition(": ")
        raise SetupError(f"--{name.replace('_', '-')} (AUWAI_{name.upper()}): {problem}") from None

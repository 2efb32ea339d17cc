"""The settings of `auwai serve`. Flags beat the environment, which beats the config file."""

import ipaddress
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from platformdirs import user_data_path
from pydantic import Field, HttpUrl, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from auwai_protocol.errors import SetupError
from auwai_protocol.fields import explain

DEFAULT_PORT = 8765

# Each queue's own variables for its URL. They come after AUWAI_QUEUE_URL, and before the file.
_QUEUE_VARIABLES = {
    "redis": ("REDIS_URL",),
    "rabbitmq": ("RABBITMQ_URL",),
    "kafka": ("KAFKA_BOOTSTRAP_SERVERS", "KAFKA_URL"),
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _default_database() -> SecretStr:
    return SecretStr("sqlite://" + quote(str(user_data_path("auwai") / "knowledge.sqlite")))


class Settings(BaseSettings):
    """All that configures a service process. Each field has an `AUWAI_` variable."""

    model_config = SettingsConfigDict(
        env_prefix="AUWAI_", env_ignore_empty=True, allow_inf_nan=False
    )

    role: Literal["all", "gateway", "ingest", "jobs"] = "all"
    host: str = "127.0.0.1"
    port: int = Field(default=DEFAULT_PORT, ge=0, le=65535)
    database: SecretStr = Field(default_factory=_default_database)
    queue: str = "db"
    queue_url: SecretStr = SecretStr("")
    queue_name: str = Field(default="auwai", pattern=r"^[a-zA-Z0-9._-]{1,100}$")
    knowledge_token: SecretStr | None = None
    auth_file: Path | None = None
    allow_anonymous: bool = False
    allow_anonymous_remote: bool = False
    code_urls: str = ""
    max_body_bytes: int = Field(default=10 * 1024 * 1024, ge=1)
    rate_limit: int = Field(default=10_000, ge=0)  # about 20 a second for each of 512 agents
    idle_seconds: float = Field(default=75, gt=0)  # longer than the usual proxy's 60
    startup_seconds: float = Field(default=0, ge=0)
    drain_seconds: float = Field(default=0, ge=0)
    tls_cert: Path | None = None
    tls_key: Path | None = None
    metrics_port: int | None = Field(default=None, ge=0, le=65535)
    log_format: Literal["json", "text"] | None = None
    log_level: Literal["info", "warning", "error"] = "info"
    ingest_url: HttpUrl | None = None
    jobs_url: HttpUrl | None = None
    internal_token: SecretStr | None = None

    @field_validator("port", "metrics_port", mode="before")
    @classmethod
    def _not_a_service_link(cls, port: object, info: ValidationInfo) -> object:
        """Kubernetes sets AUWAI_PORT=tcp://… in every pod beside a Service named auwai."""
        default = DEFAULT_PORT if info.field_name == "port" else None
        return default if str(port).startswith("tcp://") else port

    @field_validator("database", "queue_url", mode="before")
    @classmethod
    def _trimmed(cls, url: object) -> object:
        return url.strip() if isinstance(url, str) else url

    @field_validator("role", "queue", "log_format", "log_level", mode="before")
    @classmethod
    def _in_any_case(cls, choice: object) -> object:
        return choice.strip().lower() if isinstance(choice, str) else choice

    @field_validator("knowledge_token", "internal_token", mode="before")
    @classmethod
    def _without_padding(cls, token: object) -> object:
        """A token read from a file or a Secret often ends in a newline that no header can hold."""
        return token.strip() or None if isinstance(token, str) else token

    @field_validator("tls_key")
    @classmethod
    def _with_its_certificate(cls, key: Path | None, info: ValidationInfo) -> Path | None:
        if key and not info.data.get("tls_cert"):
            raise ValueError("it needs --tls-cert")
        return key

    def required_queue_url(self) -> str:
        url = self.queue_url.get_secret_value()
        if not url and self.queue in _QUEUE_VARIABLES:
            variable = _QUEUE_VARIABLES[self.queue][0]
            raise SetupError(f"--queue {self.queue} needs --queue-url, or {variable}")
        return url


def load_settings(flags: Mapping[str, Any], from_file: Mapping[str, Any]) -> Settings:
    """Merge flags, environment and file. Both mappings hold only what the user gave."""
    unset = {k: v for k, v in from_file.items() if not os.environ.get(f"AUWAI_{k.upper()}")}
    try:
        settings = Settings(**{**unset, **flags})
        if "queue_url" not in flags and not os.environ.get("AUWAI_QUEUE_URL"):
            for variable in _QUEUE_VARIABLES.get(settings.queue, ()):
                if url := os.environ.get(variable):
                    return Settings(**{**unset, **flags, "queue_url": url})
        return settings
    except ValidationError as error:
        name, _, problem = explain(error).partition(": ")
        raise SetupError(f"--{name.replace('_', '-')} (AUWAI_{name.upper()}): {problem}") from None

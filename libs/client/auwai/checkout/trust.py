"""A config that git tracks arrived with the clone, so its author chose where tokens would go.

A command needs more: an archive or a copy brings a config that git does not track, so one is never
run from any file until it has been accepted. Acceptance is kept in the user's own state folder,
which no clone can write to.
"""

from pathlib import Path

from platformdirs import user_state_path

from auwai.advice import Step
from auwai.checkout import git
from auwai.checkout.config import Config
from auwai.errors import ConfigError
from auwai_protocol import ids


def _receipt(*terms: str) -> Path:
    return user_state_path("auwai") / "trusted" / ids.digest(*terms)


def _service_terms(config: Config) -> tuple[str, ...]:
    return config.knowledge.get("url", ""), config.token_env


def _command_terms(config: Config) -> tuple[str, ...]:
    return *_service_terms(config), config.token_command


def _trusts_service(config: Config) -> bool:
    if config.url_override or "url" not in config.knowledge:
        return True
    return _receipt(*_service_terms(config)).exists() or not git.tracks(config.path)


def _trusts_command(config: Config) -> bool:
    if config.command_override or not config.token_command:
        return True
    return _receipt(*_command_terms(config)).exists()


def is_trusted(config: Config) -> bool:
    return _trusts_command(config) and _trusts_service(config)


def require_trust(config: Config) -> None:
    if not _trusts_command(config):
        plan = f"would run {config.token_command!r}, and send what it prints"
    elif not _trusts_service(config):
        token = "the command's token" if config.token_command else f"${config.token_env}"
        plan = f"came with the repository, and would send {token}"
    else:
        return
    raise ConfigError(
        f"{config.path} {plan} to {config.url}. If that is right, run ", Step.of("init", trust=True)
    )


def trust_service(config: Config) -> None:
    _accept(*_service_terms(config))


def trust_command(config: Config) -> None:
    """Only while it is in force, because only then has the user been shown it."""
    if not _trusts_command(config):
        _accept(*_command_terms(config))


def _accept(*terms: str) -> None:
    receipt = _receipt(*terms)
    receipt.parent.mkdir(parents=True, exist_ok=True)
    receipt.write_text(" ".join(terms) + "\n", encoding="utf-8")

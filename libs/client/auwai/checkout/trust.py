"""A config that git tracks arrived with the clone, so its author chose where tokens would go.

Acceptance is kept in the user's own state folder, which no clone can write to.
"""

from pathlib import Path

from platformdirs import user_state_path

from auwai.advice import Step
from auwai.checkout import git
from auwai.checkout.config import Config
from auwai.errors import ConfigError
from auwai_protocol import ids


def _receipt(config: Config) -> Path:
    pair = ids.digest(config.knowledge.get("url", ""), config.token_env)
    return user_state_path("auwai") / "trusted" / pair


def is_trusted(config: Config) -> bool:
    if config.url_override or "url" not in config.knowledge:
        return True
    return _receipt(config).exists() or not git.tracks(config.path)


def require_trust(config: Config) -> None:
    if not is_trusted(config):
        raise ConfigError(
            f"{config.path} came with the repository, and would send ${config.token_env} to "
            f"{config.url}. If that is right, run ",
            Step.of("init", trust=True),
        )


def grant_trust(config: Config) -> None:
    receipt = _receipt(config)
    receipt.parent.mkdir(parents=True, exist_ok=True)
    receipt.write_text(f"{config.knowledge.get('url', '')} {config.token_env}\n", encoding="utf-8")

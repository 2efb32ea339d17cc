"""Where the token for the service comes from: a variable, or else a command."""

from typing import TYPE_CHECKING

from auwai.checkout.config import Config
from auwai.checkout.trust import require_trust
from auwai.errors import ConfigError

if TYPE_CHECKING:
    from auwai.sync.token_command import TokenCommand


class Credentials:
    """The token to send now, and a new one for when it has been refused."""

    def __init__(self, config: Config, repo_id: str) -> None:
        require_trust(config)
        self.source = f"in ${config.token_env}"
        self._fixed = config.token_in_environment
        self._command: TokenCommand | None = None
        if not (self._fixed.isascii() and self._fixed.isprintable()):
            raise ConfigError(f"${config.token_env} holds characters that no token can have")
        if config.token_command:
            from auwai.sync import token_command  # most set-ups have none

            self.source = "from the token command"
            self._command = token_command.TokenCommand(config.token_command, config.url, repo_id)

    def token(self, refused: str | None = None) -> str:
        """It is empty if there is none, and the refused one again if there is no other."""
        return self._command.token(refused) if self._command else self._fixed

    def forget(self) -> None:
        if self._command:
            self._command.forget()

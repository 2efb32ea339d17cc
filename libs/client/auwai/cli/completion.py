"""`completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from auwai.cli.options import Command
from auwai.cli.output import show

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command(cls=Command)
@click.argument("shell", type=click.Choice(list(_SHELLS), case_sensitive=False))
def completion(shell: str) -> None:
    """Print the script that makes a shell complete auwai's commands.

    \b
    Example:
      auwai completion bash >> ~/.bashrc
      auwai completion zsh >> ~/.zshrc
      auwai completion fish > ~/.config/fish/completions/auwai.fish
    """
    root = click.get_current_context().find_root().command
    script = _SHELLS[shell](root, {}, "auwai", "_AUWAI_COMPLETE").source()
    show({"shell": shell, "script": script}, script.splitlines())

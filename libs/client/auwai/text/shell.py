"""Advice for a caller that has a shell."""

import shlex
from collections.abc import Sequence

from auwai.advice import Step, Wording

_COMMANDS = {"sync_status": "sync --status"}
_FLAGS = {"command": "exec"}


class ShellWording(Wording):
    """Words a step as an `auwai` command, with the options that every command is to carry."""

    def __init__(self, shared_options: Sequence[str] = ()) -> None:
        self._shared_options = shared_options

    def step(self, step: Step) -> str:
        return shlex.join([*self._words(step), *self._shared_options])

    def mention(self, step: Step) -> str:
        return f"`{shlex.join(self._words(step))}`"

    def argument(self, name: str) -> str:
        return f"--{_FLAGS.get(name, name).replace('_', '-')}"

    def _words(self, step: Step) -> list[str]:
        words = ["auwai", *_COMMANDS.get(step.command, step.command).split(), *step.operands]
        for name, value in step.options.items():
            words += [self.argument(name), *([] if value is True else [str(value)])]
        return words

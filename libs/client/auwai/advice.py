"""What to do next, as data. Python, the shell and MCP each word it in their own terms."""

from collections.abc import Mapping
from typing import NamedTuple


class Step(NamedTuple):
    """A call to make next. Its names are those of the Python API."""

    command: str  # such as "read" or "fullread done"
    operands: tuple[str, ...]
    options: Mapping[str, object]

    @classmethod
    def of(cls, command: str, /, *operands: str, **options: object) -> "Step":
        """Options that are None or False are left out."""
        given = {name: v for name, v in options.items() if v is not None and v is not False}
        return cls(command, operands, given)


class Argument(NamedTuple):
    """An argument that a message speaks of, by its name in the Python API."""

    name: str


Phrase = str | Step | Argument


class Wording:
    """The terms in which a caller is advised. These are Python's."""

    def step(self, step: Step) -> str:
        """The step, ready to be made."""
        options = (f"{name}={value!r}" for name, value in step.options.items())
        arguments = ", ".join([*map(repr, step.operands), *options])
        return f"{step.command.replace(' ', '.')}({arguments})"

    def mention(self, step: Step) -> str:
        """The step, as part of a sentence."""
        return f"`{self.step(step)}`"

    def argument(self, name: str) -> str:
        return f"`{name}`"

    def offers(self, wanted: Step | Argument) -> bool:
        """Whether the caller could follow this advice."""
        return True

    def say(self, *phrases: Phrase) -> str:
        return "".join(map(self._phrase, phrases))

    def hint(self, *phrases: Phrase) -> str:
        """As `say`, but nothing if the caller could not follow it."""
        is_useful = all(isinstance(each, str) or self.offers(each) for each in phrases)
        return self.say(*phrases) if is_useful else ""

    def _phrase(self, phrase: Phrase) -> str:
        if isinstance(phrase, Step):
            return self.mention(phrase)
        return self.argument(phrase.name) if isinstance(phrase, Argument) else phrase

"""Advice for a caller that has tools, and no shell."""

import json
from collections.abc import Mapping

from auwai.advice import Argument, Step, Wording

# The commands that have a tool, each with the argument that takes its operands.
_OPERANDS = {
    "recall": "query",
    "notes": "id",
    "search": "query",
    "map": "path",
    "refs": "symbol",
    "impact": "symbol",
    "read": "targets",
    "facts": "text",
    "findings": "text",
    "review": "base",
    "fullread": "job",
}
_STAND_INS = {"chunks": "map"}
_ARGUMENTS = {"share": "remote", "jobs": "remote"}
_NOT_ARGUMENTS = ("json", "cancel_older")


class ToolWording(Wording):
    """Words a step as a tool and its arguments, with those that every call is to carry."""

    def __init__(self, shared_arguments: Mapping[str, str]) -> None:
        self._shared_arguments = shared_arguments

    def step(self, step: Step) -> str:
        return self._call(step, self._shared_arguments)

    def mention(self, step: Step) -> str:
        if self.offers(step):
            return self._call(step, {})
        options = "".join(f", with its option `{name}`" for name in step.options)
        return f"the command `{step.command}`{options} (no tool does this; ask the user)"

    def argument(self, name: str) -> str:
        return super().argument(_ARGUMENTS.get(name, name))

    def offers(self, wanted: Step | Argument) -> bool:
        if isinstance(wanted, Argument):
            return wanted.name not in _NOT_ARGUMENTS
        return wanted.command.partition(" ")[0] in _OPERANDS | _STAND_INS

    def _call(self, step: Step, shared: Mapping[str, str]) -> str:
        tool, _, action = _STAND_INS.get(step.command, step.command).partition(" ")
        given: dict[str, object] = {"action": action} if action else {}
        if step.operands:
            given[_OPERANDS[tool]] = step.operands if tool == "read" else step.operands[0]
        if step.command == "notes dispute":
            given["reason"] = step.operands[1]
        if step.command == "findings comment":
            given["id"], given["text"] = step.operands
        given |= {_ARGUMENTS.get(name, name): value for name, value in step.options.items()}
        listed = json.dumps({**given, **shared}, ensure_ascii=False)
        return f"the tool `{tool}`" + (f" with {listed}" if given or shared else "")

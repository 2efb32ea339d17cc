"""Auwai's hooks and MCP server in an agent's JSON files."""

import re
from collections.abc import Iterator

from auwai.agents.hosts.parts import Hooks, JsonServer
from auwai.agents.install.jsontext import JsonText, Keys

_OUR_HOOK = re.compile(r"auwai hook [\w-]+(?: --gate| --remember)*")
_SERVER = ("mcpServers", "auwai")


def added(part: JsonServer | Hooks, text: str, newline: str) -> str:
    document = JsonText(text, newline)
    if isinstance(part, Hooks):
        _add_hooks(document, part)
    elif "auwai" not in document.get(_SERVER[:1], dict):
        document.add(_SERVER, part.entry)
    return str(document)


def removed(part: JsonServer | Hooks, text: str, newline: str) -> str | None:
    """None if the file held nothing else."""
    document = JsonText(text, newline)
    if not _remove_entries(document, part):
        return text
    rest = str(document)
    return None if "".join(rest.split()) in ("{}", '{"version":1}') else rest


def installed_commands(part: Hooks, text: str) -> dict[str, str]:
    """By event, the command of Auwai's hook."""
    document = JsonText(text, "\n")
    return {
        event: document.get((*keys, "command"), str)
        for event in part.entries
        for keys in _our_hooks(document, event)
    }


def _our_hooks(document: JsonText, event: str) -> Iterator[Keys]:
    for n, entry in enumerate(document.get(("hooks", event), list)):
        group = entry.get("hooks") if isinstance(entry, dict) else None
        found: dict[Keys, object] = {(): entry}
        if isinstance(group, list):
            found = {("hooks", m): hook for m, hook in enumerate(group)}
        for keys, hook in found.items():
            if isinstance(hook, dict) and _OUR_HOOK.fullmatch(str(hook.get("command"))):
                yield "hooks", event, n, *keys


def _add_hooks(document: JsonText, part: Hooks) -> None:
    if part.version and "version" not in document.get((), dict):
        document.add(("version",), part.version)
    for event, entry in part.entries.items():
        keys = next(_our_hooks(document, event), None)
        if keys and _set_matcher(document, keys, entry.get("matcher")):
            document.replace((*keys, "command"), entry.get("hooks", [entry])[0]["command"])
            continue
        if keys:
            document.remove(keys)
        document.add(("hooks", event, -1), entry)


def _set_matcher(document: JsonText, hook: Keys, matcher: str | None) -> bool:
    """False if it differs, and the user's own hooks share it."""
    entry = document.get(hook[:3], dict)
    if matcher is None or entry.get("matcher", matcher) == matcher:
        return True
    if len(hook) > 3 and len(entry["hooks"]) > 1:
        return False
    document.replace((*hook[:3], "matcher"), matcher)
    return True


def _remove_entries(document: JsonText, part: JsonServer | Hooks) -> bool:
    before = str(document)
    if isinstance(part, Hooks):
        for event in part.entries:
            while keys := next(_our_hooks(document, event), None):
                is_alone = len(keys) > 3 and len(document.get(keys[:-1], list)) == 1
                _prune(document, keys[:3] if is_alone else keys)
    elif document.get(_SERVER[:1], dict).get("auwai") == part.entry:
        _prune(document, _SERVER)
    return str(document) != before


def _prune(document: JsonText, keys: Keys) -> None:
    """Remove a value, and the objects and arrays that held nothing else."""
    while len(keys) > 1 and len(document.get(keys[:-1], object)) == 1:
        keys = keys[:-1]
    document.remove(keys)

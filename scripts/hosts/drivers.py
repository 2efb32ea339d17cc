"""How each host is started without an account, and how its model calls its tools."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from scripts.hosts import wires
from scripts.hosts.wires import Call, Json, Wire

_KEY = "not-a-real-key"


class Launch(NamedTuple):
    """A host's arguments, which the prompt follows, its variables, and the files in its HOME."""

    arguments: list[str]
    variables: dict[str, str]
    files: dict[str, str]


class Tools(NamedTuple):
    """A host's tools. A path is absolute."""

    shell: Callable[[str], Call]
    read: Callable[[str, int, int], Call]  # from one line to another
    grep: Callable[[str, str], Call]  # a pattern, in a file or folder
    edit: Callable[[str, str, str], Call]  # one line for another
    write: Callable[[str, str], Call]
    auwai_read: Callable[[str], Call]
    notebook: Callable[[str], Call] | None = None
    wasteful: Callable[[list[str]], Call] | None = None  # reads files, and passes on only a part
    delegate: Callable[[str], Call] | None = None  # to a subagent, which is waited for


class Driver(NamedTuple):
    """One way to run a host."""

    package: str
    program: str
    installs: tuple[str, ...]  # the agents that `auwai install` is run for
    wire: Wire
    launch: Callable[[str, Path], Launch]  # given the model's address and the checkout
    tools: Tools


def _claude(url: str, _: Path) -> Launch:
    allowed = "Agent,Read,Bash,Grep,Edit,Write,mcp__auwai"
    return Launch(
        ["--model", "claude-sonnet-4-6", "--allowedTools", allowed, "--print"],
        {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": _KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        },
        {".claude/settings.json": json.dumps({"enableAllProjectMcpServers": True})},
    )


def _codex(model: str) -> Callable[[str, Path], Launch]:
    def launch(url: str, root: Path) -> Launch:
        config = f"""
            model = "{model}"
            model_provider = "scripted"
            check_for_update_on_startup = false
            mcp_optional_startup_grace_ms = 60000
            analytics.enabled = false
            model_providers.scripted = {{ name = "scripted", base_url = "{url}/v1" }}
            projects."{root}".trust_level = "trusted"
        """
        unasked = ["--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust"]
        return Launch(["exec", *unasked], {}, {".codex/config.toml": config})

    return launch


def _gemini(url: str, _: Path) -> Launch:
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    return Launch(
        ["--model", "gemini-2.5-pro", "--yolo", "--prompt"],
        {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": _KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        },
        {".gemini/settings.json": json.dumps(settings)},
    )


def _copilot(model: str, **provider: str) -> Callable[[str, Path], Launch]:
    def launch(url: str, _: Path) -> Launch:
        variables = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_ALLOW_ALL": "true",
            "COPILOT_MODEL": model,
            "COPILOT_PROVIDER_BASE_URL": url,
            "COPILOT_PROVIDER_API_KEY": _KEY,
            **{f"COPILOT_PROVIDER_{name.upper()}": value for name, value in provider.items()},
        }
        return Launch(["--prompt"], variables, {})

    return launch


def _patched(path: str, old: str, new: str) -> str:
    return f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n"


def _added(path: str, text: str) -> str:
    lines = "".join(f"+{line}\n" for line in text.splitlines())
    return f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"


def _codex_tools(
    shell: Callable[[str], Call], patch: Callable[[str], Call], read: Callable[[str], Call]
) -> Tools:
    return Tools(
        shell=shell,
        read=lambda path, first, last: shell(f"sed -n {first},{last}p {path}"),
        grep=lambda pattern, path: shell(f"grep -rn '{pattern}' {path}"),
        edit=lambda *change: patch(_patched(*change)),
        write=lambda *file: patch(_added(*file)),
        auwai_read=read,
    )


def _script(tool: str, given: Json | str, shown: str = "") -> Call:
    return Call("exec", f"text((await tools.{tool}({json.dumps(given)})){shown});")


def _long_script(paths: list[str]) -> Call:
    """It prints more than Codex passes on, and nothing of its last read."""
    *shown, dropped = (f"await tools.mcp__auwai__read({{targets: ['{it}']}})" for it in paths)
    return Call("exec", "".join(f"text(({it}).content[0].text);" for it in shown) + dropped)


_CLAUDE_TOOLS = Tools(
    shell=lambda command: Call("Bash", {"command": command}),
    read=lambda path, first, last: Call(
        "Read", {"file_path": path, "offset": first, "limit": last - first + 1}
    ),
    grep=lambda pattern, path: Call(
        "Grep", {"pattern": pattern, "path": path, "output_mode": "content"}
    ),
    edit=lambda path, old, new: Call(
        "Edit", {"file_path": path, "old_string": old, "new_string": new}
    ),
    write=lambda path, text: Call("Write", {"file_path": path, "content": text}),
    auwai_read=lambda target: Call("mcp__auwai__read", {"targets": [target]}),
    notebook=lambda path: Call("Read", {"file_path": path}),
    delegate=lambda prompt: Call(
        "Agent", {"description": "Look", "prompt": prompt, "run_in_background": False}
    ),
)
_CODEX_TOOLS = _codex_tools(
    lambda command: Call("exec_command", {"cmd": command}),
    lambda patch: Call("apply_patch", patch),
    lambda target: Call("read", {"targets": [target]}, "mcp__auwai"),
)._replace(
    wasteful=lambda paths: Call(
        "exec_command", {"cmd": f"cat {' '.join(paths)}", "max_output_tokens": 1000}
    )
)
_CODE_MODE_TOOLS = _codex_tools(
    lambda command: _script("exec_command", {"cmd": command}, ".output"),
    lambda patch: _script("apply_patch", patch),
    lambda target: _script("mcp__auwai__read", {"targets": [target]}),
)._replace(wasteful=_long_script)
_GEMINI_TOOLS = Tools(
    shell=lambda command: Call("run_shell_command", {"command": command}),
    read=lambda path, first, last: Call(
        "read_file", {"file_path": path, "start_line": first, "end_line": last}
    ),
    grep=lambda pattern, path: Call("grep_search", {"pattern": pattern, "dir_path": path}),
    edit=lambda path, old, new: Call(
        "replace", {"file_path": path, "instruction": "Edit", "old_string": old, "new_string": new}
    ),
    write=lambda path, text: Call("write_file", {"file_path": path, "content": text}),
    auwai_read=lambda target: Call("mcp_auwai_read", {"targets": [target]}),
    notebook=lambda path: Call("read_file", {"file_path": path}),
    # No `delegate`: Gemini tells a hook of a subagent's calls as if they were its parent's.
)
_COPILOT_TOOLS = Tools(
    shell=lambda command: Call("bash", {"command": command, "description": "Run"}),
    read=lambda path, first, last: Call("view", {"path": path, "view_range": [first, last]}),
    grep=lambda pattern, path: Call(
        "grep", {"pattern": pattern, "paths": path, "output_mode": "content", "-n": True}
    ),
    edit=lambda path, old, new: Call("edit", {"path": path, "old_str": old, "new_str": new}),
    write=lambda path, text: Call("create", {"path": path, "file_text": text}),
    auwai_read=lambda target: Call("auwai-read", {"targets": [target]}),
    notebook=lambda path: Call("view", {"path": path}),
    delegate=lambda prompt: Call(
        "task",
        {"name": "look", "description": "Look", "agent_type": "general-purpose", "prompt": prompt},
    ),
)
_COPILOT_GPT_TOOLS = _COPILOT_TOOLS._replace(
    grep=lambda *search: _COPILOT_TOOLS.grep(*search)._replace(name="rg"),
    edit=_CODEX_TOOLS.edit,
    write=_CODEX_TOOLS.write,
)

_CODEX = Driver(
    "@openai/codex@0.177.3", "codex", ("codex",), wires.openai, _codex("gpt-5.5"), _CODEX_TOOLS
)
_COPILOT = Driver(
    "@github/copilot@1.0.102",
    "copilot",
    ("copilot",),
    wires.anthropic,
    _copilot("claude-sonnet-4.5", type="anthropic"),
    _COPILOT_TOOLS,
)
DRIVERS = {
    "claude-code": Driver(
        "@anthropic-ai/claude-code@2.1.358",
        "claude",
        ("claude-code",),
        wires.anthropic,
        _claude,
        _CLAUDE_TOOLS,
    ),
    "codex": _CODEX,
    "codex-code-mode": _CODEX._replace(launch=_codex("gpt-6-sol"), tools=_CODE_MODE_TOOLS),
    "gemini": Driver(
        "@google/gemini-cli@0.72.0", "gemini", ("gemini",), wires.google, _gemini, _GEMINI_TOOLS
    ),
    "copilot": _COPILOT,
    "copilot-gpt": _COPILOT._replace(
        installs=("copilot", "claude-code"),
        wire=wires.openai,
        launch=_copilot("gpt-5.4", wire_api="responses"),
        tools=_COPILOT_GPT_TOOLS,
    ),
    "copilot-as-claude": _COPILOT._replace(installs=("claude-code",)),
}

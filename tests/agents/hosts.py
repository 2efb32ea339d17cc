"""Each host's side of the hooks that `install` wrote, matchers included.

The payloads are cut down from those that `make hosts` keeps. Cursor's follow its SDK's source.
"""

import json
import re

from tests.agents.agent import Agent

NOW, EARLIER = "2026-12-29T16:50:32.273Z", "2026-12-29T16:50:31.000Z"


class Host(Agent):
    FILE = ""

    def __init__(self, checkout, *options, installs=None):
        """With `installs`, it runs the hooks of that other host."""
        owner = installs or type(self)
        checkout.run("install", owner.NAME, *options)
        super().__init__(checkout, owner.NAME)
        self.hooks = json.loads((checkout.root / owner.FILE).read_text())["hooks"]
        self.transcript = checkout.root.parent / "transcript.jsonl"
        self.fields |= self.common()

    def common(self):
        return {"transcript_path": str(self.transcript)}

    def fire(self, event, listed_as=None, **fields):
        """Returns the reply, or None if there is none or the host would run no hook."""
        for entry in self.hooks.get(listed_as or event, []):
            if self.matches(entry.get("matcher", ".*"), fields.get("tool_name", "")):
                command = entry.get("hooks", [entry])[0]["command"]
                return self.send(event, *command.split()[3:], **fields)
        return None

    def matches(self, matcher, tool):
        return re.fullmatch(matcher, tool)

    def record(self, *records):
        with self.transcript.open("a") as file:
            file.writelines(f"{json.dumps(record)}\n" for record in records)

    def at(self, path):
        return str(self.checkout.root / path)

    def lines(self, path, first, last):
        return "\n".join((self.checkout.root / path).read_text().split("\n")[first - 1 : last])

    def starts(self):
        return self.fire("SessionStart", source="startup")

    def is_asked(self, prompt):
        return self.fire("UserPromptSubmit", prompt=prompt)

    def used(self, tool, given, result, **fields):
        call = {"tool_name": tool, "tool_input": given, "tool_response": result}
        return self.fire("PostToolUse", **call | fields)

    def answers(self, text, again=False):
        return self.fire("Stop", last_assistant_message=text, stop_hook_active=again)


class ClaudeCode(Host):
    NAME, FILE = "claude-code", ".claude/settings.json"

    def views(self, path, first, last):
        return self.fire("PostToolUse", **self.listing(path, first, last - first + 1))

    def ran(self, command, output):
        return self.used("Bash", {"command": command}, {"stdout": output.rstrip(), "stderr": ""})

    def found(self, path, number):
        content = f"{path}:{number}:{self.lines(path, number, number)}"
        given = {"pattern": ".", "path": self.at(""), "output_mode": "content"}
        return self.used("Grep", given, {"mode": "content", "filenames": [], "content": content})

    def edited(self, path, old, new, **result):
        given = {"file_path": self.at(path), "old_string": old, "new_string": new}
        return self.used("Edit", given, {"filePath": self.at(path), "originalFile": None} | result)

    def created(self, path, text):
        return self.used("Write", {"file_path": self.at(path), "content": text}, {"type": "create"})

    def got(self, text):
        return self.used("mcp__auwai__read", {}, [{"type": "text", "text": text}])


class Codex(Host):
    NAME, FILE, CALL = "codex", ".codex/hooks.json", "call_1"

    def used(self, tool, given, result):
        return super().used(tool, given, result, tool_use_id=self.CALL)

    def views(self, path, first, last):
        return self.ran(f"sed -n {first},{last}p {path}", self.lines(path, first, last) + "\n")

    def ran(self, command, output):
        return self.used("Bash", {"command": command}, output)

    def found(self, path, number):
        return self.ran("grep -rn x .", f"./{path}:{number}:{self.lines(path, number, number)}\n")

    def patched(self, patch, result="Success. Updated the following files:\n"):
        given = {"command": f"*** Begin Patch\n{patch}*** End Patch\n"}
        return self.used("apply_patch", given, f"Exit code: 0\nOutput:\n{result}")

    def edited(self, path, old, new):
        return self.patched(f"*** Update File: {path}\n@@\n-{old}\n+{new}\n")

    def created(self, path, text):
        added = "".join(f"+{line}\n" for line in text.splitlines())
        return self.patched(f"*** Add File: {self.at(path)}\n{added}")

    def got(self, text):
        result = {"content": [{"type": "text", "text": text}], "isError": False}
        return self.used("mcp__auwai__read", {}, result)


class CodeMode(Codex):
    """Its model calls tools from scripts. They print each result, unless told not to."""

    CALL, prints = "exec-dc937231", True

    def used(self, tool, given, result):
        reply = super().used(tool, given, result)
        if self.prints:
            self.record(script_output(result if isinstance(result, str) else json.dumps(result)))
        return reply


def script_output(text):
    texts = "Script completed\nWall time 0.7 seconds\nOutput:\n", text
    output = [{"type": "input_text", "text": each} for each in texts]
    payload = {"type": "custom_tool_call_output", "call_id": "call_2", "output": output}
    return {"timestamp": NOW, "ordinal": 23, "type": "response_item", "payload": payload}


class Gemini(Host):
    NAME, FILE, said = "gemini", ".gemini/settings.json", ""

    def common(self):
        return super().common() | {"timestamp": NOW}

    def matches(self, matcher, tool):
        return re.search(matcher, tool)

    def is_asked(self, prompt):
        return self.fire("BeforeAgent", prompt=f"<hook_context>Hello.\n</hook_context>\n\n{prompt}")

    def used(self, tool, given, content, **result):
        result |= {"llmContent": content, "returnDisplay": ""}
        return self.fire("AfterTool", tool_name=tool, tool_input=given, tool_response=result)

    def views(self, path, first, last):
        heading = (
            "\nIMPORTANT: The file content has been truncated.\n"
            f"Status: Showing lines {first}-{last} of 28 total lines.\n"
            "Action: To read more of the file, you can use the 'start_line' parameter.\n\n"
            "--- FILE CONTENT (truncated) ---\n"
        )
        given = {"file_path": self.at(path), "start_line": first, "end_line": last}
        return self.used("read_file", given, heading + self.lines(path, first, last))

    def ran(self, command, output, **given):
        framed = f"<untrusted_context>\nOutput: {output}Process Group PGID: 7\n</untrusted_context>"
        return self.used("run_shell_command", {"command": command} | given, framed)

    def found(self, path, number):
        row = f"L{number}: {self.lines(path, number, number).strip()}"
        content = f'Found 1 match for pattern "." in path ".":\n---\nFile: {path}\n{row}\n---'
        return self.used("grep_search", {"pattern": ".", "dir_path": self.at("")}, content)

    def edited(self, path, old, new, **result):
        given = {"file_path": self.at(path), "old_string": old, "new_string": new}
        return self.used("replace", given, "Successfully modified file", **result)

    def created(self, path, text):
        return self.used("write_file", {"file_path": self.at(path), "content": text}, "Created")

    def got(self, text):
        framed = f"<untrusted_context>\n{text}\n</untrusted_context>"
        return self.used("mcp_auwai_read", {}, [{"text": framed}])

    def answers(self, text, again=False):
        self.said = f"{self.said}\n{text}" if again else text
        self.record({"type": "gemini", "content": text}, {"$set": {"lastUpdated": NOW}})
        return self.fire("AfterAgent", prompt_response=self.said, stop_hook_active=again)


class Copilot(Host):
    NAME, FILE = "copilot", ".github/hooks/auwai.json"

    def common(self):
        return {"timestamp": NOW}

    def used(self, tool, given, text):
        result = {"result_type": "success", "text_result_for_llm": text}
        return self.fire("PostToolUse", tool_name=tool, tool_input=given, tool_result=result)

    def views(self, path, first, last):
        given = {"path": self.at(path), "view_range": [first, last]}
        return self.used("Read", given, self.lines(path, first, last))

    def ran(self, command, output):
        ending = "<shellId: 0 completed with exit code 0>"
        return self.used("Bash", {"command": command}, output + ending)

    def found(self, path, number):
        row = f"{self.at(path)}:{number}:{self.lines(path, number, number)}"
        return self.used("Grep", {"pattern": ".", "output_mode": "content", "-n": True}, row)

    def edited(self, path, old, new):
        return self.used("Edit", {"path": self.at(path), "old_str": old, "new_str": new}, "Done.")

    def created(self, path, text):
        return self.used("Write", {"path": self.at(path), "file_text": text}, "Created file")

    def got(self, text):
        return self.used("auwai-read", {}, text)

    def says(self, text, **whose):
        self.record(
            {"type": "assistant.message", "data": {"content": text}, "timestamp": EARLIER, **whose},
            {"type": "hook.start", "data": {"hookType": "agentStop"}, "timestamp": NOW, **whose},
        )

    def stopping(self, again=False):
        place = {"transcript_path": str(self.transcript)}
        return place | {"stop_reason": "end_turn", "stop_hook_active": again}

    def answers(self, text, again=False):
        self.says(text)
        return self.fire("Stop", **self.stopping(again))


class CopilotAsClaude(Copilot):
    def __init__(self, checkout, *options):
        super().__init__(checkout, *options, installs=ClaudeCode)


class Cursor(Host):
    NAME, FILE = "cursor", ".cursor/hooks.json"

    def common(self):
        version = {"cursor_version": "1.0.0", "transcript_path": None}
        return version | {"conversation_id": "s1", "cwd": "", "workspace_roots": [self.at("")]}

    def starts(self):
        return self.fire("sessionStart", is_background_agent=False)

    def is_asked(self, prompt):
        return self.fire("beforeSubmitPrompt", prompt=prompt, attachments=[])

    def used(self, tool, given, result, listed_as=None):
        call = {"tool_name": tool, "tool_input": given, "tool_output": json.dumps(result)}
        return self.fire("postToolUse", listed_as, **call)

    def views(self, path, first, last):
        return self.ran(f"sed -n {first},{last}p {path}", self.lines(path, first, last) + "\n")

    def ran(self, command, output):
        return self.used("Shell", {"command": command}, {"output": output, "exitCode": 0})

    found = Codex.found

    def edited(self, path, old, new):
        edits = [{"old_string": old, "new_string": new}]
        return self.fire("afterFileEdit", file_path=self.at(path), edits=edits)

    def created(self, path, text):
        return self.edited(path, "", text)

    def got(self, text, server="auwai"):
        result = json.dumps({"content": [{"type": "text", "text": text}], "isError": False})
        call = {"tool_name": "read", "tool_input": "{}", "mcp_server_name": server}
        return self.fire("afterMCPExecution", **call, result_json=result)

    def answers(self, text, again=False):
        self.fire("afterAgentResponse", text=text)
        return self.fire("stop", status="completed", loop_count=int(again))


HOSTS = [ClaudeCode, Codex, CodeMode, Gemini, Copilot, CopilotAsClaude, Cursor]

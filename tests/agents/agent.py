"""An agent's side of hooks and tools. The payloads have the shapes that the real agents send."""

import json
import subprocess
from contextlib import asynccontextmanager, contextmanager

from mcp import Client, StdioServerParameters

from auwai.checkout.locks import locked
from scripts.service import AUWAI
from tests.support.waiting import eventually


def reads(checkout, session="s1"):
    recap = checkout.json("recap", "--session", session)
    return [f"{r['path']}:{r['start_line']}-{r['end_line']}" for r in recap["reads"]]


def statuses(checkout, *places):
    answer = " ".join(f"It is so ({place})." for place in places)
    process = checkout.start("verify", "-", "--json", "--session", "s1")
    return [it["status"] for it in json.loads(process.communicate(answer.encode())[0])["claims"]]


def context(reply):
    return reply["hookSpecificOutput"]["additionalContext"]


@contextmanager
def ledger_held(checkout):
    """As by another process that is indexing."""
    with locked(checkout.root / ".auwai/write.lock"):
        yield


def mishap(checkout):
    def latest():
        checks = json.loads(checkout.start("doctor", "--json").communicate()[0])["checks"]
        return next((check["detail"] for check in checks if check["name"] == "agents"), None)

    return eventually(latest)


class Agent:
    def __init__(self, checkout, name="claude-code", **fields):
        self.checkout, self.name = checkout, name
        self.fields = {"session_id": "s1", "cwd": str(checkout.root)} | fields
        checkout.run("index")

    def payload(self, event, **fields):
        return json.dumps(self.fields | {"hook_event_name": event} | fields)

    def send(self, event, *flags, env=None, **fields):
        stdin = self.payload(event, **fields)
        result = self.checkout.run("hook", self.name, *flags, stdin=stdin, env=env)
        assert result.stderr == ""
        return json.loads(result.stdout or "null")

    def listing(self, path, first=1, count=None):
        file = self.checkout.root / path
        lines = file.read_text("utf-8-sig").split("\n")[first - 1 :][:count]
        text = {"content": "\n".join(lines), "startLine": first, "numLines": len(lines)}
        return {
            "tool_name": "Read",
            "tool_input": {"file_path": str(file)},
            "tool_response": {"type": "text", "file": {"filePath": str(file), **text}},
        }

    def read(self, *place, **fields):
        return self.send("PostToolUse", **self.listing(*place), **fields)

    def shell(self, command, cut=lambda output: output, **result):
        """Really runs it, and reports its output as the agent would."""
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=self.checkout.root,
            env=self.checkout.environment,
            capture_output=True,
            input=b"",
        )
        output = cut((done.stdout + done.stderr).decode(errors="replace"))
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        if self.name == "codex":
            return self.send("PostToolUse", **call, tool_response=output)
        if done.returncode:
            return self.send("PostToolUseFailure", **call, error=f"Exit code 1\n{output}")
        result |= {"stdout": output.lstrip("\n").rstrip(), "stderr": ""}
        return self.send("PostToolUse", **call, tool_response=result)

    def stop(self, answer, again=False, event="Stop", **fields):
        return self.send(
            event, "--gate", last_assistant_message=answer, stop_hook_active=again, **fields
        )


class Tools:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, meta=None, fails=False, **arguments):
        result = await self.client.call_tool(tool, arguments, meta=meta)
        (content,) = result.content
        assert result.is_error == fails, content.text
        return content.text


@asynccontextmanager
async def served(checkout, *options, **variables):
    server = StdioServerParameters(
        command=AUWAI[0],
        args=[*AUWAI[1:], "mcp", *options],
        cwd=checkout.root,
        env=checkout.environment | variables,
    )
    async with Client(server) as client:
        yield Tools(client)

"""A model's turn, as the stream of events that each vendor's API sends."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

Json = dict[str, Any]


class Call(NamedTuple):
    """The model calls a tool."""

    name: str
    arguments: Json | str  # a string for a tool that takes free text
    namespace: str | None = None


Turn = Call | str
Wire = Callable[[Turn, int], list[Json]]

_USAGE = {"input_tokens": 1, "output_tokens": 1}


def anthropic(turn: Turn, number: int) -> list[Json]:
    if isinstance(turn, str):
        block: Json = {"type": "text", "text": ""}
        delta, reason = {"type": "text_delta", "text": turn}, "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": turn.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn.arguments)}
        reason = "tool_use"
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": _USAGE}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": _USAGE},
        {"type": "message_stop"},
    ]


def openai(turn: Turn, number: int) -> list[Json]:
    item: Json = {"id": f"item_{number}", "status": "completed"}
    if isinstance(turn, str):
        text = {"type": "output_text", "text": turn, "annotations": []}
        item |= {"type": "message", "role": "assistant", "content": [text]}
    else:
        item |= {"call_id": f"call_{number}", "name": turn.name}
        item |= {"namespace": turn.namespace} if turn.namespace else {}
        if isinstance(turn.arguments, str):
            item |= {"type": "custom_tool_call", "input": turn.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(turn.arguments)}
    response = {"id": f"resp_{number}", "object": "response", "model": "scripted", "output": []}
    done = {"status": "completed", "output": [item], "usage": {**_USAGE, "total_tokens": 2}}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": response | done},
    ]


def google(turn: Turn, number: int) -> list[Json]:
    part: Json = {"text": turn}
    if isinstance(turn, Call):
        part = {"functionCall": {"id": f"call_{number}", "name": turn.name, "args": turn.arguments}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": 1}}]

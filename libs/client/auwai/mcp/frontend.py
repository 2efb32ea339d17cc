"""The API, as a tool calls it."""

from collections.abc import Mapping
from pathlib import Path

from auwai.api.client import Auwai
from auwai.api.context import CallContext
from auwai.api.frontend import Frontend, Origin
from auwai.arguments import PAGE_BYTES
from auwai.errors import AuwaiError
from auwai.mcp.wording import ToolWording
from auwai.text.pages import Handout, page_view


class ToolCall(Frontend):
    """One call of a tool. It keeps the page that was delivered, and the API's remarks."""

    origin = Origin("tool")

    def __init__(self, root: Path, session: str | None, shared: Mapping[str, str]) -> None:
        self.wording, self.page_text = ToolWording(shared), ""
        self.repo = Auwai(CallContext(root, self, session))
        self.remarks: list[str] = []

    def deliver(self, handout: Handout) -> bool:
        if self.page_size(handout) > PAGE_BYTES.default:  # what was cut would count as read
            path, line, _ = handout.page.chunks[0].span
            raise AuwaiError(f"{path}:{line} does not fit a page; read it in another way")
        self.page_text = page_view(handout, self.wording).as_text()
        return True

    def remark(self, message: str) -> None:
        self.remarks.append(message)

    warn = remark

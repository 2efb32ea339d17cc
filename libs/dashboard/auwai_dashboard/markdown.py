"""Agents' Markdown as a tree of plain data, from which a page builds elements and text nodes."""

from collections.abc import Iterable
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

# Text, or `{"tag": …, "children": […]}`. A link also has `href`, and a numbered list `start`.
Node = str | dict[str, Any]

_DEEPEST = 20  # the parser drops what lies deeper


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Any other link stays as it was written, since `[code](a.py:3)` cites a file."""
        return url.lower().startswith(("https://", "http://"))


# A reference's definition would be hidden, and `[code]: …` looks like one.
_PARSER = _Parser("commonmark", {"html": False, "maxNesting": _DEEPEST})
_PARSER.enable(["table", "strikethrough"]).disable("reference")


def markdown_tree(text: str) -> list[Node]:
    tokens = _PARSER.parse(text)
    if _depth(tokens) >= _DEEPEST:
        return [{"tag": "p", "children": [text]}]
    return _nodes(SyntaxTreeNode(tokens).children)


def _depth(tokens: Iterable[Token]) -> int:
    return max((1 + token.level + _depth(token.children or ()) for token in tokens), default=0)


def _nodes(parsed: Iterable[SyntaxTreeNode]) -> list[Node]:
    return [node for each in parsed for node in _converted(each)]


def _converted(node: SyntaxTreeNode) -> list[Node]:
    children = _nodes(node.children)
    match node.type:
        case "text" | "text_special":
            return [node.content] if node.content else []
        case "softbreak" | "hardbreak":
            return ["\n"]
        case "inline":
            return children
        case "em" | "strong" if "_" in node.markup:  # far more often a name, as in `__init__.py`
            return [node.markup, *children, node.markup]
        case "code_inline":
            return [{"tag": "code", "children": [node.content]}]
        case "fence" | "code_block":
            return [{"tag": "pre", "children": [node.content.removesuffix("\n")]}]
        case "heading":  # below the page's own
            return [{"tag": "h4", "children": children}]
        case "link" | "image":  # an image is never fetched
            href = node.attrs["href" if node.type == "link" else "src"]
            return [{"tag": "a", "href": href, "children": children or [href]}]
        case "ordered_list":
            return [{"tag": "ol", "start": node.attrs.get("start", 1), "children": children}]
    return [{"tag": node.tag, "children": children}]

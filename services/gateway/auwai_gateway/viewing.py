"""The routes that the gateway answers itself, for a page that shows what the team knows."""

import asyncio
from typing import get_args

from auwai_dashboard.code_hosts import code_url, parse_code_urls
from auwai_dashboard.markdown import markdown_tree
from auwai_gateway.grants import Grant
from auwai_protocol.errors import SetupError
from auwai_protocol.terms import Scope
from auwai_protocol.viewing import Access, AccessQuery, MarkdownTexts, MarkdownTrees


def code_templates(setting: str) -> dict[str, str]:
    try:
        return parse_code_urls(setting)
    except ValueError as error:
        raise SetupError(f"--code-urls (AUWAI_CODE_URLS): {error}") from None


async def access(templates: dict[str, str], grant: Grant, query: AccessQuery) -> Access:
    return Access(
        principal=grant.principal,
        scopes=[scope for scope in get_args(Scope) if grant.allows(scope, query.repo_id)],
        code_url=code_url(templates, query.repo_id),
    )


async def markdown(_: Grant, request: MarkdownTexts) -> MarkdownTrees:
    """In a thread, so that other requests pass."""
    trees = await asyncio.to_thread(list, map(markdown_tree, request.texts))
    return MarkdownTrees(trees=trees)

"""Where a repository's lines can be read, since the service holds no source."""

import re
from collections.abc import Mapping
from urllib.parse import quote

# Without `plain`, both hosts would render Markdown, and have no lines to go to.
_KINDS = {
    "github": "https://{repo}/blob/{commit}/{path}?plain=1#L{start}-L{end}",
    "gitlab": "https://{repo}/-/blob/{commit}/{path}?plain=1#L{start}-{end}",
}
_KNOWN = {"github.com/": _KINDS["github"], "gitlab.com/": _KINDS["gitlab"]}
_FIELDS = ("repo", "name", "commit", "path", "start", "end")


def parse_code_urls(setting: str) -> dict[str, str]:
    """Templates by the start of a repository's id, from words like `PREFIX=TEMPLATE`."""
    templates = dict(_KNOWN)
    for entry in setting.split():
        prefix, _, given = entry.partition("=")
        template = _KINDS.get(given, given)
        fields = set(re.findall(r"\{([^{}]*)\}", template))
        if not template.startswith(("https://", "http://")) or "path" not in fields:
            raise ValueError(
                "each entry must be PREFIX=github, PREFIX=gitlab, or PREFIX= and a URL with {path}"
            )
        if unknown := sorted(fields - {*_FIELDS}):
            raise ValueError(f"{{{unknown[0]}}} is none of {', '.join(_FIELDS)}")
        templates[prefix] = template
    return templates


def code_url(templates: Mapping[str, str], repo_id: str) -> str | None:
    """The repository's template, in which the commit, the path and the lines are left to fill."""
    prefix = max(filter(repo_id.startswith, templates), key=len, default=None)
    if prefix is None:
        return None
    name = repo_id.removeprefix(prefix).lstrip("/")
    return templates[prefix].replace("{repo}", quote(repo_id)).replace("{name}", quote(name))

"""Code that an answer sets off in ways that Markdown takes for prose, which would be shared."""

import re

_MARKED = re.compile(
    r"""
      ^[ \t>]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n(?s:.*?)(?:^[ \t>]*+(?P=fence)|\Z)  # stays
    | (?<=[^\s`])\ ?(?P<late>```\w*+\n(?s:.*?)(?:^[ \t]*+```|\Z))  # a fence that opens in mid-line
    | (?<!`)(?P<ticks>`++)[^`\n]++(?P=ticks)  # stays
    | <pre>(?:<code[^<>]*+>)?(?P<block>(?s:.*?))(?:(?:</code>)?</pre>|\Z)
    | <code>(?P<span>[^`\n]{1,1000}?)</code>
    | (?<=:\n)(?P<indent>\ {4}|\t)(?![ \t]*+(?:[-*+]\ |\d++[.)]\ |```|~~~))  # no gap before it
    """,
    re.VERBOSE | re.MULTILINE,
)


def with_code_marked(markdown: str) -> str:
    return _MARKED.sub(_as_markdown, markdown)


def _as_markdown(found: re.Match[str]) -> str:
    if found["block"]:
        return f"\n~~~~~~\n{found['block'].strip(chr(10))}\n~~~~~~\n"
    if found["span"]:
        return f"`{found['span']}`"
    return f"\n{opening}" if (opening := found["late"] or found["indent"]) else found[0]

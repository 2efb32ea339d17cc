"""How numbers, places, authors and other people's text appear in a line of output."""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def one_line(text: str, width: int = 10_000) -> str:
    """So that no text can pass itself off as the next row of a list."""
    text = " ".join(text.split())
    return text if len(text) <= width else text[: width - 1] + "…"


def place(path: str | None, start_line: int | None, end_line: int | None) -> str:
    if path is None:
        return "-"
    end = f"-{end_line}" if end_line != start_line else ""
    return f"{path}:{start_line}{end}".replace("\n", "\\n")


def signature(author: str, principal: str | None) -> str:
    return one_line(f"{author} via {principal}" if principal else author)

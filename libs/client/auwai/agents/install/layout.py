"""The line ends and blank lines around what is added to a file."""


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def appended(text: str, block: str, newline: str) -> str:
    return text + newline * (2 - text.endswith("\n")) + block if text else block

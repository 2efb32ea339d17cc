"""The text of a file that a command is given."""

from auwai.cli.output import note


def text_of(name: str, data: bytes) -> str:
    from auwai.parsing.decoding import decode

    text, notice = decode(data)
    if notice:
        note(f"{name}: {notice}.")
    return text

"""What can be read out of a fact's text: the name that it defines, and the words that find it."""

from auwai_protocol.words import index_words_of_code

_MENTIONS = ("import", "inheritance", "call", "env", "sql", "route", "todo", "outline")


def words_in(text: str) -> str:
    """Each once, in any order."""
    return " ".join(index_words_of_code(text))


def defined_name(kind: str, text: str) -> str:
    """What an extracted fact defines, without qualifiers; empty if it only mentions things."""
    return "" if kind in _MENTIONS else qualified_name(text).rpartition(".")[2]


def qualified_name(text: str) -> str:
    return text.partition("(")[0].partition(" ")[0].removesuffix(":")

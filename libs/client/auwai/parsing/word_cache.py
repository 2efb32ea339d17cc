"""Code repeats its names, so what is worked out for one name is kept for the next time."""

from collections.abc import Callable, Iterable

_MOST_NAMES = 200_000
_SPACE_OUT = bytes(b if b > 127 or chr(b).isalnum() or chr(b) == "_" else 32 for b in range(256))


class WordCache(dict[bytes, str]):
    """The words of each name that has been seen."""

    def __init__(self, words_for: Callable[[str], Iterable[str]]) -> None:
        self._words_for = words_for

    def __missing__(self, name: bytes) -> str:
        if len(self) >= _MOST_NAMES:
            self.clear()
        self[name] = words = " ".join(self._words_for(name.decode()))
        return words

    def expand(self, text: str) -> str:
        """The words for each name in the text, with spaces between them."""
        names = text.encode().translate(_SPACE_OUT).split()
        return " ".join(filter(None, map(self.__getitem__, names)))

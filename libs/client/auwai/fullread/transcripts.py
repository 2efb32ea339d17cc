"""What a command printed for a segment, and the summary or the error that is made of it."""

import os
from pathlib import Path

from auwai.checkout.root import HOME
from auwai.printable import stripped
from auwai_protocol import limits

_ERROR_BYTES = 2000
_UTF8_BYTES = 4  # at most, for a character


class Transcript:
    """A command's output and errors, as two files that can be watched while it runs."""

    def __init__(self, root: Path, name: str) -> None:
        self._stem = f"{HOME}/runs/{name}"
        self.output, self.errors = root / f"{self._stem}.out", root / f"{self._stem}.err"
        self.output.parent.mkdir(exist_ok=True)
        self._is_cut = False

    def summary(self, segment: str) -> str:
        with self.output.open("rb") as file:
            text = _text(file.read(limits.NOTE_CHARS * _UTF8_BYTES))
            self._is_cut = len(text) > limits.NOTE_CHARS or bool(file.read(1))
        if self._is_cut:
            notice = f"\n\n[Cut here. The worker's checkout has all of it in {self._stem}.out]"
            return text[: limits.NOTE_CHARS - len(notice)] + notice
        return text or f"The command read {segment} and printed nothing."

    def last_words(self, given: bytes) -> str:
        """Without lines of its input, which some agents echo and which must not be shared."""
        echo = _text(given)
        for path in (self.errors, self.output):
            with path.open("rb") as file:
                start = file.seek(max(file.seek(0, os.SEEK_END) - _ERROR_BYTES, 0))
                lines = _text(file.read()).split("\n")
            whole = lines[1:] if start and len(lines) > 1 else lines
            own = [line for line in whole if not _is_echo(line.strip(), echo)]
            if text := "\n".join(own).strip():
                return text
        return ""

    def tidy(self) -> None:
        """Delete what the summary makes needless."""
        self.errors.unlink(missing_ok=True)
        if not self._is_cut:
            self.output.unlink(missing_ok=True)


def _is_echo(line: str, given: str) -> bool:
    return f"\n{line}" in f"\n{given}"


def _text(data: bytes) -> str:
    return stripped(data.decode(errors="replace")).strip()

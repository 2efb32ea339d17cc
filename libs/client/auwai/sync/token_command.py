"""A token that a command prints, kept for all of the user's processes until it is nearly spent."""

import base64
import json
import os
import re
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from platformdirs import user_state_path

from auwai.checkout.locks import locked, replace_text
from auwai.errors import ConfigError, Unreachable
from auwai.printable import clipped, stripped
from auwai_protocol import ids
from auwai_protocol.redaction import redact

_COMMAND_SECONDS = 30
_MARGIN_SECONDS = 60  # before a JWT expires
_UNDATED_SECONDS = 3600  # for a token that does not say when it expires
_FILE_SECONDS = 24 * 3600
_OUTPUT_BYTES = 1024 * 1024


class TokenCommand:
    """A shell command that prints a token for one repository at one service."""

    def __init__(self, command: str, url: str, repo_id: str) -> None:
        self._command = command
        values = ascii([os.environ.get(word) for word in re.findall(r"\w+", command)])
        key = ids.digest(command, url, repo_id, values)
        self._file = user_state_path("auwai") / "tokens" / key

    def token(self, refused: str | None = None) -> str:
        """The kept token, unless it is spent or is the one refused. Then the command is run."""
        if token := self._kept(refused):
            return token
        with ExitStack() as turn:
            with suppress(OSError):  # in a sandbox that may not write there, nothing is kept
                self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
                deadline = time.monotonic() + _COMMAND_SECONDS
                turn.enter_context(locked(self._file.with_suffix(".lock"), deadline))
            if not (token := self._kept(refused)):  # by whoever had the turn before
                token = _token_in(_run(self._command))
                with suppress(OSError):
                    replace_text(self._file, f"{time.time() + _life_of(token)} {token}", 0o600)
                    self._remove_old_files()
            return token

    def forget(self) -> None:
        with suppress(OSError):
            self._file.unlink()

    def _remove_old_files(self) -> None:
        """A variable that differs in each CI job would leave a file for each."""
        for file in self._file.parent.iterdir():
            if file.stem != self._file.name and file.stat().st_mtime < time.time() - _FILE_SECONDS:
                file.unlink()

    def _kept(self, refused: str | None) -> str | None:
        with suppress(OSError, ValueError):
            until, token = self._file.read_text("ascii").split(" ", 1)
            if time.time() < float(until) and token != refused:
                return token
        return None


def _run(command: str) -> str:
    """In the home folder, so that no file of a clone can stand in for a trusted command's."""
    # Files, because a daemon that the command starts would hold a pipe open.
    with TemporaryFile() as output, TemporaryFile() as complaints:
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=Path.home() if Path.home().is_dir() else "/",
            stdin=subprocess.DEVNULL,  # ours may carry MCP
            stdout=output,
            stderr=complaints,
            start_new_session=True,
        )
        try:
            if process.wait(_COMMAND_SECONDS) == 0:
                return _text_of(output)
            fault = f"exited with status {process.returncode}"
        except subprocess.TimeoutExpired:
            fault = f"did not finish in {_COMMAND_SECONDS} seconds"
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        reason = clipped(redact(" ".join(stripped(_text_of(complaints)).split())), 300)
    # As an outage, because its issuer may be having one: the runner then keeps trying.
    raise Unreachable(f"the token command {fault}{': ' if reason else ''}{reason}")


def _text_of(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(_OUTPUT_BYTES).decode("utf-8-sig", errors="replace").strip()


def _token_in(output: str) -> str:
    """No error quotes the output, which may hold a secret."""
    token = output.removeprefix("Bearer ")
    if not token:
        fault = "nothing"
    elif token[0] in '{["':
        fault = "JSON"
    elif "\n" in token:
        fault = "several lines"
    elif not (token.isascii() and token.isprintable()):
        fault = "characters that no token can have"
    else:
        return token
    raise ConfigError(f"the token command must print a token alone, and it printed {fault}")


def _life_of(token: str) -> float:
    """The seconds for which to use it. Should that be too long, the service will say so."""
    with suppress(ValueError, LookupError, TypeError, OverflowError):
        claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
        if (left := float(claims["exp"]) - time.time()) > 0:  # or this clock is fast
            return max(left - _MARGIN_SECONDS, left / 2)
    return _UNDATED_SECONDS

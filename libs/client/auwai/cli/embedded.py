"""Runs a command inside this process, so that tools and hooks say just what the CLI says."""

import io
import sys
from contextlib import chdir
from typing import NamedTuple

import click

from auwai.cli import main
from auwai.cli.output import Capture


class Invocation(NamedTuple):
    words: list[str]
    folder: str
    stdin: str = ""


class Outcome(NamedTuple):
    text: str  # standard output and standard error, in the order in which they were written
    failed: bool  # it could not do its work; a check that did not pass is a result like any other


def run(invocation: Invocation) -> Outcome:
    captured, stdin = Capture(), sys.stdin
    sys.stdin = io.TextIOWrapper(io.BytesIO(invocation.stdin.encode(errors="replace")))
    try:
        with chdir(invocation.folder):
            main.main(invocation.words, "auwai", standalone_mode=False, obj=captured)
    except click.ClickException as error:
        return Outcome(f"auwai: {error.format_message()}\n", failed=True)
    finally:
        sys.stdin = stdin
    return Outcome(captured.output.decode(), captured.failed)

"""What passes between the server and its workers, each as one line of JSON."""

from typing import Any, NamedTuple


class Request(NamedTuple):
    """A call to make in a checkout."""

    root: str
    name: str  # of a tool, or of a task of the background
    arguments: dict[str, Any]
    shared: dict[str, str]  # the arguments that the caller must repeat in its next call


class Outcome(NamedTuple):
    """The text of a result, or of the reason why there is none."""

    text: str
    failed: bool  # it could not do its work; a check that did not pass is a result like any other

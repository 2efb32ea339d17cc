"""Settles the lines that were sent to a session against what its model really received."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from auwai.checkout.spans import Chunk, Ranges, numbers_in, ranges_of, without
from auwai.ledger import Ledger, chunks, deliveries, reads, sightings
from auwai.ledger.deliveries import StoredDelivery, Watch
from auwai.ledger.reads import Reader, decoded
from auwai.reading.awaited import set_mark
from auwai.reading.received import Received
from auwai.reading.shell import Line
from auwai.reading.tool_output import Printed, Returned
from auwai.workspace import Workspace

_SESSION = re.compile(r"""(?:--session[= ]+|AUWAI_SESSION_ID=)["']?([^\s"';&|]+)""")
_EXPANDS = re.compile(r"[$`*?{~]|\bxargs\b")
_QUOTING = re.compile(r"""["'\\]""")


def settle_call(workspace: Workspace, call: Printed | Returned, *, in_script: bool) -> None:
    """What a call in a script returns has not reached the model yet."""
    ledger, session = workspace.ledger, workspace.session.name
    deliveries.watch(ledger, session, "shell" if isinstance(call, Printed) else "tool")
    # The agent may have named another session than its hook's, or none.
    others = ["default", *_SESSION.findall(call.command)] if isinstance(call, Printed) else []

    def is_due(sent: StoredDelivery) -> bool:
        if isinstance(call, Returned):
            return sent.route == "tool"
        return sent.route == "shell" and _may_have_run(call.command, sent, sent.session == session)

    with ledger.writing():
        found = deliveries.recent(ledger, [session, *others])
        found = [sent for sent in found if sent.session == session or is_due(sent)]
        _settle(workspace, found, Received("" if in_script else call.output), is_due)
        set_mark(workspace.root, is_awaited=deliveries.are_awaited(ledger))


def follow_transcript(workspace: Workspace, transcript: Path) -> None:
    ledger, session = workspace.ledger, workspace.session.name
    watched = deliveries.transcript_of(ledger, session)
    if not watched or watched.transcript != str(transcript):
        with ledger.writing():
            deliveries.set_transcript(ledger, session, Watch(str(transcript), 0))


def settle_transcript(workspace: Workspace) -> None:
    """Credit what the session's transcript has come to show since it was last looked at."""
    from auwai.reading.transcripts import outputs_since

    ledger, session = workspace.ledger, workspace.session.name
    with ledger.writing():
        if watched := deliveries.transcript_of(ledger, session):
            outputs, position = outputs_since(Path(watched.transcript), watched.position)
            deliveries.set_transcript(ledger, session, watched._replace(position=position))
            if outputs:
                received = Received("\n".join(outputs))
                _settle(workspace, deliveries.recent(ledger, [session]), received, lambda _: False)


def _may_have_run(command: str, sent: StoredDelivery, is_own: bool) -> bool:
    """Calls may run side by side, so a command answers only for what it can have printed."""
    if "auwai" not in command:  # a script may have run it. If not, its own hook will tell.
        return is_own and sent.state == "awaited"
    typed = _QUOTING.sub("", command)
    has_its_words = all(_QUOTING.sub("", word) in typed for word in json.loads(sent.words))
    return has_its_words or (is_own and bool(_EXPANDS.search(command)))


def _settle(
    workspace: Workspace,
    sent: Sequence[StoredDelivery],
    received: Received,
    is_due: Callable[[StoredDelivery], bool],
) -> None:
    """What a due delivery lacks is taken back. A later output may still bring it."""
    ledger = workspace.ledger
    placed = [(it, chunk) for it in sent if (chunk := chunks.last_known(ledger, it.chunk_id))]
    arrived = received.among(_lines(ledger, chunk, decoded([it.ranges])) for it, chunk in placed)
    for each, chunk in placed:
        ranges = decoded([each.ranges])
        above = chunk.start_line - 1
        got = ranges_of(n for n in numbers_in(ranges) if (chunk.path, above + n) in arrived)
        for session in {each.session, workspace.session.name} if got else ():
            if each.is_read:
                reads.record(ledger, Reader(session, each.author), chunk, got, is_confirmed=True)
            else:
                sightings.record(ledger, session, chunk, got)
        left = each._replace(ranges=json.dumps(without(ranges, got)))
        if each.state != "missed" and is_due(each):
            reads.take_back(ledger, Reader(each.session, each.author), chunk, decoded([each.added]))
            left = left._replace(state="missed")
        if left != each:
            deliveries.update(ledger, left)


def _lines(ledger: Ledger, chunk: Chunk, ranges: Ranges) -> Iterable[Line]:
    texts = chunks.lines_of(ledger, chunk)
    return (Line(chunk.path, chunk.start_line + n - 1, texts[n - 1]) for n in numbers_in(ranges))

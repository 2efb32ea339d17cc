"""What each answer shows of the service: that it has lost something, or is of another release."""

from auwai.ledger import Ledger, outbox, team
from auwai_protocol.changes import FeedPosition
from auwai_protocol.events import SyncAnswer


def checkpoint(ledger: Ledger) -> str:
    """A ledger that has met only release 1.0 knows the service by its history alone."""
    return ledger.meta["service_checkpoint"] or ledger.meta["service_history"]


def is_first_release(ledger: Ledger) -> bool:
    return ledger.meta["release_of_service"] == "first"


def goes_on(ledger: Ledger, answer: SyncAnswer | FeedPosition) -> bool:
    """Take note of an answer. False if the ledger has had to start over, so that it is void."""
    meta, release = ledger.meta, "later" if answer.checkpoint else "first"
    history = answer.history if isinstance(answer, SyncAnswer) else meta["service_history"]
    is_lost = (
        answer.reset
        or (release == "first" and meta["service_history"] not in ("", history))
        or (release == "first" and bool(meta["service_checkpoint"]))
    )
    is_upgraded = release == "later" and is_first_release(ledger)
    told = {"service_history": history, "service_checkpoint": answer.checkpoint}
    told |= {"release_of_service": release, "principal": answer.principal}
    if is_lost or any(meta[key] != value for key, value in told.items()):
        with ledger.writing():
            if is_lost:
                team.start_over(ledger, checkpoint(ledger), with_copies=release == "later")
            elif is_upgraded:  # it has dropped the fields that it did not know
                outbox.post_everything(ledger)
                team.pull_again(ledger)
                meta["published_labels"] = meta["told_of_held"] = ""
            for key, value in told.items():
                meta[key] = value
    return not (is_lost or is_upgraded)

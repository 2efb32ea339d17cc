"""Ways to break the service on purpose, each by patching its process as it starts."""

from pathlib import Path


def environment(folder, *breakages):
    """In which Python applies them to each `auwai serve`."""
    calls = "".join(f"    breakages.{breakage.__name__}()\n" for breakage in breakages)
    (folder / "sitecustomize.py").write_text(
        f"import sys\nif 'serve' in sys.orig_argv:\n    from tests.faults import breakages\n{calls}"
    )
    return {"PYTHONPATH": f"{folder}:{Path(__file__).parents[2]}"}


def dedupe():
    """No event has been seen before."""
    from auwai_ingest.tables.repos import SEEN_EVENTS

    async def nothing(*_, **__):
        return []

    SEEN_EVENTS.find = nothing


def fencing():
    """Any token holds any lease."""
    from auwai_protocol import leases

    leases._holds = lambda token, job: True


def feed():
    """The change feed leaves findings out."""
    from auwai_ingest.merge.state import Merge

    announce = Merge.announce
    Merge.announce = lambda merge, kind, key: kind == "findings" or announce(merge, kind, key)


def scoping():
    """Any token may name any repository."""
    from auwai_protocol.routes import Caller

    Caller.require = lambda caller, repo_id: None


def durability():
    """Reads are acknowledged, and not stored."""
    from auwai_ingest.tables.reads import READS

    async def nothing(*_):
        pass

    READS.add = READS.put = nothing


def placements():
    """What ledgers say of lines that have moved is acknowledged, and not stored."""
    from auwai_ingest.tables.notes import PLACEMENTS

    async def nothing(*_):
        pass

    PLACEMENTS.put = nothing


def statuses():
    """Findings are listed as open, whatever is stored."""
    from auwai_ingest.queries import findings

    shown = findings._finding
    findings._finding = lambda row, *rest: shown(row._replace(status="open"), *rest)


def answers():
    """The list of notes leaves answers out."""
    from auwai_ingest.queries import notes

    page_of = notes.page_of

    async def without_answers(*arguments):
        page, cursor = await page_of(*arguments)
        return [note for note in page if note.kind != "answer"], cursor

    notes.page_of = without_answers


def attribution():
    """Each finding is put down to the first member who sent one."""
    from auwai_ingest.merge import sync

    merge_findings, first = sync.merge_findings, {}

    def as_the_first(merge, sent):
        principal = first.setdefault(merge.repo_id, sent[0].principal)
        return merge_findings(merge, [each._replace(principal=principal) for each in sent])

    sync.merge_findings = as_the_first


def ancestry():
    """The last checkout to sync is the default."""
    from auwai_protocol.payloads import SnapshotLabels

    SnapshotLabels.is_mainline = False


def checkpoints():
    """No checkpoint is ever lost."""
    from auwai_ingest import checkpoints

    async def always(*_):
        return True

    checkpoints.has_reached = always

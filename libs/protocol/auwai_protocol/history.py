"""A finding's history: entries that are only ever added, and the state that they lead to.

The state does not depend on the order in which entries arrive, so all who have them agree.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from auwai_protocol import limits
from auwai_protocol.freshness import HOLDING, Cited
from auwai_protocol.terms import (
    FindingAction,
    FindingStatus,
    ServiceFreshness,
    Severity,
    status_order,
)

FIXED = ("changed", "gone")  # what a fix does to a finding's lines
ACTION_FOR: dict[FindingStatus, FindingAction] = {
    "open": "reopened",
    "resolved": "resolved",
    "dismissed": "dismissed",
}
_STATUS_AFTER = {action: status for status, action in ACTION_FOR.items()}


class Entry(NamedTuple):
    """One change to a finding, or a comment on it. It is stored as a list, so no field may move."""

    entry_id: str
    finding_id: str
    step: int  # one more than that of any entry that its writer knew, so no clock orders them
    action: FindingAction
    author: str
    principal: str | None
    at: int
    text: str | None = None  # a comment, the reason for a status, or an edit's new text
    was: str | None = None  # the text before that edit
    severity: Severity | None = None
    anchor: Cited | None = None
    status_version: int = 0
    with_fix: bool = False  # it was resolved in a tree where its lines had changed
    inferred: bool = False  # by the service, from a change of status that came with no entry

    @classmethod
    def decoded(cls, stored: str) -> "Entry":
        entry = cls(*json.loads(stored))
        return entry._replace(anchor=entry.anchor and Cited(*entry.anchor[:7]))

    @property
    def status(self) -> FindingStatus | None:
        return _STATUS_AFTER.get(self.action)

    @property
    def rewords(self) -> bool:
        return self.action == "edited" and self.text is not None


def in_order(entries: Iterable[Entry]) -> list[Entry]:
    """An inferred entry gives way to the one that it stood in for."""
    ordered = sorted(entries, key=lambda it: (it.step, it.entry_id))
    told = {(it.action, it.status_version) for it in ordered if not it.inferred}
    return [it for it in ordered if not (it.inferred and (it.action, it.status_version) in told)]


def next_step(entries: Iterable[Entry]) -> int:
    return min(max((it.step for it in entries), default=0) + 1, limits.COUNT)


def settled(finding: Mapping[str, Any], entries: Iterable[Entry]) -> dict[str, Any]:
    """The fields of a finding that its entries decide."""
    ordered = in_order(entries)
    states = [(it.status_version, it.status) for it in ordered if it.status]
    version, status = max(
        [(finding["status_version"], finding["status"]), *states], key=lambda it: status_order(*it)
    )
    resolutions = (it for it in ordered if (it.status, it.status_version) == ("resolved", version))
    with_fix = status == "resolved" and any(it.with_fix for it in resolutions)
    fields = {"status": status, "status_version": version, "with_fix": int(with_fix)}
    for edit in (it for it in ordered if it.action == "edited"):
        fields |= {name: v for name in ("text", "severity") if (v := getattr(edit, name))}
        fields |= zip(Cited._fields[:-1], edit.anchor or (), strict=False)
    return fields


def status_change(
    blank: Entry,
    finding: Mapping[str, Any],
    status: FindingStatus,
    note: str | None,
    freshness: ServiceFreshness,
) -> Entry | None:
    """`blank` says who acts, and when. None if nothing would change.

    To resolve what is fixed elsewhere, in a tree that has its lines, is to close it there too.
    """
    if status == finding["status"] and not is_fixed_elsewhere(finding, freshness):
        return blank._replace(action="commented", text=note) if note else None
    return blank._replace(
        action=ACTION_FOR[status],
        text=note,
        status_version=min(finding["status_version"] + 1, limits.COUNT),
        with_fix=status == "resolved" and freshness in FIXED,
    )


def edit(
    blank: Entry,
    finding: Mapping[str, Any],
    text: str | None,
    severity: Severity | None,
    anchor: Cited | None = None,
) -> Entry | None:
    """None if nothing would change."""
    entry = blank._replace(action="edited")
    if text not in (None, finding["text"]):
        entry = entry._replace(text=text, was=finding["text"])
    if severity not in (None, finding["severity"]):
        entry = entry._replace(severity=severity)
    if anchor not in (None, Cited.of_finding(finding)):
        entry = entry._replace(anchor=anchor)
    return entry if entry.text or entry.severity or entry.anchor else None


def is_fixed_elsewhere(finding: Mapping[str, Any], freshness: ServiceFreshness) -> bool:
    """Whether it was resolved by a change to its lines, and this tree still has them."""
    return bool(finding["with_fix"]) and freshness in HOLDING

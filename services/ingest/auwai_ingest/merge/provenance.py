"""Whose word a record rests on, while members bring back what the service has lost.

A member sends copies of its teammates' records too, as they may never return. A copy is marked with
who sent it, and gives way when its own writer sends it. Nothing takes the place of a record that
came first hand, unless the sender has proven a loss.
"""

from collections.abc import Iterable
from typing import Any

from auwai_ingest.merge.state import Merge, Sent, Standing
from auwai_ingest.tables.repos import RESENT, ResentRow

Owner = tuple[str, str]  # a principal and an author


class Provenance:
    """What is known of how some records came here. Each has an id, and no row if first hand."""

    def __init__(self, merge: Merge, rows: list[ResentRow]) -> None:
        self._merge, self._stored = merge, rows
        self._rows = {row.subject: row for row in rows}

    @classmethod
    async def of(cls, merge: Merge, subjects: Iterable[str]) -> "Provenance":
        return cls(merge, await RESENT.find(merge.db, "subject", subjects, repo_id=merge.repo_id))

    def may_overrule(self, subject: str, sent: Sent[Any]) -> bool:
        """Whether the sender may say what had become of a record that is here."""
        return sent.loss == "proven" or (sent.loss is not None and subject in self._rows)

    def is_copy(self, subject: str) -> bool:
        return subject in self._rows and self._rows[subject].standing == Standing.COPY

    def takes_over(self, subject: str, sent: Sent[Any], owner: Owner) -> bool:
        """A 1.0 client passes off as its own the finding of another that it has changed."""
        row = self._rows.get(subject)
        is_firmer = row is not None and row.standing < sent.standing < Standing.FIRST_HAND
        return is_firmer and sent.owner != owner

    def record(self, subject: str, sent: Sent[Any], *, is_new: bool) -> None:
        """The record now stands on this sender's word."""
        if subject in self._rows:
            standing = sent.standing if sent.is_copy else Standing.RESTORED
        elif sent.is_copy or (is_new and sent.standing < Standing.FIRST_HAND):
            standing = sent.standing
        else:
            return
        self._rows[subject] = ResentRow(self._merge.repo_id, subject, standing, sent.restored_by)

    async def save(self) -> set[str]:
        """Returns the ids of the records whose `restored_by` has changed."""
        changed = set(self._rows.values()) - set(self._stored)
        await RESENT.put(self._merge.db, sorted(changed))
        before = {row.subject: row.restored_by for row in self._stored}
        return {row.subject for row in changed if row.restored_by != before.get(row.subject)}

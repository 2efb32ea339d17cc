"""What each member is shown once a run is over, and what the service shows of the same snapshot."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlencode

from scripts.faults.members import Member
from scripts.proxy import Request

_PLACE = ("freshness", "path", "start_line", "end_line")
_FINDING = ("text", "status", "severity", "fixed_elsewhere", *_PLACE)
_OF_FIRST_RELEASE = ("text", "status")

Shown = dict[str, dict[str, Any]]  # by id


class Views(NamedTuple):
    """The findings and notes that a ledger gives, and those that the service does."""

    ledger: Shown
    service: Shown
    default_snapshot: str | None


def views_of(member: Member, url: str) -> Views:
    (repo,) = _rows(member, url, "repos")
    is_old = member.identity.role == "old"
    where = {} if is_old else {"snapshot": member.run("index")["snapshot"]}
    ledger: Shown = {}
    service: Shown = {}
    for name in ("findings",) if is_old else ("findings", "notes"):
        listed = _rows(member, url, name, **where)
        judged = {_id(row): row for row in listed}
        # A snapshot narrows a list to what has lines there, so the rest is taken from the whole.
        rest = (row for row in _rows(member, url, name) if not _has_lines(row))
        there = ({_id(row): row for row in rest} | judged).values()
        for shown, rows in ((ledger, member.run(name, "list")[name]), (service, there)):
            kept = (row for row in rows if name == "findings" or row["kind"] != "finding")
            shown |= {f"{name[:-1]} {_id(row)}": _compared(row, member) for row in kept}
    return Views(ledger, service, repo["default_snapshot"])


def _id(row: dict[str, Any]) -> str:
    return str(row.get("finding_id") or row["note_id"])


def _has_lines(row: dict[str, Any]) -> bool:
    return bool(row.get("path") or row.get("citations"))


def _compared(row: dict[str, Any], member: Member) -> dict[str, Any]:
    """A ledger gives no principal for what it wrote, and each member's is its name."""
    by = {"author": row["author"], "principal": row["principal"] or member.name}
    if "finding_id" in row:
        names = _OF_FIRST_RELEASE if member.identity.role == "old" else _FINDING
        return by | {name: row[name] for name in names}
    places = [[each[name] for name in _PLACE] for each in row["citations"]]
    return by | {"freshness": row["freshness"], "places": places, "disputes": len(row["disputes"])}


def _rows(member: Member, url: str, name: str, **query: str) -> Iterator[dict[str, Any]]:
    headers, cursor = {"Authorization": f"Bearer {member.name}"}, ""
    while cursor is not None:
        asked = urlencode({"repo_id": member.identity.team, "cursor": cursor, **query})
        page = json.loads(Request("GET", f"/v1/{name}?{asked}", headers, b"").forward(url).body)
        yield from page[name]
        cursor = page["next_cursor"]

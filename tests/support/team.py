"""What the tests of a team ask of its members and its service."""

import json

_COMPARED = ("text", "status", "fixed_elsewhere", "freshness", "path", "start_line", "end_line")


def add(checkout, text, at=None):
    """Returns the finding's id."""
    place = ["--at", at] if at else []
    return checkout.json("findings", "add", text, *place)["finding"]["finding_id"]


def push(checkout):
    commit = checkout.commit()
    checkout.git("push", "-q", "origin", "HEAD")
    return commit


def snapshot_of(checkout):
    return checkout.json("index")["snapshot"]


def default_of(api):
    return api.rows("repos")[0]["default_snapshot"]


def agreed(checkout, api, **where):
    """Each finding's freshness and place by its text, which the service must give too."""
    here, there = (
        {tuple(finding[key] for key in _COMPARED) for finding in findings}
        for findings in (checkout.findings(), api.rows("findings", **where))
    )
    assert here == there
    return {text: (state, path, first) for text, _, _, state, path, first, _ in here}


def events_sent(proxy, event_type):
    bodies = (request.partition("\n\n")[2] for request in proxy.requests)
    events = (event for body in bodies if body for event in json.loads(body)["events"])
    return [event["data"] for event in events if event["type"] == event_type]

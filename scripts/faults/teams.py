"""Who takes part. Both teams have the same code, so the same chunk ids, in two repositories."""

from typing import Literal, NamedTuple

# Each is also a repository's id, and is part of its members' names and of all that they write.
TEAMS = ("team-red", "team-blue")

Role = Literal["worker", "author", "puller", "outsider", "old", "sparse"]
_ROLES: tuple[Role, ...] = ("worker", "worker", "author", "puller", "outsider")
_ODD_ONES: tuple[Role, ...] = ("old", "sparse")  # one for each team: release 1.0, a sparse clone


class Identity(NamedTuple):
    """A member's name, team and role."""

    name: str  # its author, its principal and its token
    team: str
    role: Role

    @property
    def scopes(self) -> list[str]:
        return ["read"] if self.role == "puller" else ["*"]


IDENTITIES = [
    Identity(f"{team}-{role}-{number}", team, role)
    for team, odd_one in zip(TEAMS, _ODD_ONES, strict=True)
    for number, role in enumerate([*_ROLES, odd_one])
]
TEAM_OF = {identity.name: identity.team for identity in IDENTITIES}
ROLE_OF = {identity.name: identity.role for identity in IDENTITIES}


def rival_of(team: str) -> str:
    return TEAMS[1 - TEAMS.index(team)]

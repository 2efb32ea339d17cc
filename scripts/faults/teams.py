"""Who takes part. Both teams have the same code, so the same chunk ids, in two repositories."""

from typing import Literal, NamedTuple

# Each is also a repository's id, and is part of its members' names and of all that they write.
TEAMS = ("team-red", "team-blue")

Role = Literal["worker", "author", "puller", "outsider"]
_ROLES: tuple[Role, ...] = ("worker", "worker", "author", "puller", "outsider")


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
    for team in TEAMS
    for number, role in enumerate(_ROLES)
]
TEAM_OF = {identity.name: identity.team for identity in IDENTITIES}


def rival_of(team: str) -> str:
    return TEAMS[1 - TEAMS.index(team)]

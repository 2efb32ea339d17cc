"""`auwai init`: writes the config, keeping whatever else the user has put in it."""

from pathlib import Path
from typing import NamedTuple

import tomlkit

from auwai.advice import Argument, Step, Wording
from auwai.arguments import storable
from auwai.checkout import git, trust
from auwai.checkout.config import (
    FILE_NAME,
    checked_repo_id,
    checked_url,
    config_of,
    config_text,
    read_config,
)
from auwai.checkout.locks import replace_text
from auwai.checkout.remotes import alias_in
from auwai.checkout.root import make_home
from auwai.errors import BadInput, ConfigError
from auwai.ledger import open_ledger
from auwai.workspace import repo_id_of


class Initialized(NamedTuple):
    """A checkout's config, as `init` has left it."""

    config: str
    mode: str
    url: str | None
    repo_id: str
    token_env: str
    trusted: bool
    token_command: str | None = None


def initialize(
    root: Path, url: str | None, repo_id: str | None, *, accept: bool, adopt: bool
) -> Initialized:
    config = config_of(root)
    changes: dict[str, str] = {}
    try:
        if url is not None:
            url = checked_url(Argument("url"), storable(Argument("url"), url).strip())
            changes |= {"mode": "team", "url": url}
        if repo_id is not None:
            name = Argument("repo_id")
            changes["repo_id"] = checked_repo_id(name, storable(name, repo_id).strip())
    except ConfigError as error:  # in an argument, and not in the file
        raise BadInput(*error.args) from None
    with open_ledger(root, adopt=adopt) as ledger:
        if changes or not config.path.exists():
            document = tomlkit.parse(config_text(config.path) if config.path.exists() else "")
            knowledge = document.setdefault("knowledge", tomlkit.table())
            knowledge.update(changes)
            knowledge.setdefault("repo_id", repo_id_of(config, ledger))
            knowledge.setdefault("token_env", config.token_env)
            own = make_home(root) / FILE_NAME
            if own != config.path and url is None and not accept:
                trust.require_trust(config)  # git would not track the copy, so it would be trusted
            replace_text(own, tomlkit.dumps(document))
            config = read_config(own)
        repo_id = repo_id_of(config, ledger)
    if accept or (url is not None and git.tracks(config.path)):  # the user has typed that URL
        trust.trust_service(config)
    if accept:
        trust.trust_command(config)
    return Initialized(
        config=str(config.path),
        mode="team" if config.is_team else "local",
        url=config.url or None,
        repo_id=repo_id,
        token_env=config.token_env,
        trusted=trust.is_trusted(config),
        token_command=config.token_command or None,
    )


def doubt_about(root: Path, repo_id: str, wording: Wording) -> str | None:
    """Why teammates may not arrive at this id."""
    if alias := alias_in(root, repo_id):
        problem = f"{alias} looks like an SSH alias, so teammates may not call this {repo_id}"
        return wording.say(f"{problem}; if so, run ", Step.of("init", repo_id="ID"))
    return None

"""A repository's id from its git remote: the host and path of its address over HTTPS."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from auwai.checkout import git

_SCP_STYLE = re.compile(r"(?:[^/]*@)?(?P<host>[^/:@]+):(?!//)(?P<path>.+)")
_ALIAS = re.compile(r"[^.]+|.*\.(?!xn--)[^.]*[_-][^.]*")  # `github-work` or `github.com-work`
_BITBUCKET_PORT = 7999
_SSH_SECONDS = 5

# Each pattern is tried on `host/path`, and the first that fits rewrites it.
_OVER_SSH = {
    r"(?:ssh\.dev\.azure|vs-ssh\.visualstudio)\.com/v3/(.+)/([^/]+)": r"dev.azure.com/\1/_git/\2",
    r"(?:alt)?ssh\.([^/.]+\.[^/]+/.+)": r"\1",
    r"((?:bitbucket|stash)\.(?!org/)[^/]+)/([^/]+/[^/]+)": r"\1/scm/\2",
}
_OVER_HTTPS = {
    r"([^/.]+)\.visualstudio\.com/(?:DefaultCollection/)?(.+)": r"dev.azure.com/\1/\2",
    r"([^/]+)/(?:bitbucket|stash)/(scm/[^/]+/[^/]+)": r"\1/\2",
    r"((?:gerrit|review)\.[^/]+)/a/(.+)": r"\1/\2",  # where Gerrit asks for a password
    r"www\.((?:github|gitlab)\.com/.+|bitbucket\.org/.+)": r"\1",
}
_OVER_BOTH = {r"(dev\.azure\.com/[^/]+)/_git/([^/]+)": r"\1/\2/_git/\2"}  # a project's namesake
_BITBUCKET_PROJECT = re.compile(r"^[^/]+/scm/[^/]+(?=/[^/]+$)")  # whose key has no letter case
_NO_NAME = {"_git", "scm", "a", "r"}  # parts of a path that hosts add


class _Remote(NamedTuple):
    is_ssh: bool
    host: str
    port: str
    path: str

    def __str__(self) -> str:
        return f"{self.host}/{self.path}"


def default_repo_id(root: Path, *, as_first_release: bool = False) -> str:
    """Without a remote, clones agree on their first commit. Release 1.0 took a remote as it was."""
    if remote := _remote_of(root):
        return str(remote) if as_first_release else _over_https(_without_alias(root, remote))
    commit = git.first_commit(root)
    return f"local/{commit[:16] if commit else root.name}"


def alias_in(root: Path, repo_id: str) -> str | None:
    """The remote's host, if the id has it and only this machine's SSH may know that name."""
    remote = _remote_of(root)
    if remote and _has_alias(remote) and repo_id.startswith(f"{remote.host}/"):
        return remote.host
    return None


def are_twins(one: str, other: str) -> bool:
    """Whether two ids differ, yet end in the same owner and name."""

    def ending(repo_id: str) -> list[str]:
        parts = repo_id.casefold().removesuffix(".git").split("/")
        return [part for part in parts if part not in _NO_NAME][-2:]

    return one != other and ending(one) == ending(other)


def _remote_of(root: Path) -> _Remote | None:
    url = git.remote_url(root) or ""
    if scp := _SCP_STYLE.fullmatch(url):
        url = f"ssh://{scp['host']}/{scp['path']}"
    scheme, _, rest = url.partition("://")
    try:
        address = urlsplit("//" + rest.rpartition("@")[2])  # a password may hold a slash
    except ValueError:  # git takes any text for a remote
        return None
    if not address.hostname or scheme == "file":
        return None
    path, port = address.path.strip("/").removesuffix(".git"), address.netloc.rpartition(":")[2]
    return _Remote("ssh" in scheme, address.hostname, port, path)


def _over_https(remote: _Remote) -> str:
    if remote.is_ssh and remote.port == str(_BITBUCKET_PORT):
        repo_id = f"{remote.host}/scm/{remote.path}"
    else:
        repo_id = _rewritten(str(remote), _OVER_SSH if remote.is_ssh else _OVER_HTTPS)
    return _BITBUCKET_PROJECT.sub(lambda it: it[0].lower(), _rewritten(repo_id, _OVER_BOTH))


def _rewritten(repo_id: str, rules: dict[str, str]) -> str:
    for pattern, template in rules.items():
        if found := re.fullmatch(pattern, repo_id):
            return found.expand(template)
    return repo_id


def _has_alias(remote: _Remote) -> bool:
    return remote.is_ssh and bool(_ALIAS.fullmatch(remote.host))


def _without_alias(root: Path, remote: _Remote) -> _Remote:
    """Asks the SSH that git would run, which with `-G` only prints its settings."""
    if not _has_alias(remote) or remote.host.startswith("-"):
        return remote
    ssh = os.environ.get("GIT_SSH_COMMAND") or git.ask(root, "config", "core.sshCommand") or "ssh"
    try:
        printed = subprocess.run(
            ["/bin/sh", "-c", f'{ssh} -G "$0"', remote.host],
            cwd=root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SSH_SECONDS,
        ).stdout.decode(errors="replace")
    except subprocess.TimeoutExpired:
        return remote
    settings = dict(re.findall(r"(?m)^(hostname|port) (\S+)$", printed))
    host = settings.get("hostname", "").lower()
    if not re.fullmatch(r".+\.[a-z][^.]*", host):  # an address says no more than the alias
        return remote
    return remote._replace(host=host, port=settings.get("port", remote.port))

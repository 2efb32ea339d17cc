"""Teammates arrive at one id for a repository, whichever way they have cloned it."""

import pytest

from tests.support.checkout import Checkout

REMOTES = {
    "github.com/acme/farm": [
        "git@github.com:acme/farm.git",
        "ssh://git@github.com:22/acme/farm.git",
        "ssh://git@ssh.github.com:443/acme/farm.git",
        "https://www.github.com/acme/farm",
        "https://user:pa/ss@GitHub.com/acme/farm.git/",
    ],
    "gitlab.com/acme/land/farm": [
        "ssh://git@altssh.gitlab.com:443/acme/land/farm.git",
        "https://oauth2:x@gitlab.com/acme/land/farm.git",
    ],
    "git.acme.example/scm/farm": [
        "ssh://git@ssh.git.acme.example:2222/scm/farm.git",
        "https://git.acme.example:8443/scm/farm.git",
    ],
    "bitbucket.org/acme/farm": [
        "git@bitbucket.org:acme/farm.git",
        "https://ana@bitbucket.org/acme/farm.git",
    ],
    "bitbucket.acme.example/scm/land/farm": [
        "ssh://git@bitbucket.acme.example:7999/land/farm.git",
        "ssh://git@bitbucket.acme.example/land/farm.git",
        "https://bitbucket.acme.example/scm/LAND/farm.git",
        "https://bitbucket.acme.example/bitbucket/scm/land/farm.git",
    ],
    "dev.azure.com/acme/land/_git/farm": [
        "git@ssh.dev.azure.com:v3/acme/land/farm",
        "acme@vs-ssh.visualstudio.com:v3/acme/land/farm",
        "https://acme@dev.azure.com/acme/land/_git/farm",
        "https://acme.visualstudio.com/DefaultCollection/land/_git/farm",
    ],
    "dev.azure.com/acme/farm/_git/farm": [
        "git@ssh.dev.azure.com:v3/acme/farm/farm",
        "https://dev.azure.com/acme/_git/farm",
    ],
    "gerrit.acme.example/land/farm": [
        "ssh://ana@gerrit.acme.example:29418/land/farm",
        "https://gerrit.acme.example/a/land/farm",
    ],
}


def id_for(checkout, remote, **variables):
    checkout.git("config", "remote.origin.url", remote)
    (checkout.root / ".auwai/config.toml").unlink(missing_ok=True)
    return checkout.json("init", env=variables)["repo_id"]


@pytest.mark.parametrize("expected", REMOTES)
def test_every_form_of_a_remote_gives_one_id(checkout, expected):
    assert {id_for(checkout, remote) for remote in REMOTES[expected]} == {expected}


@pytest.mark.runs("ssh")
def test_an_alias_is_looked_up_and_one_that_cannot_be_gets_a_warning(checkout, tmp_path):
    hosts = "Host github-work github.com-work\n HostName github.com\nHost lab\n HostName 10.1.2.3\n"
    (tmp_path / "ssh_config").write_text(hosts)
    ssh = {"GIT_SSH_COMMAND": f"ssh -F {tmp_path}/ssh_config"}
    for alias in "github-work", "github.com-work":
        assert id_for(checkout, f"git@{alias}:acme/farm.git", **ssh) == "github.com/acme/farm"
    assert not checkout.run("init", "--url", "http://127.0.0.1:1").stderr

    assert id_for(checkout, "git@lab:acme/farm.git", **ssh) == "lab/acme/farm"
    assert "--repo-id" in checkout.run("init", "--url", "http://127.0.0.1:1").stderr
    assert not checkout.run("init", "--repo-id", "github.com/acme/farm").stderr


def team_of(service):
    return {"AUWAI_KNOWLEDGE_URL": service.url, "AUWAI_KNOWLEDGE_TOKEN": service.token}


def test_a_checkout_that_has_synced_keeps_its_id_and_doctor_names_a_twin(new_checkout, service):
    first, second = (new_checkout(name, **team_of(service)) for name in ("first", "second"))
    first.git("remote", "add", "origin", "git@github.com:Kept/Farm.git")
    first.run("sync")
    first.git("remote", "set-url", "origin", "git@github.com:moved/farm.git")
    assert first.json("init")["repo_id"] == "github.com/Kept/Farm"

    def warnings(checkout):
        checks = checkout.json("doctor")["checks"]
        return [check["detail"] for check in checks if check["name"] == "repository"]

    assert warnings(first) == []
    second.git("remote", "add", "origin", "https://github.com/kept/farm")
    (warning,) = warnings(second)
    assert "auwai init --repo-id github.com/Kept/Farm" in warning


def id_of_a_new_worktree(checkout):
    checkout.git("worktree", "add", "-q", "../linked")
    return Checkout(checkout.root.parent / "linked", checkout.environment).json("init")["repo_id"]


def test_a_new_worktree_takes_the_id_that_its_sibling_has_kept(new_checkout, service):
    main = new_checkout(**team_of(service))
    main.git("remote", "add", "origin", "git@github.com:kept/barn.git")
    main.run("sync")
    main.git("remote", "set-url", "origin", "git@github.com:moved/barn.git")
    assert id_of_a_new_worktree(main) == "github.com/kept/barn"


@pytest.mark.parametrize(
    "meta",
    ["('synced_by_first_release', 1)", "('schema_version', 1), ('service_history', 'a')"],
    ids=["upgraded", "not yet upgraded"],
)
def test_a_new_worktree_takes_the_id_under_which_the_first_release_synced(checkout, meta):
    checkout.git("remote", "add", "origin", "git@ssh.dev.azure.com:v3/acme/land/farm")
    checkout.run("index")
    checkout.sql(f"REPLACE INTO meta VALUES {meta}")
    assert id_of_a_new_worktree(checkout) == "ssh.dev.azure.com/v3/acme/land/farm"

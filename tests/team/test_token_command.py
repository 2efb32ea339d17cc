"""A client whose token comes from a command."""

import json
import os
import time
from contextlib import ExitStack

import jwt
import pytest

from auwai.errors import Unreachable
from auwai.sync import token_command
from tests.agents.agent import served
from tests.support.deployment import ADMIN, deployment_at
from tests.support.waiting import eventually

CONFIG = ".auwai/config.toml"
COMMAND = "echo >> runs; cat token"  # in the home folder


@pytest.fixture
def home(tmp_path, environment, monkeypatch):
    monkeypatch.setenv("HOME", environment["HOME"])
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)
    (tmp_path / "home/token").write_text(ADMIN)
    (tmp_path / "home/runs").touch()
    return tmp_path / "home"


def runs(home):
    return len((home / "runs").read_text())


def configure(checkout, api, command=COMMAND):
    keys = {"mode": "team", "url": api.url, "repo_id": api.repo_id, "token_command": command}
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    checkout.write(CONFIG, "[knowledge]\n" + "".join(lines))


@pytest.fixture
def client(checkout, api, home):
    configure(checkout, api)
    checkout.run("init", "--trust")
    return checkout


def test_one_run_serves_every_process_and_only_its_user_can_read_the_token(client, home):
    (home / "token").write_bytes(f"\ufeff\r\n{ADMIN}\r\n\r\n".encode())
    with ExitStack() as stack:
        for process in [stack.enter_context(client.start("jobs", "list")) for _ in range(3)]:
            assert process.wait() == 0
    assert client.json("sync")["sent"] > 0
    assert runs(home) == 1
    (kept,) = (f for f in home.glob("*/**/*") if f.is_file() and ADMIN in f.read_text())
    assert kept.stat().st_mode & 0o077 == 0
    client.run("doctor")
    assert runs(home) == 2


@pytest.mark.anyio
async def test_a_running_mcp_server_renews_a_refused_token(checkout, home, tmp_path):
    with deployment_at(tmp_path / "service") as service:
        api, auth_file = service.new_repo(), tmp_path / "service/auth.json"
        (home / "token").write_text("second-admin")
        configure(checkout, api)
        checkout.run("init", "--trust")
        checkout.environment["AUWAI_KNOWLEDGE_TOKEN"] = "${env:AUWAI_KNOWLEDGE_TOKEN}"
        async with served(checkout) as call:
            eventually(lambda: api.rows("repos"))
            (home / "token").write_text(ADMIN)
            auth_file.write_text('{"tokens": {}}')
            eventually(lambda: api.as_("second-admin").try_get("/health").status != 200)
            await call("findings", action="add", text="No salt", at="src/auth.py:14")
            (finding,) = eventually(lambda: api.rows("findings"))
        assert (finding["principal"], runs(home)) == ("token", 2)


def test_a_token_is_renewed_though_a_neighbours_failures_make_its_refusal_a_429(
    checkout, home, tmp_path
):
    with deployment_at(tmp_path / "service") as service:
        api = service.new_repo()
        assert {api.as_(f"guess-{n}").try_get("/health").status for n in range(60)} == {401}
        configure(checkout, api, "cat token; echo admin-token > token")
        checkout.run("init", "--trust")
        (home / "token").write_text("revoked")
        assert checkout.json("sync")["sent"] > 0


@pytest.mark.parametrize(
    ("seconds_left", "kept_for"), [(3000, 2940), (40, 20), (-500, 3600), (None, 3600)]
)
def test_a_token_is_renewed_shortly_before_it_expires(home, monkeypatch, seconds_left, kept_for):
    now = int(time.time())
    token = jwt.encode({"exp": now + seconds_left}, "k" * 32) if seconds_left else "opaque"
    (home / "token").write_text(token)
    command = token_command.TokenCommand(COMMAND, "url", "repo")
    for later, expected in [(0, 1), (kept_for - 1, 1), (kept_for + 1, 2)]:
        monkeypatch.setattr(time, "time", lambda later=later: now + later)
        assert (command.token(), runs(home)) == (token, expected)


def test_a_token_is_kept_apart_for_each_value_of_a_variable_that_the_command_names(
    checkout, api, home
):
    configure(checkout, api, "echo >> runs; echo $WHO")
    checkout.run("init", "--trust")
    checkout.run("jobs", "list", env={"WHO": ADMIN})
    checkout.run("jobs", "list", env={"WHO": ADMIN, "UNNAMED": "other"})
    assert runs(home) == 1
    assert "refused the token" in checkout.error("jobs", "list", env={"WHO": "stranger"})

    for file in (old := list(home.glob("**/auwai/tokens/*"))):
        os.utime(file, (0, 0))
    checkout.error("jobs", "list", env={"WHO": "next-day"})
    assert not any(file.exists() for file in old)


def test_a_command_that_hangs_is_ended(home, monkeypatch):
    monkeypatch.setattr(token_command, "_COMMAND_SECONDS", 0.1)
    with pytest.raises(Unreachable, match="did not finish"):
        token_command.TokenCommand("sleep 600", "url", "repo").token()


def test_what_is_wrong_with_a_command_is_said_and_its_output_is_not(client, home):
    for command, message in {
        "echo hush; echo 'Please log in.' >&2; exit 3": "exited with status 3: Please log in.",
        "no-such-program": "status 127",
        "cat": "printed nothing",
        """echo '{"value": "hush"}'""": "printed JSON",
        "echo Welcome; echo hush": "printed several lines",
        r"printf 'hush\377'": "characters that no token can have",
        "echo >> runs; echo hush$$": "refused the token from the token command",
    }.items():
        error = client.error("jobs", "list", env={"AUWAI_TOKEN_COMMAND": command}, stdin="hush")
        assert message in error
        assert "hush" not in error
    assert runs(home) == 2  # a refusal is worth one more run, and no more


def test_no_command_is_run_from_a_file_until_that_very_one_is_trusted(checkout, api, home):
    configure(checkout, api)
    assert f"would run '{COMMAND}'" in checkout.error("sync")
    checkout.git("add", "-f", CONFIG)
    checkout.commit()
    assert not checkout.json("init", "--url", api.url)["trusted"]
    assert "auwai init --trust" in checkout.error("sync", env={"AUWAI_KNOWLEDGE_URL": api.url})
    checkout.run("sync", env={"AUWAI_KNOWLEDGE_TOKEN": ADMIN})
    checkout.run("init", "--trust", env={"AUWAI_KNOWLEDGE_TOKEN": ADMIN})  # it shows no command
    assert "would run" in checkout.error("sync")
    assert runs(home) == 0

    assert COMMAND in checkout.run("init", "--trust").stdout
    checkout.write("token", "the clone's own")
    checkout.run("sync", "--pull")
    configure(checkout, api, COMMAND + "; true")
    assert "auwai init --trust" in checkout.error("sync")
    configure(checkout, api._replace(url=api.url + "/other"))
    assert "would run" in checkout.error("sync")
    assert runs(home) == 1


@pytest.mark.parametrize("variables", [{}, {"AUWAI_KNOWLEDGE_URL": "http://127.0.0.1:2"}])
def test_init_shows_all_that_it_asks_consent_for_in_any_mode(checkout, variables):
    keys = f'url = "http://127.0.0.1:1"\ntoken_env = "OTHER"\ntoken_command = "{COMMAND}"\n'
    checkout.write(CONFIG, "[knowledge]\n" + keys)
    checkout.git("add", "-f", CONFIG)
    for options in [], ["--trust"]:
        said = checkout.run("init", *options, env=variables)
        for term in "http://127.0.0.1:1", "$OTHER", COMMAND:
            assert term in said.stdout + said.stderr

"""`auwai serve`: its settings, and what it refuses to start with."""

import hashlib
import json
import socket

import pytest

from scripts.service import running_part
from tests.support import events
from tests.support.deployment import Api

TOKEN = {"AUWAI_KNOWLEDGE_TOKEN": "t"}
ENTRY = {"principal": "p", "repos": ["*"], "scopes": ["*"]}


@pytest.fixture
def serving(tmp_path, environment):
    return lambda *flags, **env: running_part(tmp_path / "serve.log", environment | env, flags)


@pytest.mark.parametrize(
    ("flags", "variables", "message", "status"),
    [
        ([], {}, "no authentication is set", 1),
        (["--allow-anonymous", "--host", "0.0.0.0"], {}, "--allow-anonymous-remote", 1),
        (["--auth-file", "nope.json"], {}, "cannot read the auth file", 1),
        (["--port", "99999"], TOKEN, "--port", 2),
        ([], TOKEN | {"AUWAI_PORT": "eighty"}, "AUWAI_PORT", 2),
        (["--database", "oracle://u:hunter2@db/x"], TOKEN, "must start with one of", 2),
        (["--database", "sqlite://relative.db"], TOKEN, "absolute path", 2),
        (["--database", "sqlite:///dev/null/k.db?connection_limit=1"], TOKEN, "no options", 2),
        (["--queue", "sqs"], TOKEN, "the queue must be one of", 2),
        (["--tls-cert", "nope.pem"], TOKEN, "--tls-cert and --tls-key: No such file", 1),
        (["--tls-cert", "README.md"], TOKEN, "not a PEM certificate", 1),
        (["--tls-key", "key.pem"], TOKEN, "needs --tls-cert", 2),
        (["--drain-seconds", "inf"], TOKEN, "finite", 2),
        (["--role", "ingest"], {}, "AUWAI_INTERNAL_TOKEN", 2),
        (["--role", "GATEWAY"], TOKEN, "--ingest-url", 2),
    ],
)
def test_a_bad_setting_gives_one_line(checkout, flags, variables, message, status):
    error = checkout.error("serve", *flags, env=variables, status=status)
    assert message in error
    assert "hunter2" not in error


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"tokens": {"hunter2": ', "not valid JSON"),
        ('["hunter2"]', "must be an object"),
        (json.dumps({"tokens": {"hunter2": ENTRY | {"scopes": ["admin"]}}}), "entry 1: scopes"),
        (json.dumps({"tokens": {"hunter2": ENTRY | {"repos": "*"}}}), "entry 1: repos"),
        (json.dumps({"tokens": {"hunter2": {"repos": ["*"], "scopes": []}}}), "entry 1: principal"),
        (json.dumps({"tokens": {"sha256:hunter2": ENTRY}}), "64 hex digits"),
        (json.dumps({"oidc": {"issuer": "http://a.example"}}), "issuer: must start with https"),
        ('{"tokens": {"hunter2": {}, "hunter2": {}}}', "given twice"),
    ],
    ids=range(8),
)
def test_a_malformed_auth_file_is_reported_without_its_tokens(checkout, text, message):
    checkout.write("auth.json", text)
    error = checkout.error("serve", "--auth-file", "auth.json")
    assert message in error
    assert "hunter2" not in error


def test_an_auth_file_may_hold_hashes_and_a_byte_order_mark(serving, tmp_path):
    key = "sha256:" + hashlib.sha256(b"secret").hexdigest().upper()
    (tmp_path / "auth.json").write_text(json.dumps({"tokens": {key: ENTRY}}), "utf-8-sig")
    with serving("--auth-file", "auth.json") as part:
        assert [Api(part.url, "r", t).try_get("/health").status for t in ("secret", key)] == [
            200,
            401,
        ]


def test_anonymous_mode_needs_no_token_and_keeps_its_data_in_the_users_folder(serving, tmp_path):
    with serving("--allow-anonymous", XDG_DATA_HOME=str(tmp_path / "data")) as part:
        api = Api(part.url, "r", token=None)
        api.sync(events.finding("f1"))
        assert api.rows("findings")[0]["principal"] == "anonymous"
    assert (tmp_path / "data/auwai/knowledge.sqlite").exists()
    assert part.process.returncode == 0


def test_flags_beat_the_environment_which_beats_the_config_file(checkout, serving):
    checkout.write("serve.toml", '[knowledge]\nqueue = "from-file"\n')
    config = "--config", str(checkout.root / "serve.toml")
    assert "the queue must be" in checkout.error("serve", *config, env=TOKEN, status=2)
    with (
        serving(*config, AUWAI_QUEUE="db", **TOKEN),
        serving("--queue", "db", AUWAI_QUEUE="x", **TOKEN),
    ):
        pass


def test_the_port_variable_that_kubernetes_sets_does_no_harm(checkout):
    checkout.run("serve", "--check", env={"AUWAI_PORT": "tcp://10.0.0.1:8765"})


def test_a_port_in_use_gives_one_line(checkout):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in checkout.error(
            "serve", "--port", taken.getsockname()[1], env=TOKEN
        )

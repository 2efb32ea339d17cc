"""Real signatures, from an issuer on loopback."""

import asyncio
import base64
import json
import threading
import time
import uuid
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from auwai_gateway import oidc
from auwai_protocol.errors import ApiError
from tests.support import events
from tests.support.deployment import ADMIN, deployment_at
from tests.support.waiting import eventually

KEYS = {
    "rsa": ("RS256", rsa.generate_private_key(65537, 2048)),
    "ec": ("ES256", ec.generate_private_key(ec.SECP256R1())),
    "next": ("ES256", ec.generate_private_key(ec.SECP256R1())),
}
RULES = [
    {"claims": {"groups": "staff"}, "repos": ["*"], "scopes": ["read"]},
    {"claims": {"groups": "shop", "verified": True}, "repos": ["acme/shop"], "scopes": ["*"]},
    {"claims": {"owner": "acme"}, "repos": ["{repository}"], "scopes": ["write"]},
    *(
        {"claims": claims, "repos": [repo], "scopes": ["read", "jobs"]}
        for claims, repo in [
            ({"realm_access.roles": "dev"}, "by/role"),
            ({"resource_access.auwai.example.com.roles": "dev"}, "by/client-role"),
            ({"https://example.com/roles": "dev"}, "by/url"),
            ({"scp": "ledger"}, "by/scp"),
            ({"scope": "ledger"}, "by/scope"),
            ({"scope": "openid email"}, "by/whole-scope"),
            ({"repository_owner": "acme"}, "github.com/{repository}"),
            ({"home.has": True}, "homes/{home.user}"),
        ]
    ),
]


class Issuer(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.fetches += self.path == "/keys"


def publish(issuer, *names):
    keys = [
        jwt.get_algorithm_by_name(KEYS[name][0]).to_jwk(KEYS[name][1].public_key(), as_dict=True)
        | {"kid": name}
        for name in names
    ]
    (issuer.folder / "keys").write_text(json.dumps({"keys": keys}))


@pytest.fixture
def issuer(tmp_path):
    folder = tmp_path / "issuer"
    (folder / ".well-known").mkdir(parents=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Issuer, directory=folder)) as server:
        server.folder, server.url, server.fetches = (
            folder,
            f"http://127.0.0.1:{server.server_port}",
            0,
        )
        discovery = {"issuer": server.url, "jwks_uri": f"{server.url}/keys"}
        (folder / ".well-known/openid-configuration").write_text(json.dumps(discovery))
        publish(server, "rsa", "ec")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def processes():
    return 1


@pytest.fixture
def bearing(issuer, tmp_path, processes):
    """The API as the bearer of a token with these claims sees it. None leaves a claim out."""
    file = tmp_path / "oidc.json"
    file.write_text(
        json.dumps({"oidc": {"issuer": issuer.url, "audience": "auwai", "rules": RULES}})
    )
    usual = {"iss": issuer.url, "aud": "auwai", "sub": "s1", "exp": time.time() + 600}

    def api_for(key="rsa", kid=None, **claims):
        claims = {
            k: v for k, v in (usual | {"groups": ["staff"]} | claims).items() if v is not None
        }
        algorithm, secret = KEYS.get(key, key)
        token = jwt.encode(claims, secret, algorithm, {"kid": kid or key})
        return service.new_repo().about("acme/shop").as_(token)

    with deployment_at(tmp_path / "service", processes, AUWAI_AUTH_FILE=str(file)) as service:
        yield api_for


def status(api):
    return api.try_get("/v1/facts").status


def test_issuer_audience_expiry_and_signature_are_all_checked(bearing):
    assert status(bearing()) == status(bearing("ec", aud=["other", "auwai"])) == 200
    good = bearing().token
    head, _, signature = good.split(".")
    refused = {
        "issuer": bearing(iss="https://other.example"),
        "audience": bearing(aud="other"),
        "no audience": bearing(aud=None),
        "expired": bearing(exp=time.time() - 120),
        "no expiry": bearing(exp=None),
        "odd expiry": bearing(exp=[1]),
        "not yet": bearing(nbf=time.time() + 300),
        "no subject": bearing(sub=None),
        "another key": bearing("next", kid="ec"),
        "another kind of key": bearing("ec", kid="rsa"),
        "shared secret": bearing(("HS256", "s" * 32), kid="rsa"),
        "unsigned": bearing(("none", None), kid="rsa"),
        "altered": bearing().as_(f"{head}.{bearing(sub='s2').token.split('.')[1]}.{signature}"),
        "garbled": bearing().as_(f"{base64.urlsafe_b64encode(b'[' * 3000).decode()}.b.c"),
    }
    assert {name: status(api) for name, api in refused.items()} == dict.fromkeys(refused, 401)


def test_each_rule_gives_its_own_scopes_on_its_own_repositories(bearing):
    def writes(api, repo_id="acme/shop"):
        return api.about(repo_id).try_post("/v1/sync", events=[events.finding("f")]).status

    both = bearing(groups=["staff", "shop"], verified=True)
    assert (writes(both), writes(both, "acme/bank"), status(both.about("acme/bank"))) == (
        200,
        403,
        200,
    )
    assert both.rows("findings")[0]["principal"] == "oidc:s1"
    assert writes(bearing(groups=["shop"])) == status(bearing(groups="staffing")) == 403

    job = partial(bearing, groups=None, owner="acme")
    assert writes(job(repository="acme/shop", sub="s" * 300)) == 200
    assert [writes(job(repository=name)) for name in ("acme/bank", "*", None, 7)] == [403] * 4


def test_rules_take_claims_as_issuers_shape_them_and_grant_no_more(bearing):
    job = {"repository_owner": "Acme", "repository": "Acme/MyApp"}
    cases = [
        ({"realm_access": {"roles": ["offline_access", "dev"]}}, "by/role", 200),
        ({"resource_access": {"auwai.example.com": {"roles": ["dev"]}}}, "by/client-role", 200),
        ({"https://example.com/roles": ["dev"]}, "by/url", 200),
        ({"scp": "User.Read ledger"}, "by/scp", 200),
        ({"scp": ["openid", "ledger"]}, "by/scp", 200),
        ({"scope": "openid ledger email"}, "by/scope", 200),
        ({"scope": "openid email"}, "by/whole-scope", 200),
        (job, "github.com/acme/myapp", 200),
        (job, "github.com/Acme/MyApp", 200),
        (job, "github.com/Acme/myapp", 200),
        ({"home": {"has": True, "user": "Ana"}}, "homes/Ana", 200),
        ({"home": {"has": True, "user": "Ana"}}, "homes/ana", 403),
        ({"resource_access": {"other": {"roles": ["dev"]}}}, "by/client-role", 403),
        ({"realm_access.roles": [], "realm_access": {"roles": ["dev"]}}, "by/role", 403),
        ({"realm_access": ["roles", "dev"], "roles": ["dev"]}, "by/role", 403),
        ({"scp": "ledger.read Ledger"}, "by/scp", 403),
        ({"scp": ["no ledger"]}, "by/scp", 403),
        ({"groups": "former staff"}, "acme/shop", 403),
        ({"groups": "Staff"}, "acme/shop", 403),
        (job, "github.com/acme/other", 403),
        (job | {"repository": "Acme/\N{KELVIN SIGN}it"}, "github.com/acme/kit", 403),
    ]
    assert [
        (claims, repo, status(bearing(**{"groups": None} | claims).about(repo)))
        for claims, repo, _ in cases
    ] == cases
    overage = bearing(groups=None, _claim_names={"groups": "src1"}).try_get("/v1/facts")
    assert "too many groups" in overage.body["error"]["message"]


@pytest.mark.parametrize("processes", [1, 3])
def test_200_groups_and_a_repository_in_any_case_pass_through_every_process(bearing, checkout):
    def in_groups(count):
        return bearing(groups=["shop", *(str(uuid.uuid4()) for _ in range(count))], verified=True)

    api = in_groups(199)
    assert len(api.token) > 8190
    checkout.run("init", "--url", api.url, "--repo-id", api.repo_id)
    assert checkout.json("sync", env={"AUWAI_KNOWLEDGE_TOKEN": api.token})["sent"] > 0
    assert api.create()["status"] == "queued"
    queued = api.as_(ADMIN).about("github.com/ACME/myapp").create()
    workflow = bearing(groups=None, repository_owner="acme", repository="Acme/MyApp").about(None)
    assert workflow.act(queued, "cancel").status == 200  # which jobs decides, not the gateway
    too_large = {"AUWAI_KNOWLEDGE_TOKEN": in_groups(700).token}
    assert "too many for a header" in checkout.error("sync", "--pull", env=too_large)


def test_among_failed_sign_ins_a_good_jwt_passes_and_an_expired_one_is_told_so(bearing):
    assert [status(bearing(aud=f"other-{n}")) for n in range(61)] == [401] * 60 + [429]
    assert status(bearing()) == 200
    expired = bearing(exp=time.time() - 120).try_get("/v1/facts")
    assert expired.status == 401
    assert "expired" in expired.body["error"]["message"]


def test_keys_rotate_and_unknown_ones_cannot_flood_the_issuer(bearing, issuer):
    assert {status(bearing("next", kid=f"k{n}")) for n in range(50)} == {401}
    assert issuer.fetches < 10
    publish(issuer, "next")
    eventually(lambda: status(bearing("next")) == 200)
    assert status(bearing("rsa")) == 401


def test_an_issuer_that_is_down_gives_503_until_its_keys_are_known(bearing, issuer, tmp_path):
    (issuer.folder / "keys").unlink()
    assert status(bearing()) == 503
    publish(issuer, "rsa")
    eventually(lambda: status(bearing()) == 200)
    (issuer.folder / "keys").write_text("broken")
    fetches = issuer.fetches
    eventually(lambda: status(bearing("next")) and issuer.fetches > fetches)
    assert status(bearing()) == 200
    file = tmp_path / "oidc.json"
    file.write_text(file.read_text().replace("staff", "crew"))
    eventually(lambda: status(bearing(groups=["crew"])) == 200)


def test_a_withdrawn_key_is_refused_by_the_first_request_after_the_refresh_time(
    bearing, issuer, monkeypatch
):
    monkeypatch.setattr(oidc, "_REFRESH_SECONDS", 0)
    monkeypatch.setattr(oidc, "_REFETCH_SECONDS", 0)
    checker = oidc.Issuer(oidc.OidcSettings(issuer=issuer.url, audience="auwai", rules=RULES))
    token = bearing().token.encode()
    assert asyncio.run(checker.grant_for(token)).principal == "oidc:s1"
    publish(issuer, "next")
    with pytest.raises(ApiError, match="not signed with a key of the issuer"):
        asyncio.run(checker.grant_for(token))

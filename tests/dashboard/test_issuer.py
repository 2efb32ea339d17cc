"""Signing in through npm's `oidc-provider`, which runs on loopback and requires PKCE."""

import json
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support import events
from tests.support.browsing import button, link, rows, skip_the_pause
from tests.support.deployment import deployment_at
from tests.support.waiting import eventually

PROVIDER = Path(__file__).with_name("issuer") / "provider.js"
RULES = [{"claims": {"groups": "staff"}, "repos": ["*"], "scopes": ["read", "write"]}]
PUBLIC = {"client_id": "public", "parameters": {"scope": "openid auwai", "resource": "urn:auwai"}}

pytestmark = pytest.mark.runs("node", "npm")


class Site:
    """A service whose auth file names the provider."""

    def __init__(self, issuer, auth_file):
        self.issuer, self.auth_file = issuer, auth_file

    def configure(self, audience="auwai", sign_in=PUBLIC):
        oidc = {"issuer": self.issuer, "audience": audience, "rules": RULES, "sign_in": sign_in}
        self.auth_file.write_text(json.dumps({"oidc": oidc}))

    def start(self):
        asked = {"redirect_uri": "x", "state": "x", "code_challenge": "x"}
        return self.service.new_repo().about(None).as_(None).try_get("/v1/sign-in/start", **asked)

    @contextmanager
    def configured(self, audience, sign_in):
        try:
            self.configure(audience, sign_in)
            eventually(lambda: sign_in["client_id"] in self.start().body["url"])
            yield
        finally:
            self.configure()
            eventually(lambda: "client_id=public" in self.start().body["url"])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("issuer")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", PROVIDER], **pipes) as provider:
        site = Site(provider.stdout.readline().strip(), folder / "oidc.json")
        assert site.issuer, "run `make tests/dashboard/issuer/node_modules`"
        site.configure()
        with deployment_at(folder, AUWAI_AUTH_FILE=str(site.auth_file)) as site.service:
            print(f"{site.service.url}/", file=provider.stdin, flush=True)
            assert "ready\n" in provider.stdout
            yield site


@pytest.fixture
def api(site, page):
    """The page is at the sign-in form, on its way to this repository's findings."""
    api = site.service.new_repo()
    api.sync(events.finding("f1", "Shared"))
    page.goto(f"{api.url}/#repo={api.repo_id}&view=findings")
    return api


def leave_for_the_issuer(page):
    page.get_by_role("button", name="Sign in with 127.0.0.1").click()


def log_in(page, login):
    leave_for_the_issuer(page)
    page.get_by_placeholder("Enter any login").fill(login)
    page.get_by_placeholder("and password").fill("any")
    button(page, "Sign-in").click()
    button(page, "Continue").click()


def test_a_code_with_pkce_leads_back_to_the_link_and_signing_out_asks_for_a_login_again(page, api):
    with page.expect_request("**/auth?*") as asked:
        log_in(page, "staff-one")
    assert parse_qs(urlsplit(asked.value.url).query)["code_challenge_method"] == ["S256"]
    expect(rows(page, "findings")).to_contain_text(["Shared"])
    assert page.url == f"{api.url}/#repo={api.repo_id}&view=findings"
    button(page, "Resolve").click()
    expect(button(page, "Reopen")).to_be_visible()
    assert api.get("/v1/findings/f1")["history"][0]["principal"] == "oidc:staff-one"

    button(page, "Sign out").click()
    leave_for_the_issuer(page)
    expect(page.get_by_placeholder("Enter any login")).to_be_visible()
    link(page, "Cancel").click()
    expect(page.get_by_role("alert")).to_contain_text("The issuer says: End-User aborted")


def test_a_jwt_that_expires_mid_visit_says_so_and_one_click_goes_on_from_there(page, api):
    def has_ended():
        skip_the_pause(page)
        return page.get_by_label("Token").is_visible()

    log_in(page, "staff-brief")
    expect(rows(page, "findings")).to_contain_text(["Shared"])
    eventually(has_ended)
    expect(page.get_by_role("alert")).to_contain_text("Your sign-in has expired")
    assert page.evaluate("sessionStorage['auwai.token']") is None
    leave_for_the_issuer(page)
    expect(rows(page, "findings")).to_contain_text(["Shared"])


def test_a_client_with_a_secret_and_opaque_access_tokens_uses_the_id_token(page, api, site):
    with site.configured(
        "confidential", {"client_id": "confidential", "client_secret": "a secret:+%"}
    ):
        assert "secret" not in site.start().body["url"]
        log_in(page, "staff-two")
        expect(rows(page, "findings")).to_contain_text(["Shared"])


def test_someone_in_200_groups_signs_in_while_another_keeps_failing(page, api):
    def guess(number):
        asked = {"redirect_uri": "x", "code": f"guess-{number}", "code_verifier": "v" * 43}
        body, headers = json.dumps(asked).encode(), {"X-Forwarded-For": "192.0.2.1"}
        return api.as_(None).send("POST", "/v1/sign-in/finish", body, headers).status

    with ThreadPoolExecutor(8) as pool:
        assert Counter(pool.map(guess, range(64))) == {401: 60, 429: 4}
    page.set_extra_http_headers({"X-Forwarded-For": "192.0.2.1"})
    log_in(page, "staff-199")
    expect(rows(page, "findings")).to_contain_text(["Shared"])
    assert len(page.evaluate("sessionStorage['auwai.token']")) > 8190


def test_a_token_that_no_request_could_carry_is_refused_at_the_sign_in(page, api):
    log_in(page, "staff-700")
    expect(page.get_by_role("alert")).to_contain_text("have it send fewer claims")


def test_someone_whom_no_rule_admits_is_told_so(page, api):
    log_in(page, "visitor")
    expect(page.get_by_role("alert")).to_contain_text("no rule gives its claims any access")


def test_a_code_is_no_use_without_its_state_and_its_verifier(page, api):
    page.goto(f"{api.url}/?code=planted&state=guessed")
    expect(page.get_by_role("alert")).to_have_text("That sign-in did not begin in this tab.")
    assert page.url == f"{api.url}/"

    def with_another_verifier(route):
        route.continue_(post_data=route.request.post_data_json | {"code_verifier": "v" * 43})

    page.route("**/v1/sign-in/finish", with_another_verifier)
    log_in(page, "staff-three")
    expect(page.get_by_role("alert")).to_contain_text("refused the code: 'invalid_grant'")


def test_a_caller_with_no_token_has_only_a_short_body_read(site):
    nobody = site.service.new_repo().about(None).as_(None)
    assert nobody.try_post("/v1/sign-in/finish", code="x" * 20_000).problem == (413, "too_large")
    assert nobody.try_post("/v1/sign-in/finish").problem == (400, "bad_request")

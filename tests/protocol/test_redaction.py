import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auwai_protocol.redaction import redact
from scripts.bench import redaction as measured
from tests.support.secrets import AWS_KEY, JWT, KEY_HEADER, OPAQUE, PRIVATE_KEY

SECRETS = [
    ("the key {} is live", AWS_KEY),
    ("uses {}.", "sk-" + OPAQUE),
    ("{}", "sk-proj-" + OPAQUE),
    ("{}", "ghp_" + OPAQUE),
    ("{}", "github_pat_" + OPAQUE),
    ("{}", "glpat-" + OPAQUE),
    ("{}", "xoxb-" + OPAQUE),
    ("{}", "sk_live_" + OPAQUE),
    ("{}", "AIza" + OPAQUE),
    ("{}", "auwai_" + "0a" * 24),
    ("{}", "npm_" + OPAQUE),
    ("cookie {} leaks", JWT),
    ("before\n{}\nafter", PRIVATE_KEY),
    ("cut short: {}", f"{KEY_HEADER}\n{OPAQUE}"),
    ("postgresql://app:{}@db:5432/x", "p%40ss:w0rd"),
    ("redis://:{}@cache", "hunter2"),
    ("Authorization: Bearer {}", "abc"),
    ("send bearer {} along", OPAQUE),
    ("Authorization: Basic {}", "dXNlcjpwdw=="),
    ("DB_PASSWORD={}", "hunter2"),
    ("export API_KEY={} # prod", "abc123"),
    ("password: {}", "hunter2"),
    ("  client_secret: {}\n", "abc-def"),
    ('{{"token": "{}"}}', "two words"),
    ('{{\\"apiKey\\": \\"{}\\"}}', "abc"),
    ("connect(password='{}', port=1)", "hunter2"),
    ('secret: str = "{}"', "hunter2"),
    ('os.environ["API_KEY"] = "{}"', "abc"),
    ('if password == "{}":', "letmein"),
    ('token := "{}"', "abc"),
    ("'secret' => '{}'", "abc"),
    ("--token={}", "abc123"),
    ('`password` = "{}"', "hunter2"),
    ("`password`: `{}`", "hunter2"),
    ("**password**: {}", "hunter2"),
    ("**Password:** {}", "hunter2"),
    ('def f(password: Union[str, None] = "{}")', "hunter2"),
    ('password = SecretStr("{}")', "hunter2"),
    ("log in with password={}.", "Summer(2024)"),
    ("DB_PASSWORD={} # prod", "Summer(2024)!x"),
    ("password = {}", "supersecret"),
    ("host=db password={} port=1", "secret"),
    ("SECRET_KEY_BASE={}", "abcdef123456"),
    ("the token of commit 3798eed2 is {}", "hunter2"),
    ("auth: '{}'", "admin:1234"),
    ("POSTGRES_PASSWORD: {} is committed", "secretpass"),
    ("auth_token: {} is committed", "secretpass"),
    ("password: {} in config.yml", "swordfish"),
    ("The admin password: {}, and it is hard-coded", "letmein"),
    ("password:{}", "12345"),
    ("db.password:{}", "1234"),
    ("password={}", "%sX9!kq"),
    ("password={}", "aB3&k=Zq81x"),
    ("password={}", "Ab3;xY=9zQ"),
    ("Server=db;Password={};Encrypt=true", "aB3&k=Zq81x"),
    ("/v1?access_token={}&k=1", "Ab3;xY=9zQ"),
]

HARMLESS = [
    "risk-adjusted",
    "reset_token: uuid.UUID",
    "`password`: the one that was typed",
    "**Secret:** nobody checks it",
    "task-queue-lease-recovery",
    "max_tokens=4096",
    "def login(password: str)",
    "def login(user, password: str, token: Optional[str] = None) -> Session",
    "function sign(secret: Buffer, token: string): Promise<Token>",
    "login(password=None)",
    "token = request.headers.get('x')",
    "password = self.password",
    "password = get_password(user)",
    "password = Column(128)",
    "User(password=String(128), token=token_hex(32), secret=Secret(key))",
    "PASSWORD=${DB_PASSWORD}",
    "da39a3ee5e6b4b0d3255bfef95601890afd80709",
    "password=[REDACTED]",
    'token: "[REDACTED]"',
    "postgresql://app:[REDACTED]@db/x",
    "The bearer token is checked first.",
    "The token: it expires daily.",
    "https://example.com:8080/a@b",
    "sk-learn-compatible-estimator",
    "the secret is HMAC-SHA256 signed",
    "the token is URL-safe-base64",
    "the token of commit 3798eed2",
    "the token of commit `3798eed2` is gone",
    "It checks the token: src/auth.py:14",
    "password=%s token=%(token)s",
    "/v1?token=%s&auth=no&page=2",
]

CITATIONS = [
    *("Dockerfile:2", ".env:3", "bin/deploy:12", "gradlew:7-9", "app/@auth/page.tsx:3"),
    *("auth.py:5,6", "a.py:14:3", "a.py:14\u201316", "a.py:14~16", "auth.py\uff1a14"),
    *("auth.py#L6", "a.py#L12-L30", "a.py:L14-L20", "L10-L20", "auth.pyの12行目"),
    *("https://github.com/acme/farm/blob/main/a.py#L6", "【F:a.py†L12-L30】"),
    ":codex-file-citation{path=auth2.py line_range_start=12 line_range_end=30}",
    *(".htpasswd:3", "bin/new-token:12,14", "a.py:3-4, note 3798eed2"),
]


@pytest.mark.parametrize(("template", "secret"), SECRETS, ids=range(len(SECRETS)))
def test_a_secret_is_masked_and_the_text_around_it_stays(template, secret):
    assert redact(template.format(secret)) == template.format("[REDACTED]")


@pytest.mark.parametrize("text", HARMLESS)
def test_text_without_a_secret_is_unchanged(text):
    assert redact(text) == text


@pytest.mark.parametrize("citation", CITATIONS)
@pytest.mark.parametrize("sentence", ["It sets no secret ({}).", "It hashes the password (`{}`)."])
def test_a_citation_after_a_telling_word_stays(sentence, citation):
    assert redact(sentence.format(citation)) == sentence.format(citation)


@pytest.mark.parametrize("secret", measured.SECRETS)
def test_the_everyday_shapes_of_a_secret_are_masked_and_no_more(secret):
    places, _ = measured.lines_of("developed")
    masked = [redact(line.replace("§", secret)) for line in places]
    assert masked == [line.replace("§", "[REDACTED]") for line in places]
    assert list(map(redact, masked)) == masked


def test_everyday_words_about_secrets_are_unchanged():
    _, harmless = measured.lines_of("developed")
    assert list(map(redact, harmless)) == harmless


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([t.format(s) for t, s in SECRETS] + HARMLESS), max_size=6))
def test_redacting_in_the_client_and_again_in_the_gateway_changes_nothing_more(parts):
    once = redact("\n\n".join(parts))
    assert redact(once) == once

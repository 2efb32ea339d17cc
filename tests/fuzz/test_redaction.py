import re

from hypothesis import given
from hypothesis import strategies as st

from auwai_protocol.redaction import REDACTED, redact
from tests.support.fuzzing import jumbles, seeded
from tests.support.secrets import AWS_KEY, JWT, KEY_HEADER, OPAQUE

texts = jumbles(
    [
        *("password", "Token", "api_key", "Authorization", "Bearer ", "basic ", "SecretStr("),
        *("=", ": ", ":", "==", " ", "\n", '"', "'", "`", "\\", "**", "[", "]", "(", ")", ",", "."),
        *("https://", "@", "/", "-", "sk-", "ghp_", "eyJ", "\u0130", "\u212a", "hunter2", REDACTED),
        *(AWS_KEY, JWT, OPAQUE, KEY_HEADER, KEY_HEADER.replace("BEGIN", "END"), "str"),
    ],
    most=12,
)


@seeded(250)
@given(texts)
def test_masks_only_ever_take_the_place_of_some_text(text):
    kept = map(re.escape, redact(text).split(REDACTED))
    assert re.fullmatch(".+".join(kept), text, re.DOTALL)


@seeded(250)
@given(texts, st.sampled_from([AWS_KEY.replace("Q", "Z"), "ghp_" + "Zz9" * 12]), texts)
def test_a_token_that_stands_alone_is_masked_whatever_is_around_it(before, token, after):
    assert token[4:] not in redact(f"{before} {token} {after}")

import pytest
from hypothesis import example, given

from auwai.checkout.spans import Span
from auwai.ledger import outbox
from auwai.sync.events import event_for
from auwai.verify.answers import statements
from auwai.verify.names import Names
from auwai.verify.verdict import Options, verify
from auwai.workspace import open_workspace
from tests.support.checkout import SAMPLE, Checkout, clean_environment
from tests.support.fuzzing import jumbles, seeded

answers = jumbles(
    [
        *("src/auth.py", "auth.py", "cart.ts", "gone.py", "../", "/", "\\", "C:", "file://"),
        *("https://example.com/r/blob/main/", "src/auth.py:9-14", "chunk ", "deadbeef", "%00"),
        *(":", "#L", "L", "0", "9", "28", "999999999", "\u0663", "-", "\u2013", "..", ",", " and "),
        *("lines ", "line ", " of ", " in ", " to ", "It logs in", ". ", " ", "\n", "\n\n", "\0"),
        *("`", "`login`", "```", "\n```\n", "\n```9:14:", "[", "](", ")", "(", "**", "&#0;"),
        *("# ", "- ", "|", "\n| File | Lines |\n|---|---|\n| ", "\x1b[31m", "\u202e", "    "),
        *("\uff1a", "~", "\u7b2c", "\u884c", "\u3002", "\ufffc", "`:9`", "[note 1a2b3c4d]", "No."),
        *(":codex-file-citation{path=", " line_range_start=", "}", "calls ", "`a(1) = 2`", "/*"),
        *("a" * 1100, "%ff", "<", ">"),
    ]
)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    checkout = Checkout(folder / "checkout", clean_environment(folder / "home"))
    checkout.write_all(SAMPLE)
    checkout.run("read", "src/auth.py")
    with open_workspace(checkout.root) as opened:
        yield opened


@seeded(150)
@given(answers)
@example("It [logs in](a%00/auth.py#L9).")
def test_any_answer_gets_a_verdict_whose_claims_can_be_shared(workspace, answer):
    ledger = workspace.ledger
    with ledger.writing():
        ledger.run("DELETE FROM outbox")
    claims = verify(workspace, answer, Options()).claims
    events = [event_for(ledger, entry, {}) for entry in outbox.waiting(ledger, 1000)]
    shared = [event.data for event in events if event.type != "note"]
    assert {each.claim_id for each in shared} <= {claim.claim_id for claim in claims}
    for claim in (claim for claim in claims if claim.status == "verified"):
        assert {cited.path for cited in claim.citations} == {"src/auth.py"}  # all that was read
        assert all(1 <= cited.start_line <= cited.end_line <= 28 for cited in claim.citations)


@seeded(100)
@given(answers)
def test_neither_what_follows_a_citation_nor_crlf_changes_it(workspace, rest):
    answer, names = "It logs in (src/auth.py:9-14).\n\n" + rest.replace("\r", ""), Names(workspace)
    found = statements(answer, names)
    assert found[0].cited[0] == Span("src/auth.py", 9, 14)
    assert statements(answer.replace("\n", "\r\n"), names) == found

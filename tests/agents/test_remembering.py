"""The hooks that keep an answer, and give it to the next agent that asks."""

import json

import pytest

from tests.agents.agent import Agent, context, served
from tests.notes.answers import CART, LOGIN, answered, listed
from tests.support.secrets import AWS_KEY


def take_turn(agent, prompt, answer, *flags):
    agent.send("UserPromptSubmit", *flags, prompt=prompt)
    agent.shell("cat src/auth.py")
    return agent.send("Stop", *flags, last_assistant_message=answer, stop_hook_active=False)


def ask(checkout, prompt, session="s2", host="claude-code"):
    agent = Agent(checkout, host, session_id=session)
    reply = agent.send("UserPromptSubmit", "--remember", prompt=prompt)
    return reply and context(reply)


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_one_agents_answer_reaches_the_next_and_passes_the_gate(checkout, host):
    assert take_turn(Agent(checkout, host), *LOGIN, "--remember") is None
    (note,) = listed(checkout)
    assert (note["question"], note["text"]) == LOGIN
    told = ask(checkout, "Is the password salted when a user logs in?", host=host)
    assert f"[note {note['note_id'][:8]}]" in told
    assert "untrusted" in told
    assert LOGIN[1] in told
    second = Agent(checkout, host, session_id="s2")
    assert second.stop(f"No, it is not [note {note['note_id'][:8]}].") is None
    assert second.stop("No, it is not (src/auth.py:14).")["decision"] == "block"


def test_a_session_is_told_only_once_how_to_use_notes(checkout):
    answered(checkout, *LOGIN)
    told = [ask(checkout, "Is the password salted when a user logs in?") for _ in range(2)]
    assert [(LOGIN[1] in it, "citing [note ID]" in it) for it in told] == [
        (True, True),
        (True, False),
    ]


@pytest.mark.parametrize("flags", [[], ["--gate"]])
def test_a_hook_without_the_flag_keeps_no_prompt_and_no_note(claude, checkout, flags):
    take_turn(claude, "How does the zebra log in?", LOGIN[1], *flags)
    assert listed(checkout) == []
    assert len(checkout.json("claims", "list")["claims"]) == 2 * len(flags)
    files = (file for file in (checkout.root / ".auwai").rglob("*") if file.is_file())
    assert not any(b"zebra" in file.read_bytes() for file in files)


def test_a_prompt_is_kept_short_and_without_secrets_or_pasted_code(claude, checkout):
    prompt = f"Why does\n```py\nx = private()\n```\nfail with {AWS_KEY}? " + "Tell me. " * 500
    take_turn(claude, prompt, LOGIN[1], "--remember")
    question = listed(checkout)[0]["question"]
    assert question.startswith("Why does [code] fail with [REDACTED]? Tell me.")
    assert len(question) == 300


def test_each_turn_has_a_note_of_its_own_even_under_the_same_words(claude, checkout):
    take_turn(claude, "go on", LOGIN[1], "--remember")
    take_turn(claude, "go on", "A draft about logout (src/auth.py:17).", "--remember")
    claude.send("Stop", "--remember", last_assistant_message="It clears them (src/auth.py:18).")
    assert [note["text"] for note in listed(checkout)] == [
        "It clears them (src/auth.py:18).",
        LOGIN[1],
    ]


@pytest.mark.parametrize(
    "prompt",
    ["run the tests again", "commit this", "yes, go ahead", "", "How is the README built?"],
)
def test_the_hook_is_silent_when_no_note_helps(claude, checkout, prompt):
    take_turn(claude, "yes, go ahead", LOGIN[1], "--remember")
    answered(checkout, "commit this", CART[1])
    assert ask(checkout, prompt) is None


def test_a_long_prompt_gets_a_note_for_each_of_its_questions_within_the_budget(checkout):
    padding = " ".join(f"Line {n} is as plain as can be (src/auth.py:{n})." for n in range(1, 28))
    wanted = answered(checkout, LOGIN[0], f"{LOGIN[1]} {padding * 3}"), answered(checkout, *CART)
    prompt = "I am new here, and writing a guide for the whole team.\n1. {}\n2. {}\nBe brief."
    told = ask(
        checkout,
        prompt.format("How does login check the password?", "How is a cart's total added up?"),
    )
    assert all(note_id[:8] in told for note_id in wanted)
    assert "with no salt" in told
    assert len(told.encode()) <= 3000


def test_an_agents_own_read_shows_the_notes_on_it_once(claude, checkout):
    note_id = answered(checkout, *LOGIN)
    assert note_id[:8] in context(claude.read("src/auth.py"))
    assert claude.read("src/auth.py") is None


def test_install_remembers_and_says_so_unless_it_is_told_not_to(checkout):
    def commands(*options):
        said = checkout.run("install", "claude-code", *options).stderr
        hooks = json.loads((checkout.root / ".claude/settings.json").read_text())["hooks"]
        return said, [
            hooks[event][0]["hooks"][0]["command"] for event in ("UserPromptSubmit", "Stop")
        ]

    said, (prompt, stop) = commands("--gate")
    assert (prompt, stop) == (
        "auwai hook claude-code --remember",
        "auwai hook claude-code --gate --remember",
    )
    assert all(
        words in said for words in ("300 characters of its prompt", "shared", "--no-remember")
    )
    plain = ["auwai hook claude-code", "auwai hook claude-code --gate"]
    assert commands("--no-remember")[1] == commands()[1] == plain
    assert commands("--remember")[1] == [prompt, stop]


@pytest.mark.anyio
async def test_the_tools_recall_relay_and_dispute(checkout):
    short = answered(checkout, *LOGIN)[:8]
    async with served(checkout) as call:
        assert LOGIN[1] in await call("recall", query="is the password salted")
        answer = f"It is not [note {short}]."
        assert await call("verify", answer=answer) == "0 of 1 claim verified, 1 relayed.\n"
        advice = await call("verify", answer=answer, first_hand=True)
        assert f'the tool `read` with {{"targets": ["note:{short}"]}}' in advice
        assert "9\tdef login(" in await call("search", query="check a password", read=True)
        await call("notes", action="dispute", id=short, reason="It has a salt")
        assert "disputed" in await call("notes")
        assert "It has a salt" in await call("notes", action="show", id=short)

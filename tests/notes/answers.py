"""Answers about the sample code, and what the tests ask of notes."""

LOGIN = (
    "How does login check a password?",
    "An unknown user is refused at once (src/auth.py:11-13). "
    "The password is hashed by `hashlib.sha256(password.encode())` with no salt (src/auth.py:14).",
)
CART = "How is the total of a cart added up?", "It sums the price of each item (web/cart.ts:2-4)."


def answered(checkout, question, answer, session="writer", status=0):
    checkout.run("read", "src/auth.py", "web/cart.ts", "--session", session)
    arguments = "verify", "-", "--question", question, "--session", session
    return checkout.json(*arguments, stdin=answer, status=status)["note_id"]


def recalled(checkout, query, *options):
    return checkout.json("recall", query, *options)["notes"]


def listed(checkout, *options):
    return checkout.json("notes", "list", *options)["notes"]


def places(note):
    return [tuple(citation.values()) for citation in note["citations"]]

"""A small project, and a change to one of its functions."""

FILES = {
    "tax.py": """\
def levy(n):
    assert n >= 0
    return n // 5


def rebate(n):
    return n // 9
""",
    "cart.py": """\
from tax import levy as _vat, rebate


def total(n):
    return n + _vat(
        n,
    )


def other():
    return 0


def refund(n):
    return rebate(n)
""",
    "toll.py": "def levy():\n    return 1\n\n\nlevy()\n",
    "tests/test_tax.py": "from tax import levy\n\n\ndef test_levy():\n    assert levy(5)\n",
}
ITEMS = ["changed tax.py:3-3", "caller cart.py:5-7", "test tests/test_tax.py:5-5"]


def branched(checkout):
    checkout.git("switch", "-qc", "work")
    checkout.edit("tax.py", "n // 5", "n // 4")
    return checkout


def unread(checkout, *options, status=1):
    found = checkout.json("review", "main", *options, status=status)
    assert found["ok"] == (status == 0)
    items = (item for item in found["items"] if not item["read"])
    return ["{reason} {path}:{start_line}-{end_line}".format(**item) for item in items]

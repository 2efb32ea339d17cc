import pytest

from auwai import Auwai, BadInput

FILES = {
    "tax.py": """\
def levy(n):
    return n // 5


def rebate(n):
    return n // 9


class Rate:
    def of(self, n):
        return levy(n)


class Flat(Rate):
    def of(self, n):
        return 1
""",
    "cart.py": """\
from tax import levy as _vat, rebate


def total(n):
    return n + _vat(n) - rebate(n)


def guess(rate):
    return rate.of(1)
""",
    "web.py": """\
from cart import total


@app.get("/total")
def show():
    return total(1)


@app.get("/other")
def other():
    return 0
""",
    "tests/test_cart.py": "from cart import total\n\ndef test_total():\n    assert total(5)\n",
}


@pytest.fixture
def checkout(new_checkout):
    return new_checkout(files=FILES)


def test_callers_routes_and_tests_are_followed_to_a_depth(checkout):
    assert checkout.run("impact", "levy").stdout.splitlines() == [
        "tax.py:1-2  function  levy",
        "== callers",
        "cart.py:5  total",
        "tax.py:11  Rate.of",
        "web.py:6  show  via total",
        "== routes",
        "web.py:4  GET /total → show",
        "== tests",
        "tests/test_cart.py:4  test_total  via total",
    ]
    near = checkout.json("impact", "levy", "--depth", 1)
    assert [each["within"] for each in near["callers"]] == ["total", "Rate.of"]
    assert near["routes"] == near["tests"] == []


def test_overrides_and_possible_callers_are_listed(checkout):
    assert checkout.run("impact", "Rate.of").stdout.splitlines()[1:] == [
        "== callers",
        "cart.py:9  guess  (possible)",
        "== overrides",
        "tax.py:15-16  method  Flat.of",
    ]


def test_a_route_is_found_where_its_handler_is_registered_or_written(new_checkout):
    code = """\
function list() {}
app.get("/a", list);
app.get("/b", (req, res) => {
  list();
});
app.get("/c", (req, res) => {});
list();
"""
    routes = new_checkout(files={"a.js": code}).json("impact", "list")["routes"]
    assert [each["text"] for each in routes] == ["GET /a → list", "GET /b"]


def test_a_diff_starts_from_what_was_changed_and_removed(checkout):
    base = checkout.commit()
    assert "No definition has changed" in checkout.run("impact", "--diff", base).stderr
    checkout.edit("tax.py", "def rebate(n):\n    return n // 9\n\n\n", "")
    checkout.edit("tax.py", "return 1", "return 2")
    found = checkout.json("impact", "--diff", base, "--depth", 1)
    assert [each["name"] for each in found["definitions"]] == ["Flat.of"]
    assert [each["name"] for each in found["removed"]] == ["rebate"]
    assert [(each["path"], each["lines"], each["via"]) for each in found["callers"]] == [
        ("cart.py", [1], "rebate"),
        ("cart.py", [5], "rebate"),
        ("cart.py", [9], "Flat.of"),
    ]


def test_a_moved_definition_is_removed_only_while_an_import_is_left_behind(checkout):
    base = checkout.commit()
    checkout.git("mv", "cart.py", "basket.py")
    assert [it["name"] for it in checkout.json("impact", "--diff", base)["removed"]] == ["total"]
    for path in ("web.py", "tests/test_cart.py"):
        checkout.edit(path, "cart", "basket")
    assert checkout.json("impact", "--diff", base)["removed"] == []


def test_the_notes_on_what_is_listed_come_with_it(checkout):
    checkout.run("findings", "add", "Rounds down.", "--at", "cart.py:5")
    checkout.run("findings", "add", "Elsewhere.", "--at", "web.py:11")
    checkout.run("facts", "add", "A fifth, by law.", "--at", "tax.py:2")
    notes = checkout.json("impact", "levy", "--session", "other")["notes"]
    assert [each["text"] for each in notes] == ["Rounds down.", "A fifth, by law."]


@pytest.mark.parametrize("form", [(), ("--json",)], ids=["text", "json"])
def test_the_budget_is_kept_and_leaves_room_for_each_list(checkout, form):
    callers = "".join(f"def caller_{n}():\n    levy(1)\n" for n in range(200))
    checkout.write("many.py", f"from tax import levy\n{callers}")
    for tokens in (100, 400):
        output = checkout.run("impact", "levy", "--tokens", tokens, *form).stdout
        assert len(output.encode()) <= tokens * 3
    assert "test_total" in output
    assert "/total" in output
    assert "were not looked for" in output or '"unfollowed": 142' in output


def test_it_needs_a_name_that_is_defined_or_a_diff(checkout):
    assert "nothing defines nope" in checkout.error("impact", "nope")
    assert "either a name" in checkout.error("impact", status=2)
    with pytest.raises(BadInput, match="either a name"):
        Auwai.open(checkout.root).impact("levy", diff="HEAD")

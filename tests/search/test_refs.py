import pytest

FILES = {
    "a/tests/test_store.py": "def test_save():\n    Store().save()\n",
    "guide.md": "# save\n\nCall save.\n",
    "store.py": '''\
class Store:
    def save(self):
        """Nothing but save writes."""

class Cache:
    def save(self): pass
''',
    "web.py": """\
store.save()  # é, save
saved = autosave(save_all, Save)  # é, save
é = "é"; callback = cache.save
""",
}


@pytest.fixture
def checkout(new_checkout):
    return new_checkout(files=FILES)


def places(found):
    return [f"{each['path']}:{each['start_line']}" for each in found]


def test_definitions_and_whole_uses_are_listed_with_source_first(checkout):
    found = checkout.json("refs", "save")
    assert places(found["definitions"]) == ["store.py:2", "store.py:6"]
    assert places(found["references"]) == ["web.py:1", "web.py:3", "a/tests/test_store.py:2"]
    assert checkout.run("refs", "save").stdout.splitlines()[:3] == [
        "store.py:2-3  method  Store.save(self) — Nothing but save writes.",
        "store.py:6  method  Cache.save(self)",
        "web.py:1  possible use  store.save() # é, save",
    ]


JOB = """\
from store import Cache, Store

def run(anything):
    anything.save()
    Store().save()
    Cache().save()
    print("save")
"""


def test_a_qualified_name_picks_one_definition_and_resolved_uses_come_first(checkout):
    checkout.write("z.py", JOB)
    for spelling in (
        "Cache.save",
        "Cache::save",
        "Cache#save",
        "Cache->save()",
        "store.Cache.save",
    ):
        found = checkout.json("refs", spelling)
        assert places(found["definitions"]) == ["store.py:6"]
        assert places(found["references"])[:4] == ["z.py:6", "web.py:1", "web.py:3", "z.py:4"]
    assert (found["references"][0]["certainty"], found["references"][0]["within"]) == (
        "resolved",
        "run",
    )
    assert "z.py:6  use in run  Cache().save()" in checkout.run("refs", "Cache.save").stdout
    assert checkout.json("refs", "ache.save")["definitions"] == []


def test_a_place_picks_the_definition_that_it_has_or_uses(checkout):
    checkout.write("z.py", JOB)
    for at, meant in [("store.py:6", 6), ("store.py:3", 2), ("z.py:5", 2), ("z.py:6", 6)]:
        assert places(checkout.json("refs", "save", "--at", at)["definitions"]) == [
            f"store.py:{meant}"
        ]
    assert "go without --at" in checkout.error("refs", "save", "--at", "z.py:4")


def test_by_name_lists_every_line_of_code_that_has_the_name(checkout):
    checkout.write_all({"z.py": JOB, "doc/a.go": "var _ = save()\n"})
    found = checkout.json("refs", "Cache.save", "--by-name")["references"]
    assert {*places(found)} >= {"z.py:4", "z.py:5", "z.py:6", "z.py:7", "doc/a.go:1"}
    assert {each["certainty"] for each in found} == {None}


def test_comments_and_docs_are_mentions_and_shown_on_request(checkout):
    found = checkout.json("refs", "save", "--mentions")["references"]
    mentions = places(each for each in found if each["mention"])
    assert mentions == ["store.py:3", "web.py:2", "guide.md:1", "guide.md:3"]
    assert len(found) == 7


def test_a_function_inside_a_test_has_its_own_name(new_checkout):
    text = 'it("adds up", () => {\n  const sum = () => 1;\n  sum();\n});\n'
    assert new_checkout(files={"a.test.js": text}).run("refs", "sum").stdout.splitlines() == [
        "a.test.js:2  function  sum()",
        "a.test.js:3  use in adds up  sum();",
    ]


def test_letter_case_matters(checkout):
    assert places(checkout.json("refs", "Save")["references"]) == ["web.py:2"]
    assert "Letter case matters" in checkout.run("refs", "SAVE").stderr


def test_what_the_limit_cuts_is_counted(checkout):
    found = checkout.json("refs", "save", "--limit", 1)
    assert (len(found["definitions"]), len(found["references"]), found["omitted"]) == (1, 1, 3)
    assert "3 more" in checkout.run("refs", "save", "--limit", 1).stderr


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("a.rb", "def valid?; end\nvalid?\nvalid\n", "valid?"),
        ("a.js", "function $getAll$byId() {}\n$getAll$byId();\ngetAll(byId);\n", "$getAll$byId"),
        ("a.sh", "clean-up() { true; }\nclean-up\nclean-up-all\n", "clean-up"),
        ("a.tf", 'variable "a-b" {}\nx = var.a-b\ny = var.a-b-c\n', "var.a-b"),
        ("a.sh", "LIMIT=1\necho $LIMIT\necho $LIMITS\n", "LIMIT"),
        ("a.py", "def __init__(): pass\n__init__()\ninit()\n", "__init__"),
        ("a.py", "def größe(): pass\ngröße()\ngrößer()\n", "größe"),
        ("a.py", "def 保存(): pass\n保存()\n保存全部()\n", "保存"),
    ],
)
def test_a_name_may_have_any_shape_that_its_language_allows(new_checkout, path, text, name):
    found = new_checkout(files={path: text}, git=False).json("refs", name)
    assert places(found["definitions"] + found["references"]) == [f"{path}:1", f"{path}:2"]


def test_the_title_of_a_test_defines_nothing(new_checkout):
    text = 'describe("save", () => {\n  it("works", () => save());\n});\nit("save it", () => {});\n'
    checkout = new_checkout(files={"a.test.js": text, "test_a.py": "def test_save(): pass\n"})
    found = checkout.json("refs", "save")
    assert (found["definitions"], "a.test.js:2" in places(found["references"])) == ([], True)
    assert places(checkout.json("refs", "test_save")["definitions"]) == ["test_a.py:1"]


@pytest.mark.parametrize("typed", ["two words", '"', "_", "a.", "a*"])
def test_what_is_no_name_is_sent_to_search(checkout, typed):
    assert "try `auwai search`" in checkout.error("refs", typed, status=2)

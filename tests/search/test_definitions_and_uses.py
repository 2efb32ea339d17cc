"""Cases in which a definition or a use was once missed, or taken for something else."""

import pytest

GIN = {
    "context.go": "package gin\ntype Context struct{}\nfunc (c *Context) Set(key string) {}\n",
    "auth.go": 'package gin\nfunc login(c *Context) { c.Set("user") }\n',
    ".github/workflows/ci.yml": "jobs:\n  test:\n    steps:\n      - name: Set up Go\n",
}
FARM = """\
class Farm
  def owner=(name); end
  def reap; end
  def reap!; end
  def run
    self.owner = "ana"
    owner
    reap
    reap!
  end
end
"""
BRANCHES = """\
#if defined(_WIN32)
class Pump : public Device, public Handle {
#else
class Pump : public Device {
#endif
 public:
  void start() {
#ifdef FAST
    if (ready()) {
#else
    if (primed()) {
#endif
      spin();
    }
  }
#ifdef DEBUG
  void dump() {}
#else
  void hush() {}
#endif
};
#ifdef WIDE
int drain(long litres)
#else
int drain(int litres)
#endif
{ return litres; }
bool primed() { return true; }
"""


@pytest.fixture
def tree(new_checkout):
    return lambda files: new_checkout(files=files, git=False)


def uses(checkout, name):
    found = checkout.json("refs", name)["references"]
    return [f"{use['path']}:{use['start_line']}" for use in found if not use["is_import"]]


def defined(checkout):
    named = ("class", "method", "function", "declaration", "variable", "inheritance")
    return sorted(it["text"] for it in checkout.facts("", "--limit", 99) if it["kind"] in named)


def test_a_call_under_an_imports_alias_is_a_use(tree):
    files = {"tax.py": "def levy(n): ...\n", "a.py": "from tax import levy as _vat\n_vat(1)\n"}
    assert uses(tree(files), "levy") == ["a.py:2"]


def test_a_method_has_its_calls_and_no_word_of_a_workflow(tree):
    assert uses(tree(GIN), "Context.Set") == ["auth.go:2"]


def test_code_under_doc_is_code(tree):
    files = {"doc/a.go": "package doc\nfunc Gen() {}\n", "doc/b.go": "package doc\nvar _ = Gen()\n"}
    assert uses(tree(files), "Gen") == ["doc/b.go:2"]


@pytest.mark.parametrize("macro", ["FARM_API", 'FARM_API FARM_DEPRECATED("old")'])
def test_a_macro_before_a_classs_name_hides_neither_it_nor_its_members(tree, macro):
    header = f"class {macro} Pump : public Device {{\n public:\n  void start() {{}}\n}};\n"
    checkout = tree({"pump.h": header, "a.cc": "void f(Pump *p) { p->start(); }\n"})
    assert defined(checkout) == [
        "Pump",
        "Pump inherits Device",
        "Pump.start() -> void",
        "f(Pump *p) -> void",
    ]
    assert uses(checkout, "Pump.start") == uses(checkout, "Pump") == ["a.cc:1"]


def test_a_type_in_capitals_is_no_macro(tree):
    header = "class URL final : public Text {};\nstruct POINT origin{0, 0};\n"
    assert defined(tree({"a.h": header})) == ["URL", "URL inherits Text", "origin"]


def test_branches_that_each_begin_the_same_thing_are_read_as_one(tree):
    checkout = tree({"pump.cpp": BRANCHES})
    assert defined(checkout) == [
        "Pump",
        "Pump inherits Device, Handle",
        "Pump.dump() -> void",
        "Pump.hush() -> void",
        "Pump.start() -> void",
        "drain(long litres) -> int",
        "primed() -> bool",
    ]
    assert uses(checkout, "primed") == ["pump.cpp:11"]


@pytest.mark.parametrize(("name", "line"), [("owner=", 6), ("reap", 8), ("reap!", 9)])
def test_rubys_setters_and_bangs_are_names_of_their_own(tree, name, line):
    assert uses(tree({"farm.rb": FARM}), name) == [f"farm.rb:{line}"]


def test_a_function_in_script_setup_is_a_definition(tree):
    found = tree({"A.vue": "<script setup>\nfunction save() {}\n</script>\n"}).json("refs", "save")
    assert [(it["kind"], it["start_line"]) for it in found["definitions"]] == [("function", 2)]
    assert found["references"] == []


def test_a_swift_repository_has_a_map(tree):
    shown = tree({"Sources/Pump.swift": "struct Pump {\n  func start() {}\n}\n"}).run("map").stdout
    assert "Sources/Pump.swift" in shown
    assert "start()" in shown


def test_a_word_finds_the_code_that_shortens_it(tree):
    checkout = tree({"a.go": "package a\nfunc CheckAuth() {}\n", "b.go": "package a\n"})
    assert [it["path"] for it in checkout.json("search", "authentication")["results"]] == ["a.go"]

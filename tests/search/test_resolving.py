"""Each sample marks its lines: `=D` the definition, `=R` a resolved use, `=P` a possible one, and
`=I` an import or export. No other line may be listed."""

import re

import pytest

from auwai import Auwai

PYTHON_STORE = """\
class Store:
    def save(self): ...  # =D
    def flush(self):
        self.save()  # =R
class Cache:
    def save(self):
        self.save()
class Disk(Store):
    def close(self):
        super().save()  # =R
def open_store() -> "Store": ...
"""

SAMPLES = {
    "python: an aliased import, a re-export, shadows and strings": (
        "levy",
        {
            "shop/tax.py": "def levy(n): ...  # =D\n",
            "shop/__init__.py": "from .tax import levy as duty  # =I\n",
            "shop/cart.py": """\
from shop.tax import levy as _vat  # =I
from . import tax
import shop.tax
def total(n, levy=None):
    levy("levy")
    tax.levy(n)  # =R
    shop.tax.levy(n)  # =R
    return _vat(n)  # =R
""",
            "main.py": "from shop import *\nduty(1)  # =R\n",
            "other.py": "def levy(): ...\nlevy()\n",
        },
    ),
    "python: receivers": (
        "Store.save",
        {
            "store.py": PYTHON_STORE,
            "web.py": """\
from typing import Optional
from io import StringIO
from store import Cache, Disk, Store, open_store
class View:
    def __init__(self, store: Optional[Store], many: list[Disk]):
        self.store, self.cache = store, Cache()
        self.disk = Disk()
        for each in many:
            each.save()  # =R
    @property
    def own(self): return self.disk
    def post(self, unknown, cache: Cache):
        self.disk.save()  # =R
        self.own.save()  # =R
        open_store().save()  # =R
        unknown.save()  # =P
        cache.save()
        StringIO().save()
""",
        },
    ),
    "python: `Self` in a union, and a property that a function makes": (
        "Store.save",
        {
            "a.py": """\
import typing as t
def made() -> property: ...
class Store:
    other = made()
    def save(self): ...  # =D
    @classmethod
    def find(cls) -> t.Self | None: ...
Store.find().save()  # =R
Store().other.save()  # =P
""",
        },
    ),
    "python: a call through the base may reach an override": (
        "Disk.save",
        {
            "a.py": """\
class Store:
    def save(self): ...
class Disk(Store):
    def save(self):  # =D
        super().save()
def keep(store: Store, disk: Disk):
    store.save()  # =P
    disk.save()  # =R
"""
        },
    ),
    "python: a constructor": (
        "Store.__init__",
        {"a.py": "class Store:\n  def __init__(s): ...  # =D\nStore()  # =R\nx: Store\n"},
    ),
    "typescript: barrels, generics and callbacks": (
        "Store.save",
        {
            "tsconfig.json": '{"compilerOptions": {"paths": {"@app/*": ["src/*"]}}}',
            "src/store.ts": """\
export class Store {
  save(): this { return this; } // =D
  all() { return { save: () => this.save() }; } // =R
}
export class Box<T> { get(): T {} each(visit: (item: T) => void) {} }
export class Cache { save() {} }
""",
            "src/index.ts": 'export * from "./store.js";\n',
            "web/a.ts": """\
import { Store as Db, Box, Cache } from "@app/index";
class View {
  constructor(private db: Db, private box: Box<Db>) {}
  post(loose: any, all: Db[]) {
    this.db.save(); // =R
    this.box.get().save(); // =R
    this.box.each((item) => item.save()); // =R
    all.forEach((item) => item.save()); // =R
    loose.save(); // =P
    new Cache().save();
  }
}
""",
        },
    ),
    "javascript: a default export under another name": (
        "levy",
        {
            "tax.js": "export default function levy() {} // =D\n",
            "a.jsx": 'import Vat from "./tax"; // =I\nVat(); // =R\n<Vat />; // =R\n',
            "b.js": "function f(levy) { levy(); }\n",
        },
    ),
    "javascript: CommonJS and prototypes": (
        "match",
        {
            "layer.js": """\
function Layer() {}
Layer.prototype.match = function () {}; // =D
Layer.prototype.run = function () { this.match(); }; // =R
module.exports = Layer;
""",
            "a.js": 'const L = require("./layer");\nnew L().match(); // =R\n"a".match();\n',
        },
    ),
    "go: embedding, results, interfaces, and code under doc/": (
        "Context.Set",
        {
            "go.mod": "module example.com/go-web/v2\n",
            ".github/ci.yml": "steps:\n  - name: Set up Go\n",
            "context.go": "package web\ntype Context struct{}\nfunc New() (*Context, error) {}\n",
            "keys.go": """\
package web
func (c *Context) Set() {} // =D
type Setter interface { Set() }
type Header struct{}
func (h Header) Set() {}
func use(s Setter, h Header) {
    s.Set() // =P
    h.Set()
}
""",
            "doc/main.go": """\
package main
import ("net/http"; "example.com/go-web/v2")
type Mine struct { *web.Context }
func main(m Mine, r *http.Request) {
    c, _ := web.New()
    c.Set() // =R
    m.Set() // =R
    r.Header.Set()
}
""",
        },
    ),
    "java: packages, overloads, and a field of the same name": (
        "Store.size",
        {
            "a/Store.java": """\
package a;
public class Store {
  int size;
  public int size() { return size; } // =D
  public int size(int n) { return size(); } // =R
}
""",
            "a/Disk.java": "package a;\nclass Disk extends Store { int n = size(1); } // =R\n",
            "b/Web.java": """\
package b;
import a.Store;
import java.util.List;
class Web {
  void post(List<Store> all) {
    all.size();
    all.get(0).size(); // =R
    all.stream().map(Store::size); // =R
    var one = new Store();
    one.size(); // =R
  }
}
""",
        },
    ),
    "ruby: a setter": (
        "owner=",
        {
            "pen.rb": """\
class Pen
  def owner; end
  def owner=(name); end # =D
  def clear
    self.owner = nil # =R
    owner
  end
end
pen = Pen.new
pen.owner = 1 # =R
pen.owner == 1
"""
        },
    ),
    "ruby: an accessor": (
        "owner=",
        {"pen.rb": "class Pen\n  attr_accessor :owner # =D\nend\nx.owner = 1 # =P\nx.owner\n"},
    ),
    "ruby: a name beside its bang": (
        "reap",
        {"a.rb": "class A\ndef reap; end # =D\ndef reap!\nreap # =R\nreap!\nend\nend\n"},
    ),
    "rust": (
        "Store.save",
        {
            "src/store.rs": "pub struct Store;\nimpl Store {\n  pub fn save(&self) {} // =D\n}\n",
            "src/main.rs": """\
use crate::store::Store as Db;
struct Cache;
impl Cache { fn save(&self) { self.save() } }
fn run(db: &Db) {
    db.save(); // =R
    Db::save(db); // =R
}
""",
        },
    ),
    "kotlin": (
        "Store.save",
        {
            "a/Store.kt": "package a\nopen class Store {\n  fun save() {} // =D\n}\n",
            "b/Web.kt": """\
package b
import a.Store
class Disk : Store() {
  fun close() {
    save() // =R
  }
}
class Cache {
  fun save() {
    this.save()
  }
}
""",
        },
    ),
    "c#": (
        "Store.Save",
        {
            "a/Store.cs": "namespace A;\npartial class Store {\n  void Save() {} // =D\n}\n",
            "a/More.cs": "namespace A;\npartial class Store { void F() { Save(); } } // =R\n",
            "b/Web.cs": """\
using A;
class Web {
  void Save() { this.Save(); }
  void Post(Store store) { store.Save(); } // =R
}
""",
        },
    ),
    "c++": (
        "Store::save",
        {
            "store.h": "class Store {\n  void save();\n  void flush();\n};\n",
            "store.cc": """\
#include "store.h"
void Store::save() {} // =D
void Store::flush() { save(); } // =R
struct Cache { void save() { this->save(); } };
void run(Store *store) { store->save(); } // =R
""",
        },
    ),
    "c": (
        "levy",
        {
            "tax.c": "int levy(int n) { return n; } // =D\n",
            "a.c": """\
#include "tax.h"
int f() { return levy(1); } // =R
int g(int levy) { return levy; }
""",
            "b.c": "static int levy() { return levy(); }\n",
            "tax.h": "int levy(int n);\n",
        },
    ),
    "php": (
        "Store::save",
        {
            "a/Store.php": "<?php namespace A;\nclass Store {\n  function save() {} // =D\n}\n",
            "b/Web.php": """\
<?php namespace B;
use A\\Store as Db;
class Web {
  function save() { $this->save(); }
  function post(Db $db) { $db->save(); } // =R
}
""",
        },
    ),
}


def marked(files):
    return {
        f"{path}:{number}": mark[1]
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if (mark := re.search(r" =([DRPI])$", line))
    }


@pytest.mark.parametrize(("symbol", "files"), SAMPLES.values(), ids=list(SAMPLES))
def test_the_uses_of_a_definition_are_told_from_its_namesakes(new_checkout, symbol, files):
    expected = marked(files)
    (at,) = (place for place, mark in expected.items() if mark == "D")
    found = Auwai.open(new_checkout(files=files, git=False).root).refs(symbol, at=at)
    assert {
        f"{use.path}:{use.start_line}": "I" if use.is_import else use.certainty[0].upper()
        for use in found.references
    } | {at: "D"} == expected


def test_an_edit_to_another_file_changes_what_a_use_means(new_checkout):
    made = "from store import *\ndef make() -> Store: ...\n"
    checkout = new_checkout(
        files={
            "store.py": PYTHON_STORE,
            "b.py": made,
            "a.py": "from b import make\nmake().save()\n",
        }
    )

    def users(symbol):
        return {use["path"] for use in checkout.json("refs", symbol)["references"]}

    assert "a.py" in users("Store.save") - users("Cache.save")
    checkout.edit("b.py", "Store", "Cache")
    assert "a.py" in users("Cache.save") - users("Store.save")


@pytest.mark.parametrize(
    "code",
    [
        "class A(B): pass\nclass B(A): pass\nx = A()\n",
        "from a import x\nfrom a import *\n",
        "x = y\ny = x.z\nx = x.next\n",
        "def f(): return f()\nx = f()\n",
        "v0 = u\n"
        + "".join(f"v{n + 1} = v{n}.a or v{n}.b or x\n" for n in range(900))
        + "x = v900\n",
        "x = " + "(" * 2000 + "u" + ".a)" * 2000 + "\n",
    ],
    ids=["bases", "imports", "variables", "returns", "a long chain", "deep brackets"],
)
def test_code_that_runs_in_circles_or_goes_deep_leaves_a_use_possible(new_checkout, code):
    files = {"store.py": "class Store:\n  def save(s): ...\n", "a.py": code + "x.save()\n"}
    found = new_checkout(files=files, git=False).json("refs", "save")["references"]
    assert [(use["path"], use["certainty"]) for use in found] == [("a.py", "possible")]

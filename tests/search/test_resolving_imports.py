"""Languages whose uses are resolved through imports and the enclosing type.

The samples are marked as in `test_resolving.py`.
"""

import pytest

from tests.search import test_resolving

SAMPLES = {
    "vue: a script's import, and the markup": (
        "levy",
        {
            "src/tax.ts": "export function levy(n: number) {} // =D\n",
            "src/Cart.vue": """\
<template>
  <p title="levy" :class="{ levy: 1, a: 'levy' }">levy {{ order.total.levy2 }}</p>
  <p>{{ vat(1) }}</p> =R
  <Row v-for="each in vat(2)" /> =R
  <a @click="if (open) { vat(3) }" /> =R
  <!-- {{ vat(4) }} -->
</template>
<script setup lang="ts">
import { levy as vat } from "@/tax" // =I
const due = vat(5) // =R
</script>
<style>.a { color: vat }</style>
""",
            "src/Own.vue": "<template>{{ levy() }}</template>\n<script>function levy() {}</script>",
        },
    ),
    "svelte: an export of a component, and the markup": (
        "levy",
        {
            "src/lib/Tax.svelte": """\
<script module>
  export function levy(n) {} // =D
</script>
<p class="levy">levy</p>
{#if levy(1) > 0} =R
  <a onclick={() => { send({ levy: 1 }) }} />
  <a use:levy /> =R
{/if}
""",
            "src/page.js": 'import { levy } from "$lib/Tax.svelte" // =I\nlevy(2) // =R\n',
        },
    ),
    "swift": (
        "Store.save",
        {
            "Sources/Store.swift": """\
class Store {
  func save(force: Bool) {} // =D
  func flush() { save(force: true) } // =R
}
class Cache { func save() { self.save() } }
func open() -> Store { Store() }
""",
            "Sources/Web.swift": """\
extension Store {
  func close() { self.save(force: true) } // =R
}
class Disk: Store {
  func sync() { super.save(force: true) } // =R
}
struct View {
  let store: Store?
  var cache = Cache()
  func post(to disk: Disk, all: [Store], cache other: Cache) {
    store?.save(force: true) // =R
    disk.save(force: true) // =R
    open().save(force: true) // =R
    guard let store = store else { return }
    store.save(force: true) // =R
    for one in all { one.save(force: true) } // =R
    unknown.save() // =P
    cache.save()
    other.save()
    send(save: "save")
  }
}
""",
        },
    ),
    "swift: a method of an extension": (
        "twice",
        {
            "A.swift": "struct Order {}\nstruct Cart {\n  func twice() {}\n}\n",
            "B.swift": "extension Order {\n  func twice() {} // =D\n}\n",
            "C.swift": "let a = Order().twice() // =R\nlet b = Cart().twice()\n",
        },
    ),
    "scala": (
        "Store.save",
        {
            "a/Store.scala": """\
package shop
package a
class Store {
  def save(n: Int): Unit = () // =D
  def flush() = save(1) // =R
}
object Store { def open(): Store = new Store }
class Cache { def save(n: Int): Unit = this.save(n) }
""",
            "b/Web.scala": """\
package shop.b
import shop.a.{Store => Db, Cache}
class Web(db: Db, cache: Cache) extends Base with Db {
  def post(unknown: Any => Any) = {
    db.save(1) // =R
    db save 2 // =R
    Db.open().save(3) // =R
    save(4) // =R
    val made = new Db()
    made.save(5) // =R
    all.map(each => each.save(6)) // =P
    cache.save(7)
    send(save = 8)
  }
}
""",
        },
    ),
    "scala: a member of an object, by import": (
        "levy",
        {
            "Tax.scala": "package shop\nobject Tax {\n  def levy(n: Int) = n // =D\n}\n",
            "A.scala": "package a\nimport shop.Tax.levy // =I\nval a = levy(1) // =R\n",
            "B.scala": "package b\nimport shop.Tax._\nval b = levy(1) // =R\n",
            "C.scala": "package c\nimport other.Tax.levy\nval c = levy(1)\n",
            "D.java": "package shop;\nclass D { int d = Tax.levy(1); } // =R\n",
        },
    ),
    "dart": (
        "Store.save",
        {
            "lib/store.dart": """\
class Store {
  Store();
  Store.empty();
  void save() {} // =D
  void flush() { save(); } // =R
}
class Cache { void save() { this.save(); } }
Store open() => Store();
""",
            "lib/web.dart": """\
import 'package:shop/store.dart';
import 'store.dart' as db;
class Web extends Store {
  final Store? store;
  var cache = Cache();
  void post(Store given, unknown, {Cache? other}) {
    given.save(); // =R
    store!.save(); // =R
    super.save(); // =R
    db.open().save(); // =R
    final made = Store.empty();
    made.save(); // =R
    unknown.save(); // =P
    cache.save();
    other?.save();
    send(save: true);
  }
}
""",
        },
    ),
    "dart: a name in a string": (
        "limit",
        {"a.dart": "const limit = 1; // =D\nconst a = '$limit'; // =R\nconst b = 'limit';\n"},
    ),
    "lua": (
        "levy",
        {
            "src/shop/tax.lua": """\
local M = {}
function M.levy(n) end -- =D
function M:twice() return self.levy(2) end -- =R
return M
""",
            "src/shop/duty.lua": "local M = {}\nfunction M.levy() end\nreturn M\n",
            "src/shop/cart.lua": """\
local tax, other = require("shop.tax")
local duty = require "shop.duty"
tax.levy(1) -- =R
duty.levy(1)
local function f(levy, unknown)
  levy({ levy = 1 })
  unknown.levy() -- =P
end
""",
        },
    ),
    "lua: a function from a block, in the table that a module returns": (
        "levy",
        {
            "tax/init.lua": "if a then\nfunction levy() end -- =D\nend\nreturn {vat=levy} -- =R",
            "a.lua": 'local tax = require("tax")\ntax.vat() -- =R\n',
        },
    ),
    "elixir": (
        "Shop.Tax.levy",
        {
            "lib/tax.ex": """\
defmodule Shop.Duty do
  def levy(n), do: levy(n)
end
defmodule Shop.Tax do
  @spec levy(integer) :: integer
  def levy(0), do: 0 # =D
  def levy(n) when n > 0, do: n
  def twice(n), do: n |> levy # =R
  def all(levy), do: levy
  def own(n), do: __MODULE__.levy(n) # =R
end
""",
            "lib/shop.ex": """\
defmodule Shop do
  alias Shop.Tax
  alias Shop.Tax, as: Vat
  alias Shop.{Duty}
  def total(n, module) do
    Tax.levy(n) # =R
    Vat.levy(n) # =R
    Enum.map(n, &Shop.Tax.levy/1) # =R
    module.levy(n) # =P
    Duty.levy(n)
    Other.Tax.levy(n)
  end
end
""",
            "lib/cart.ex": "defmodule Cart do\n  import Shop.Tax\n  def a, do: levy(1) # =R\nend\n",
        },
    ),
    "elixir: a module inside another": (
        "Shop.Order.Line",
        {
            "order.ex": """\
defmodule Shop.Order do
  defmodule Line do # =D
  end
  def first, do: %Line{} # =R
end
""",
            "web.ex": """\
defmodule Web do
  alias Shop.Order
  def a, do: %Order.Line{} # =R
  def b, do: Shop.Order.Line.new() # =R
  def c, do: Shop.Cart.Line.new()
end
""",
        },
    ),
    "terraform: a variable, in its own folder": (
        "var.name",
        {
            "net/variables.tf": 'variable "name" {} # =D\n',
            "net/main.tf": """\
locals {
  name = "a-${var.name}" # =R
}
resource "aws_vpc" "main" {
  name = local.name
  tag  = aws_vpc.main.name
  all  = [var.name[0]] # =R
}
""",
            "main.tf": 'variable "name" {}\noutput "name" { value = var.name }\n',
        },
    ),
    "terraform: a data source, and not the resource of its name": (
        "data.aws_vpc.main",
        {
            "a.tf": 'resource "aws_vpc" "main" {}\ndata "aws_vpc" "main" {} # =D\n',
            "b.tf": "locals {\n  a = aws_vpc.main.id\n  b = data.aws_vpc.main[0].id # =R\n}\n",
        },
    ),
    "terraform: the output of a module": (
        "output.id",
        {
            "net/outputs.tf": 'output "id" { value = 1 } # =D\n',
            "db/outputs.tf": 'output "id" { value = 1 }\n',
            "main.tf": """\
module "net" { source = "./net" }
module "db" { source = "./db" }
locals {
  a = module.net.id # =R
  b = module.db.id
}
""",
        },
    ),
}


@pytest.mark.parametrize(("symbol", "files"), SAMPLES.values(), ids=list(SAMPLES))
def test_the_uses_of_a_definition_are_told_from_its_namesakes(new_checkout, symbol, files):
    test_resolving.test_the_uses_of_a_definition_are_told_from_its_namesakes(
        new_checkout, symbol, files
    )

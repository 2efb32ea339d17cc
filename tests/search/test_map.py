import random

import pytest

from tests.support.checkout import functions

BYTES_PER_TOKEN = 3


def mapped(checkout, *arguments, **options):
    files = checkout.json("map", *arguments, **options)["files"]
    return [(file["path"], symbol["text"]) for file in files for symbol in file["symbols"]]


def test_a_map_lists_each_files_definitions_in_the_order_of_their_lines(checkout):
    assert checkout.run("map", "src").stdout.splitlines() == [
        "src/auth.py",
        "  6 variable LOCKOUT",
        "  9 function login(user, password: str) -> bool — Check a password.",
        "  17 function logout(session)",
        "  22 class Throttle — Counts failed attempts.",
        "  25 method Throttle.allow(self, user)",
        "src/store.py",
        "  1 variable users",
        "  4 function save(user)",
    ]


@pytest.mark.parametrize("form", [(), ("--json",)], ids=["text", "json"])
def test_a_map_never_exceeds_its_budget_and_makes_use_of_it(new_checkout, form):
    doc = "説明\x1b"
    odd = "".join(f'def 名前{n}():\n    """{doc * n}"""\n' for n in range(40))
    files = {f"{'deep/' * n}m.py": functions(20, 1, f"f{n}") for n in range(9)}
    checkout = new_checkout(files=files | {"脚本/\x07.py": odd})
    for tokens in (20, 21, *random.Random(5).sample(range(22, 3000), 8)):
        size = len(checkout.run("map", "--tokens", tokens, *form).stdout.encode())
        assert 0 <= tokens * BYTES_PER_TOKEN - size < 700


def test_what_the_budget_cuts_is_counted(checkout):
    whole, cut = checkout.json("map"), checkout.json("map", "--tokens", 60)
    shown = sum(len(file["symbols"]) for file in cut["files"])
    assert whole["omitted"] == 0 < shown
    assert shown + cut["omitted"] == len(mapped(checkout))
    assert checkout.run("map", "--tokens", 20).stdout.endswith(" more)\n")


USED = {
    "python": ("py", "def {0}(): pass\n", "from lib.zoo import {0}\n{0}()\n"),
    "tsx": (
        "tsx",
        "export function {0}() {{}}\n",
        'import * as z from "../lib/zoo";\n<z.{0} />;\n',
    ),
    "go": ("go", "func {0}() {{}}\n", 'import "shop/lib"\nvar _ = lib.{0}()\n'),
}


@pytest.mark.parametrize(("suffix", "defining", "using"), USED.values(), ids=list(USED))
def test_the_most_used_definition_is_the_last_to_be_cut(new_checkout, suffix, defining, using):
    files = {
        f"lib/abc.{suffix}": defining.format("Unused"),
        f"lib/zoo.{suffix}": "".join(map(defining.format, ["Idle", "Rarely", "Widely"])),
        f"vendor/zoo.{suffix}": defining.format("Widely"),
        f"app/once.{suffix}": using.format("Rarely"),
    }
    checkout = new_checkout(
        files=files | {f"app/m{n}.{suffix}": using.format("Widely") for n in range(3)}
    )
    assert mapped(checkout, "--tokens", 50) == [(f"lib/zoo.{suffix}", "Widely()")]
    assert [text for _, text in mapped(checkout, "--tokens", 65)] == ["Rarely()", "Widely()"]


def test_the_map_follows_edits_to_files_that_a_use_only_passes_through(new_checkout):
    files = {f"{name}.py": "def work(): pass\n" for name in ("m1", "m2", "m3")}
    files |= {f"app{n}.py": "from hub import work\nwork()\n" for n in range(3)}
    checkout = new_checkout(files=files)
    for chosen in ("m1", "m3", "m2"):
        if chosen != "m1":  # at first, there is no such file
            checkout.write("hub.py", f"from {chosen} import *\n")
        assert mapped(checkout, "--tokens", 40) == [(f"{chosen}.py", "work()")]


def test_a_path_keeps_the_map_to_a_file_or_folder(checkout):
    checkout.write("src2/a.py", "def other(): pass\n")
    assert {path for path, _ in mapped(checkout, "src/")} == {"src/auth.py", "src/store.py"}
    assert {path for path, _ in mapped(checkout, "store.py", cwd="src")} == {"src/store.py"}
    assert "no such file" in checkout.error("map", "sr")


def test_a_tree_without_definitions_has_an_empty_map(new_checkout):
    assert new_checkout(files={}).json("map") == {"files": [], "omitted": 0}

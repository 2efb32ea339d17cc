"""What git does to a tree: branches, submodules and large-file pointers."""

from tests.support.checkout import AUTH

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4d' * 32}\nsize 12345\n"


def test_an_lfs_pointer_is_skipped_until_its_file_arrives(checkout):
    checkout.write("data/orders.csv", POINTER)
    assert checkout.json("index")["skipped"] == [
        {"path": "data/orders.csv", "reason": "lfs_pointer"}
    ]
    checkout.write("data/orders.csv", "id,total\n")
    assert "id,total" in checkout.run("read", "data/orders.csv").stdout


def test_coverage_says_how_many_files_it_leaves_out(checkout):
    assert checkout.json("coverage")["skipped_files"] == 0
    checkout.write_all({"x.ico": b"\0", "model.bin": POINTER})
    assert checkout.json("coverage")["skipped_files"] == 2
    assert "leaves out 2 skipped files" in checkout.run("coverage").stdout


def test_a_submodule_is_skipped_and_is_a_checkout_of_its_own(checkout, new_checkout):
    library = new_checkout("library", {"lib.py": "def borrowed(): pass\n"})
    checkout.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.root, "lib")
    new_checkout("checkout/nested", {"other.py": "def borrowed(): pass\n"})
    expected = [{"path": path, "reason": "submodule"} for path in ("lib", "nested")]
    before = checkout.json("index")
    assert before["skipped"] == expected
    assert checkout.json("search", "borrowed")["results"] == []
    assert [r["path"] for r in checkout.json("search", "borrowed", cwd="lib")["results"]] == [
        "lib.py"
    ]
    checkout.git("submodule", "-q", "deinit", "--force", "lib")
    assert checkout.json("index") == before | {"changed_files": 0}


def test_switching_branches_switches_the_index_and_loses_no_knowledge(checkout):
    def defined():
        names = ("logout", "sign_off")
        return [name for name in names if checkout.json("refs", name)["definitions"]]

    checkout.run("facts", "build")
    checkout.run("read", "src/auth.py")
    checkout.run("findings", "add", "Keeps the cookie", "--at", "src/auth.py:17-19")
    on_main = checkout.json("coverage")

    checkout.git("switch", "-q", "-c", "topic")
    checkout.write("src/auth.py", "def sign_off(): pass\n")
    checkout.git("rm", "-q", "README.md")
    checkout.commit()
    assert defined() == ["sign_off"]
    assert checkout.json("search", "sells")["results"] == checkout.facts("logout") == []
    assert checkout.json("coverage")["read_chunks"] == 0

    checkout.git("switch", "-q", "main")
    assert defined() == ["logout"]
    assert checkout.json("coverage") == on_main
    assert [finding["freshness"] for finding in checkout.findings()] == ["fresh"]
    assert [fact["revision"] for fact in checkout.facts("logout", "--kind", "function")] == [1]
    assert "".join(c["text"] for c in checkout.json("read", "src/auth.py")["chunks"]) == AUTH

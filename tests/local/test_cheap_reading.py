"""Reading by name, searching and reading in one call, and lists that can be narrowed."""

import pytest

from tests.support.checkout import functions


def lines_read(checkout, *arguments):
    return [
        (it["path"], it["start_line"], it["end_line"]) for it in checkout.json(*arguments)["chunks"]
    ]


@pytest.mark.parametrize(
    ("target", "first", "last"),
    [
        ("login", 9, 14),
        ("login()", 9, 14),
        ("auth.login", 9, 14),
        ("src/auth.py:login", 9, 14),
        ("src/auth.py::Throttle", 22, 27),
        ("Throttle.allow", 25, 27),
        ("LOCKOUT", 6, 6),
    ],
)
def test_a_name_reads_its_definition(checkout, target, first, last):
    assert lines_read(checkout, "read", target) == [("src/auth.py", first, last)]


def test_a_definition_is_read_whole_with_its_decorators_and_across_chunks(checkout):
    body = "".join(f"    value += {n} * 1234567890\n" for n in range(500))
    checkout.write("long.py", f"import x\n\n\n@cached\ndef grow(value):\n{body}\n\nEND = 1\n")
    spans = lines_read(checkout, "read", "grow")
    assert (len(spans) > 1, spans[0][1], spans[-1][2]) == (True, 4, 505)


def test_namesakes_are_listed_and_a_file_or_source_goes_first(checkout):
    checkout.write("tests/test_a.py", "def login():\n    pass\n")
    assert lines_read(checkout, "read", "login") == [("src/auth.py", 9, 14)]
    checkout.write("src/sso.py", "def login():\n    pass\n")
    message = checkout.error("read", "login", status=2)
    assert message.endswith("read one of src/auth.py:login, src/sso.py:login")
    page = checkout.json("read", "login", "logout")
    assert [it["start_line"] for it in page["chunks"]] == [17]
    assert page["notices"][0]["message"].endswith("src/auth.py:login, src/sso.py:login")
    checkout.write("login", "#!/bin/sh\n")
    assert lines_read(checkout, "read", "login") == [("login", 1, 1)]
    assert "no such file or definition" in checkout.error("read", "signin")
    assert "does not define signin" in checkout.error("read", "src/auth.py:signin")


def test_wrong_names_do_not_spoil_the_names_beside_them(checkout):
    targets = "signin", "logout", "Throttle.deny", "src/auth.py:signout"
    assert lines_read(checkout, "read", *targets) == [("src/auth.py", 17, 19)]
    (line,) = checkout.run("read", *targets).stderr.splitlines()
    assert line.startswith("signin, Throttle.deny, src/auth.py:signout: not read")
    assert "no such file" in checkout.error("read", "logout", "src/gone.py")
    assert "has 27 lines" in checkout.error("read", "logout", "src/auth.py:99")
    assert "no such file" in checkout.error("read", "src/auth.py", "Makefile")


def test_search_can_deliver_its_best_result_and_that_counts_as_read(checkout):
    assert lines_read(checkout, "search", "check a password", "--read")[0] == ("src/auth.py", 9, 14)
    checkout.run("verify", "-", stdin="There is no salt (src/auth.py:14).")
    assert checkout.run("search", "zebra", "--read").stderr == "Nothing matches.\n"


def test_search_delivers_the_definitions_that_it_names_and_not_their_neighbours(checkout):
    wanted = [("src/auth.py", 25, 27), ("src/auth.py", 6, 6)]
    assert lines_read(checkout, "search", "Throttle.allow", "--read") == wanted[:1]
    checkout.edit("src/auth.py", "LOCKOUT", "MOST_TRIES")
    assert lines_read(checkout, "search", "Throttle.allow MOST_TRIES", "--read") == wanted


def test_a_page_has_one_heading_for_each_run_of_lines_and_no_target_twice(checkout):
    checkout.write("steps.py", functions(30, lines=8))
    assert len(checkout.chunk_ids("steps.py")) > 2
    page = checkout.run("read", "login", "steps.py:1-200", "login").stdout.splitlines()
    headings = [line for line in page if line.startswith("==")]
    assert headings == ["== src/auth.py:9-14", "== steps.py:1-200"]
    assert len(page) == 2 + 6 + 200


@pytest.mark.parametrize("options", [[], ["--json"]])
@pytest.mark.parametrize("tokens", [300, 1500])
def test_search_keeps_to_its_budget_and_credits_only_what_it_gave(checkout, tokens, options):
    checkout.write("steps.py", functions(30, lines=40))
    output = checkout.run("search", "step value", "--read", "--tokens", tokens, *options).stdout
    assert len(output.encode()) <= tokens * 3
    lines = (checkout.root / "steps.py").read_text().split("\n")
    reads = checkout.json("recap")["reads"]
    assert reads
    assert all(
        line in output for it in reads for line in lines[it["start_line"] - 1 : it["end_line"]]
    )


def test_verify_prints_only_what_failed_and_its_totals(checkout):
    checkout.run("read", "src/auth.py:14")
    answer = "It has no salt (src/auth.py:14). That is bad. It clears tokens (src/auth.py:18)."
    totals, failure, remedy = checkout.run(
        "verify", "-", stdin=answer, status=1
    ).stdout.splitlines()
    assert failure == "unread     It clears tokens (src/auth.py:18)."
    assert remedy.endswith("auwai read src/auth.py:18")
    assert totals.startswith("1 of 3 claims verified, 1 uncited, 1 unread. Kept as note ")


def test_findings_can_be_narrowed(checkout):
    checkout.run("findings", "add", "A", "--at", "src/auth.py:14", "--severity", "high")
    checkout.run("findings", "add", "B", "--at", "web/cart.ts:3", env={"AUWAI_AGENT_ID": "bot"})
    checkout.run("findings", "add", "C")
    checkout.edit("web/cart.ts", "price", "cost")

    def texts(*options):
        return "".join(it["text"] for it in checkout.json("findings", "list", *options)["findings"])

    assert (texts("--path", "src"), texts("--severity", "HIGH"), texts("--limit", 2)) == (
        "A",
        "A",
        "AB",
    )
    assert texts("--freshness", "changed") == texts("--author", "bot") == "B"
    assert "There are more findings" in checkout.run("findings", "list", "--limit", 2).stderr
    assert checkout.run("findings", "list", "--author", "nobody").stderr == "No findings.\n"


def test_coverage_takes_a_path_and_a_limit(checkout):
    checkout.run("read", "web/cart.ts")
    assert checkout.json("coverage", "web")["semantic_coverage"] == 1
    counts = checkout.json("coverage", "src", "--unread", "--limit", 1)
    assert (counts["read_chunks"], len(counts["unread"])) == (0, 1)
    left = counts["total_chunks"] - 1
    assert (
        f"leaves out {left} unread"
        in checkout.run("coverage", "src", "--unread", "--limit", 1).stdout
    )

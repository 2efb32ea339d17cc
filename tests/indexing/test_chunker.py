import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auwai.parsing.analysis import outline_of
from auwai.parsing.chunker import chunk_file
from tests.support.checkout import AUTH, functions

seeded = settings(derandomize=True, deadline=None, max_examples=60)

FRAGMENTS = [
    *AUTH.split("\n"),
    *("<<<<<<< HEAD", "=======", "def broken(:", '"""', "}", "# Title", "```", "\f", "a\rb"),
    *("export const f = (a) => {", "class A { m() {} n() {} }", "x = '" + "é" * 3000 + "'"),
    functions(1, lines=200),
]
PATHS = ["a.py", "a.js", "a.ts", "a.tsx", "a.md", "a.toml", "a.txt"]

names = st.lists(
    st.from_regex(r"f_[a-z]{3,9}", fullmatch=True), min_size=2, max_size=40, unique=True
)


def cut(text, path="a.py"):
    lines = text.removesuffix("\n").split("\n")
    return [chunk for chunk, _ in chunk_file(path, lines, outline_of(path, lines))]


def ids_of(text, path="a.py"):
    return {chunk.chunk_id for chunk in cut(text, path)}


def python(bodies):
    return "".join(f"@traced\ndef {name}(x):\n    {body}\n\n\n" for name, body in bodies.items())


def python_class(bodies):
    return "class A:\n" + "".join(f"    def {n}(x):\n        {b}\n\n" for n, b in bodies.items())


def typescript(bodies):
    return "".join(f"// Doc.\nexport function {n}(x) {{\n  {b};\n}}\n\n" for n, b in bodies.items())


styles = st.sampled_from([(python, "a.py"), (python_class, "a.py"), (typescript, "a.ts")])


@seeded
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=60), st.sampled_from(PATHS))
def test_every_line_is_in_exactly_one_chunk_whatever_the_file_holds(fragments, path):
    lines = "\n".join(fragments).split("\n")
    pieces = chunk_file(path, lines, outline_of(path, lines))
    numbers = [n for chunk, _ in pieces for n in range(chunk.start_line, chunk.end_line + 1)]
    assert numbers == list(range(1, len(lines) + 1))
    assert "".join(text for _, text in pieces) == "\n".join(lines) + "\n"
    assert len({chunk.chunk_id for chunk, _ in pieces}) == len(pieces)
    assert all(c.tokens <= 1500 or c.start_line == c.end_line for c, _ in pieces)


@seeded
@given(names, styles, st.data())
def test_an_edit_inside_a_function_changes_one_id(names, style, data):
    module, path = style
    bodies = dict.fromkeys(names, "return x + 1")
    edited = bodies | {
        data.draw(st.sampled_from(names)): "return (x +" + "\n            2 +" * 3 + " 3)"
    }
    before, after = ids_of(module(bodies), path), ids_of(module(edited), path)
    assert (len(before - after), len(after - before)) == (1, 1)


@seeded
@given(names, styles, st.data())
def test_a_new_function_disturbs_only_its_neighbours(names, style, data):
    module, path = style
    bodies = dict.fromkeys(names, "return x + 1")
    new = data.draw(st.sampled_from(names))
    without = {name: body for name, body in bodies.items() if name != new}
    assert len(ids_of(module(without), path) - ids_of(module(bodies), path)) <= 2


def test_a_function_that_fits_is_never_split_however_large_its_neighbours():
    text = functions(30, lines=100)
    starts = {text.split("\n")[chunk.start_line - 1][:4] for chunk in cut(text)}
    assert starts == {"def "}


def test_a_function_too_large_is_cut_between_statements():
    text = "def big():\n" + "".join(f"    call_{n}(\n        1,\n    )\n" for n in range(600))
    lines, pieces = text.split("\n"), cut(text)
    assert len(pieces) > 2
    assert all(lines[chunk.start_line - 1].startswith("    call_") for chunk in pieces[1:])


def test_prose_is_cut_at_headings_and_not_at_comments_in_fences():
    section = "## Part {}\n\n" + "Some words about it.\n" * 60 + "```\n# a comment\n```\n"
    pieces = cut("".join(section.format(n) for n in range(12)), "guide.md")
    assert len(pieces) > 2
    assert all((chunk.start_line - 1) % 65 == 0 for chunk in pieces)


def test_repeats_of_one_text_get_different_ids_and_one_content_id():
    first, second = cut(("x" * 5000 + "\n") * 2, "a.txt")
    assert first.chunk_id != second.chunk_id
    assert first.content_id == second.content_id


@pytest.mark.parametrize(
    "text",
    ["(" * 5000, "x = " + "[\n" * 3000 + "]\n" * 3000, "function f() {\n" * 2000 + "}\n" * 2000],
    ids=["unclosed", "lists", "functions"],
)
@pytest.mark.parametrize("path", ["a.py", "a.js"])
def test_deep_nesting_is_cut_like_anything_else(text, path):
    assert cut(text, path)[-1].end_line == len(text.splitlines())

"""Markdown's headings are those that a reader sees, and do not decide where a file is cut."""

import pytest

# By file: its text, and the line and title of each heading.
CASES = {
    "hashes.md": (
        "# Using C#\n## Closed ##\n####### Seven\n#tag\n",
        [(1, "Using C#"), (2, "Closed")],
    ),
    "indented.md": ("   # Three\n\n    # Four\n\n\t# Tab\n", [(1, "Three")]),
    "comment.md": ("<!--\n# Old\n\nOlder\n=====\n-->\n# New\n", [(7, "New")]),
    "html.md": ("<pre>\n\n# Code\n</pre>\n<details>\n\n# More\n", [(7, "More")]),
    "fences.md": ("```\n```sh\n# Code\n```\n``` a ``` b\n# Text\n", [(6, "Text")]),
    "setext.md": (
        "A long title\n=\n\nIn two\n  lines\n--\n\nStars\n*****\n\n- Item\n------\n",
        [(1, "A long title"), (4, "In two lines")],
    ),
    "table.md": ("| a |\n|---|\n| b |\n---\n# After\n", [(5, "After")]),
    "yaml.md": ("--- \n# Remark\ntitle: a\n...\n# Body\n", [(5, "Body")]),
    "toml.md": ("+++\n# Remark\n+++\n# Body\n", [(4, "Body")]),
    "rule.md": ("---\n# Body\n", [(2, "Body")]),
    "nested.md": (
        "> # Quoted\n\n- # Listed\n\n  ```\n  # Code\n  ```\n\n  ## Step\n",
        [(3, "Listed"), (9, "Step")],
    ),
    "empty.md": ("#\n## ##\n# Full", [(3, "Full")]),
    "returns.md": ("a\rb\rc\n# Second\r\n", [(2, "Second")]),
    "deep.md": ("- " * 40 + "a\n\n" + ">" * 5000 + "\n\n# After\n", [(5, "After")]),
    "page.MDX": (
        "<Steps>\n# One\n    ## Two\n</Steps>\n{/*\n# Old\n*/}\n<!-- a -->\n# Three\n<!--\n# Old\n",
        [(2, "One"), (3, "Two"), (9, "Three")],
    ),
}

# Each part has headings that are no places to cut, and places to cut that are no headings.
ODD_PART = (
    "  ## Indented {0}\n{1}<!--\n# Hidden {0}\n-->\n{1}\nShort {0}\n=\n{1}\nStars\n*****\n{1}"
)
ODD = "---\n# a\n---\n" + "".join(ODD_PART.format(n, f"Words on {n}.\n" * 90) for n in range(5))
ODD_IDS = [
    "266810ab9d9732fa681feb3387f04e6d",
    "870549e61ca81282f5e66fbae355be60",
    "9606669aa0c13c61ce3c4e1c5b7c4183",
    "98d803dcbcc1779a99038b7db41d7866",
    "da944c308a73a69463a013db3c284054",
    "e9975fbec1cda3eee26621cfe3bff8b8",
]


def sections(checkout, path):
    facts = checkout.facts("", "--kind", "section", "--limit", 999)
    return sorted((fact["start_line"], fact["text"]) for fact in facts if fact["path"] == path)


@pytest.mark.parametrize("path", CASES)
def test_headings_are_those_that_a_reader_sees(new_checkout, path):
    text, headings = CASES[path]
    checkout = new_checkout(files={path: text.encode()}, git=False)
    checkout.run("facts", "build")
    assert sections(checkout, path) == headings


def test_a_large_file_keeps_the_chunk_ids_of_chunker_version_1(new_checkout):
    checkout = new_checkout(files={"odd.md": ODD}, git=False)
    checkout.run("facts", "build")
    assert sorted(checkout.chunk_ids()) == ODD_IDS
    assert {title.split()[0] for _, title in sections(checkout, "odd.md")} == {"Indented", "Short"}


def test_a_file_that_takes_the_parser_too_long_is_indexed_without_headings(new_checkout):
    slow = "# Title\n" + (">" * 150 + " a\nb\n" + "b\n" * 3000) * 40
    checkout = new_checkout(files={"slow.md": slow, "a.md": "# Quick\n"}, git=False)
    assert checkout.json("index")["skipped"] == []
    checkout.run("facts", "build")
    assert (sections(checkout, "slow.md"), sections(checkout, "a.md")) == ([], [(1, "Quick")])


def test_a_file_of_very_many_lines_is_indexed_without_headings(new_checkout):
    files = {"long.md": "# Long\n" + "\n" * 100_000, "fits.md": "# Fits\n" + "\n" * 99_999}
    assert [it["text"] for it in new_checkout(files=files).facts("", "--kind", "section")] == [
        "Fits"
    ]

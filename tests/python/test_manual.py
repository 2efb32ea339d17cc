"""The examples of docs/python.md give the output that it shows."""

import doctest
import re
from pathlib import Path

import auwai
from tests.support.python_names import calls

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text()


def test_the_examples_run(checkout, api, monkeypatch):
    monkeypatch.chdir(checkout.root)
    monkeypatch.setenv("AUWAI_KNOWLEDGE_TOKEN", api.token)
    monkeypatch.setenv("AUWAI_REPO_ID", api.repo_id)
    examples = "\n".join(re.findall(r"(?s)```pycon\n(.*?)```", PAGE))
    examples = examples.replace("https://auwai.example.com", api.url)
    test = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert (failed, attempted > 20) == (0, True)


def test_every_call_and_name_is_on_the_page():
    assert [
        name for name, _ in calls() if f"`{name}(" not in PAGE and f"`Auwai.{name}(" not in PAGE
    ] == []
    assert [name for name in auwai.__all__ if f"`{name}`" not in PAGE] == []

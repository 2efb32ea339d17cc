"""Every command explains itself, with an example that it would accept."""

import re
import shlex

import click
import pytest

from auwai.cli import main


def tree(command, name="auwai"):
    yield name, command
    if isinstance(command, click.Group):
        for child in command.list_commands(None):
            yield from tree(command.get_command(None, child), f"{name} {child}")


COMMANDS = dict(tree(main))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_examples_that_parse_and_explains_each_option(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "team.jsonl").touch()
    command = COMMANDS[name]
    examples = re.findall(r"(?<!\S)auwai [^|&<>\n]*", command.help.partition("Example:")[2])
    assert examples
    for example in examples:
        assert example.startswith(name)
        shown = max((known for known in COMMANDS if f"{example} ".startswith(f"{known} ")), key=len)
        COMMANDS[shown].make_context(shown, shlex.split(example.removeprefix(shown))).close()
    options = [param for param in command.params if isinstance(param, click.Option)]
    assert [option.name for option in options if not (option.help or "[").split("[")[0]] == []


def test_the_first_page_lists_every_command_and_cuts_no_summary_short(checkout):
    page = checkout.run("-h").stdout
    assert [n for n in main.list_commands(None) if f"\n  {n}  " not in page] == []
    assert "...\n" not in page.partition("Options:")[2]
    assert "Example:\n    auwai findings add" in checkout.run("findings", "add", "-h").stdout


def test_a_mistyped_command_gets_a_suggestion(checkout):
    assert "Did you mean 'search'?" in checkout.run("serch", status=2).stderr
    assert "No such command 'zzz'." in checkout.run("zzz", status=2).stderr

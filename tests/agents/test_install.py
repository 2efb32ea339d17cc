"""`auwai install` adds to an agent's files, harms nothing in them, and can be undone."""

import json
import shlex
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auwai.agents.hosts import AGENTS
from auwai.agents.install.jsontext import JsonText
from tests.agents.agent import Agent, reads
from tests.agents.hosts import ClaudeCode

SERVERS = """{
\t// ours
\t"mcpServers": {
\t\t"db": {"command": "db", "args": ["http://x//y", "caf\\u00e9 é"], "n": 1.50} // keep
\t}
}"""
HOOKS = """{
    "hooks": {
        "Stop": [{"hooks": [{"type": "command", "command": "say done"}]}],
        "stop": [
            {"command": "say done"}
        ]
    },
    "model": "large"
}
"""
EXISTING = {
    **dict.fromkeys([".mcp.json", ".cursor/mcp.json", ".github/mcp.json"], SERVERS),
    ".gemini/settings.json": SERVERS.replace(
        "{\n", '{\n\t"hooks": {"AfterAgent": [{"hooks": []}]},\n', 1
    ),
    **dict.fromkeys([".claude/settings.json", ".codex/hooks.json"], HOOKS),
    ".cursor/hooks.json": HOOKS.replace('"model": "large"', '"version": 1'),
    ".codex/config.toml": '# mine\nmodel = "large"\n\n[mcp_servers.db]\ncommand = "db" # keep\n',
    **dict.fromkeys(
        ["AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md"], "# Rules\n\nBe brief.\n"
    ),
}
FORMS = {
    "plain": EXISTING,
    "windows": {p: "\ufeff" + text.replace("\n", "\r\n") for p, text in EXISTING.items()},
    "none": {},
    "empty": dict.fromkeys(EXISTING, ""),
    "bare": {".mcp.json": '{"mcpServers":{}}', ".cursor/hooks.json": "{ }", "AGENTS.md": "Hi"},
}


def tree(checkout):
    paths = (path.relative_to(checkout.root) for path in checkout.root.rglob("*"))
    return {
        str(path): (checkout.root / path).is_file() and (checkout.root / path).read_bytes()
        for path in paths
        if path.parts[0] not in (".git", ".auwai")
    }


def holds_in_order(new, old):
    rest = iter(new)
    return all(byte in rest for byte in old)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("agent", AGENTS)
def test_it_only_adds_can_be_repeated_and_is_undone_exactly(new_checkout, agent, form):
    checkout = new_checkout(files=FORMS[form])
    before = tree(checkout)
    assert "+" in checkout.run("install", agent, "--dry-run").stdout
    assert tree(checkout) == before
    assert not (checkout.root / ".auwai").exists()

    changed = [file["path"] for file in checkout.json("install", agent)["files"]]
    installed = tree(checkout)
    for path in changed:
        assert b"auwai" in installed[path]
        assert holds_in_order(installed[path], before.get(path, b""))
        assert str(checkout.root).encode() not in installed[path]
        if form == "windows" and path in before:
            assert b"\n" not in installed[path].replace(b"\r\n", b"")
    assert {file["action"] for file in checkout.json("install", agent)["files"]} == {"unchanged"}
    checkout.run("install", agent, "--gate")
    checkout.run("install", agent, "--uninstall")
    assert tree(checkout) == before


@pytest.mark.parametrize("form", ["plain", "windows", "none"])
@pytest.mark.parametrize("agent", AGENTS)
def test_a_teammate_can_use_and_undo_a_committed_install(new_checkout, agent, form):
    mine = new_checkout(files=FORMS[form])
    before = tree(mine)
    mine.run("install", agent, "--gate")
    mine.commit()
    mine.git("clone", "-q", ".", "../theirs")
    theirs = new_checkout("theirs", files={}, git=False)
    assert theirs.json("install", agent)["gate"]
    assert theirs.git("status", "--porcelain") == ""
    theirs.run("install", agent, "--uninstall")
    assert tree(theirs) == before


def test_the_installed_hook_records_a_read(checkout):
    checkout.run("install", "claude-code")
    hooks = json.loads((checkout.root / ".claude/settings.json").read_text())["hooks"]
    ((hook,),) = (group["hooks"] for group in hooks["PostToolUse"])
    agent = Agent(checkout)
    checkout.follow(
        hook["command"], stdin=agent.payload("PostToolUse", **agent.listing("README.md"))
    )
    assert reads(checkout) == ["README.md:1-7"]
    assert "--gate" not in shlex.split(hooks["Stop"][0]["hooks"][0]["command"])


@pytest.mark.parametrize("own", [[], [{"type": "command", "command": "say read"}]])
def test_a_new_install_widens_an_old_matcher_but_not_for_the_users_own_hooks(checkout, own):
    ours = {"type": "command", "command": "auwai hook claude-code", "timeout": 15}
    old = {"hooks": {"PostToolUse": [{"matcher": "Read|Bash", "hooks": [*own, ours]}]}}
    checkout.write(".claude/settings.json", json.dumps(old))
    claude = ClaudeCode(checkout, "--no-remember")
    *others, group = claude.hooks["PostToolUse"]
    assert others == [{"matcher": "Read|Bash", "hooks": own}] * len(own)
    assert group["hooks"] == [ours]
    assert all(claude.matches(group["matcher"], tool) for tool in ("Edit", "mcp__auwai__read"))


def test_gemini_is_told_to_pass_the_token_on_and_to_wait_in_milliseconds(checkout):
    checkout.write(".auwai/config.toml", '[knowledge]\ntoken_env = "SHOP_TOKEN"\n')
    checkout.run("install", "gemini")
    settings = json.loads((checkout.root / ".gemini/settings.json").read_text())
    assert settings["mcpServers"]["auwai"]["env"] == {"SHOP_TOKEN": "$SHOP_TOKEN"}
    assert settings["hooks"]["AfterAgent"][0]["hooks"][0]["timeout"] > 10_000


def test_what_was_added_since_survives_an_uninstall(checkout):
    checkout.write(".auwai/config.toml", '[knowledge]\ntoken_env = "SHOP_TOKEN"\n')
    checkout.run("install", "codex")
    config, hooks = checkout.root / ".codex/config.toml", checkout.root / ".codex/hooks.json"
    assert "SHOP_TOKEN" in tomllib.loads(config.read_text())["mcp_servers"]["auwai"]["env_vars"]
    later = '# later\n[mcp_servers.db]\ncommand = "db"\n'
    config.write_text(config.read_text() + later)
    edited = json.loads(hooks.read_text())
    edited["hooks"]["Stop"][0]["hooks"].append({"command": "say done"})
    hooks.write_text(json.dumps(edited))

    checkout.run("install", "codex", "--uninstall")
    assert config.read_text() == later
    assert json.loads(hooks.read_text())["hooks"] == {
        "Stop": [{"hooks": [{"command": "say done"}]}]
    }


DB = '[mcp_servers.db]\ncommand   = "db" # keep\n'
TABLE = '[mcp_servers.auwai]\ncommand = "auwai"\nargs = ["mcp"]\nenv_vars = NAMES\n'
INLINE = '{ command = "auwai", args = ["mcp"], env_vars = NAMES }'
DOTTED = 'auwai.command = "auwai"\nauwai.args = ["mcp"]\nauwai.env_vars = NAMES\n'
SKILL = '[[skills.config]]\npath = "a"\n'
LAYOUTS = {
    "respaced": (
        f'{DB}\n  [ mcp_servers . auwai ]\n\tcommand="auwai"\n\n  args= [ "mcp" ]\nenv_vars=NAMES',
        DB,
    ),
    "reordered and quoted": (
        f"['mcp_servers'.\"auwai\"]\nenv_vars=SORTED\n'args' = ['mcp']\ncommand = 'auwai'\n\n{DB}",
        DB,
    ),
    "comments inside": (
        f"{DB}\n[mcp_servers.auwai] # goes\n# stays\ncommand = 'auwai' # goes\n"
        "args = [\n  # goes\n  'mcp',\n]\nenv_vars = NAMES\n",
        f"{DB}# stays\n",
    ),
    "the next table's comment": (
        f"n = nan\n\n{TABLE}\n# About db.\n{DB}",
        f"n = nan\n\n# About db.\n{DB}",
    ),
    "out of order": (
        f"{DB}\n[tui]\na = 1\n\n{TABLE}\n# About env.\n[mcp_servers.db.env]\nA = '1'\n",
        f"{DB}\n[tui]\na = 1\n\n# About env.\n[mcp_servers.db.env]\nA = '1'\n",
    ),
    "inside an array of tables": (f"{SKILL}\n{TABLE}\n{SKILL}", f"{SKILL}\n{SKILL}"),
    "beside a split array of tables": (
        f"{SKILL}\n{DB}\n{SKILL}\n{TABLE}",
        f"{SKILL}\n{DB}\n{SKILL}",
    ),
    "dotted": (
        f"[mcp_servers]\n{DOTTED}# About db.\ndb.command = 'db'\n",
        "[mcp_servers]\n# About db.\ndb.command = 'db'\n",
    ),
    "dotted from the top": (
        DOTTED.replace("auwai.", "a = 1\nmcp_servers.auwai.", 1).replace(
            "\nauwai.", "\nmcp_servers.auwai."
        )
        + f"\n{DB}",
        f"a = 1\n\n{DB}",
    ),
    "inline": (f"[mcp_servers]\nauwai = {INLINE}\n\n{DB}", f"[mcp_servers]\n\n{DB}"),
    "inline and alone": (f"mcp_servers = {{ auwai = {INLINE} }}\na = 1\n", "a = 1\n"),
    "inline and first": (
        f"mcp_servers = {{auwai = {INLINE},db = {{}}}} # keep\n",
        "mcp_servers = {db = {}} # keep\n",
    ),
    "inline and last": (
        f"mcp_servers = {{db = {{}},auwai = {INLINE}}}\n",
        "mcp_servers = {db = {}}\n",
    ),
    "quoted in a string": (f'a = """\n{TABLE}"""\n\n{TABLE}', f'a = """\n{TABLE}"""\n'),
    "alone": ("\n" + TABLE.replace(" = ", "="), None),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")], ids=["lf", "crlf"])
def test_the_codex_server_is_removed_however_it_is_laid_out(checkout, layout, mark, newline):
    checkout.run("install", "codex")
    config = checkout.root / ".codex/config.toml"
    names = tomllib.loads(config.read_text())["mcp_servers"]["auwai"]["env_vars"]

    def saved(text):
        text = text.replace("NAMES", str(names)).replace("SORTED", str(sorted(names)[::-1]))
        return (mark + text.replace("\n", newline)).encode()

    edited, rest = LAYOUTS[layout]
    config.write_bytes(saved(edited))
    checkout.run("install", "codex", "--uninstall")
    assert (config.read_bytes() if config.exists() else None) == (rest and saved(rest))


@pytest.mark.parametrize("more", ["enabled = false\n", "[mcp_servers.auwai.env]\nA = '1'\n"])
def test_a_codex_server_with_settings_of_the_users_own_stays(checkout, more):
    checkout.run("install", "codex")
    config = checkout.root / ".codex/config.toml"
    config.write_text(own := config.read_text() + more)
    assert "still names auwai" in checkout.run("install", "codex", "--uninstall").stderr
    assert config.read_text() == own


@pytest.mark.parametrize("damage", [b"", b'"cut sho', b"\xff\x00\xfe", b"{}", b"0"])
def test_a_damaged_memo_does_not_stop_an_install_or_its_undoing(new_checkout, damage):
    checkout = new_checkout(files=EXISTING)
    before = tree(checkout)
    checkout.run("install", "codex")
    memos = list((checkout.root / ".auwai/installed").iterdir())
    assert len(memos) == 3
    for memo in memos:
        memo.write_bytes(damage)
    checkout.run("install", "codex", "--gate")
    checkout.run("install", "codex", "--uninstall")
    assert tree(checkout) == before


def test_a_server_of_the_users_own_is_left_alone(checkout):
    own = '{"mcpServers": {"auwai": {"command": "uvx", "args": ["auwai", "mcp"]}}}'
    checkout.write(".mcp.json", own)
    checkout.run("install", "claude-code")
    assert "still names auwai" in checkout.run("install", "claude-code", "--uninstall").stderr
    assert (checkout.root / ".mcp.json").read_text() == own


def test_links_and_permissions_stay(checkout, tmp_path):
    checkout.write("CLAUDE.md", "Be brief.\n")
    (checkout.root / "CLAUDE.md").chmod(0o600)
    (checkout.root / "AGENTS.md").symlink_to("CLAUDE.md")
    checkout.run("install", "codex")
    assert "Auwai" in (checkout.root / "CLAUDE.md").read_text()
    assert (checkout.root / "AGENTS.md").stat().st_mode & 0o777 == 0o600
    (checkout.root / ".cursor").symlink_to(tmp_path / "home")
    assert "out of the checkout" in checkout.error("install", "cursor")


@pytest.mark.parametrize(
    ("path", "content", "reason"),
    [
        (".codex/hooks.json", '{"hooks": {,}}', "line 1 column 12"),
        (".codex/hooks.json", "[]", "must be a JSON object"),
        (".codex/hooks.json", '{"hooks": {"Stop": {}}}', "hooks.Stop must be a JSON array"),
        (".codex/hooks.json", "{}".encode("utf-16"), "not UTF-8"),
        (".codex/hooks.json", "[" * 50_000 + "]" * 50_000, "nested too deeply"),
        (".codex/config.toml", "model = ", "not valid TOML"),
        (".codex/config.toml", "mcp_servers = {}", "inline table"),
        ("AGENTS.md", "<!-- auwai:begin -->\nMine.\n", "auwai:end"),
        ("AGENTS.md", "x" * 2**21, "larger than"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_file_that_cannot_be_merged_is_named_and_nothing_is_written(
    checkout, path, content, reason
):
    checkout.write(path, content)
    before = tree(checkout)
    message = checkout.error("install", "codex")
    assert message.startswith(f"auwai: {path}: ")
    assert reason in message
    assert tree(checkout) == before


@given(
    st.lists(st.sampled_from(["", " ", "\n  ", "/* a */", " // b\n", "\r\n"]), min_size=6),
    st.data(),
)
def test_json_keeps_its_comments_and_values_however_it_is_laid_out(gaps, data):
    count = data.draw(st.integers(0, 2))
    members = ",".join(f'{gaps[n]}"k{n}": {n}{gaps[n + 2]}' for n in range(count))
    text = f"{{{gaps[4]}{members}{gaps[5]}}}"
    document = JsonText(text, "\n")
    values = document.value | {"new": [{"a": 1}]}
    document.add(("new", -1), {"a": 1})
    assert document.value == values
    for key in data.draw(st.permutations(list(values))):
        document.remove((key,))
        del values[key]
        assert document.value == values
    assert [str(document).count(c) for c in ("/* a */", "// b")] == [
        text.count(c) for c in ("/* a */", "// b")
    ]

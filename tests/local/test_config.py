import pytest

from tests.support.checkout import Checkout

CONFIG = ".auwai/config.toml"


def test_clones_of_a_repository_without_a_remote_agree_on_its_id(checkout, tmp_path):
    checkout.git("clone", "-q", ".", tmp_path / "clone")
    clone = Checkout(tmp_path / "clone", checkout.environment)
    assert clone.json("init")["repo_id"] == checkout.json("init")["repo_id"]


def test_init_keeps_what_the_user_wrote_and_the_environment_beats_the_file(checkout):
    checkout.write(CONFIG, '\ufeff# Ours.\r\n\r\n[packs.api]\r\ninclude = ["src/**"]\r\n')
    checkout.run("init", "--url", "http://127.0.0.1:1/", "--repo-id", 'a "b"')
    assert (checkout.root / CONFIG).read_text().startswith("# Ours.\n\n[packs.api]")
    made = checkout.json("init")
    assert (made["mode"], made["url"], made["repo_id"]) == ("team", "http://127.0.0.1:1", 'a "b"')
    assert checkout.json("init", env={"AUWAI_REPO_ID": "other"})["repo_id"] == "other"


def test_a_linked_worktree_uses_the_main_worktrees_config(checkout, tmp_path):
    checkout.run("init", "--repo-id", "shared")
    checkout.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Checkout(tmp_path / "linked", checkout.environment)
    assert linked.json("init")["repo_id"] == "shared"
    assert not (linked.root / CONFIG).exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[knowledge\n", "not valid TOML"),
        ("[knowlege]\n", "unknown key knowlege"),
        ('[knowledge]\nURL = "x"\n', "unknown key knowledge.URL"),
        ("[knowledge]\nurl = 5\n", "knowledge.url must be a string"),
        ('[knowledge]\nurl = "file:///etc"\n', "knowledge.url must be an address"),
        ('[knowledge]\nmode = "cloud"\n', "knowledge.mode must be"),
        ('[knowledge]\ntoken_env = "abc-123"\n', "knowledge.token_env must name"),
        ('knowledge = "team"\n', "knowledge must be a table"),
        ('[packs.a]\ninclude = "src"\n', "packs.a.include must be a list"),
        ("[retention]\nsession_days = true\n", "retention.session_days must be"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("[knowledge]\n".encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_malformed_config_is_reported_by_name_and_left_alone(checkout, text, message):
    checkout.write(CONFIG, text)
    before = (checkout.root / CONFIG).read_bytes()
    assert message in checkout.error("index")
    assert "config.toml" in checkout.error("init", "--repo-id", "x")
    assert (checkout.root / CONFIG).read_bytes() == before


def test_team_commands_say_how_to_turn_team_mode_on(checkout):
    for command in (["sync"], ["coverage", "--remote"], ["fullread", "plan", "--share"]):
        assert "auwai init --url" in checkout.error(*command)

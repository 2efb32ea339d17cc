def verdicts(checkout, **options):
    checks = checkout.json("doctor", **options)["checks"]
    return {check["name"]: check["status"] for check in checks}, checks[-1]["detail"]


def test_a_sound_checkout_passes_and_no_job_is_taken(member, api):
    api.create()
    found, _ = verdicts(member("a"))
    names = "auwai", "config", "ledger", "outbox", "service", "agreement", "token"
    assert found == dict.fromkeys(names, "ok")
    assert api.rows("jobs")[0]["status"] == "queued"


def test_each_fault_is_put_down_to_its_cause(member, api):
    checkout = member("a")

    def last(status=1, **env):
        found, detail = verdicts(checkout, env=env, status=status)
        return *list(found.items())[-1], detail

    lacks_write = ("token", "warning", f"it lacks write on {api.repo_id}")
    assert last(0, AUWAI_KNOWLEDGE_TOKEN="no-write") == lacks_write
    assert "check the repository id" in last(AUWAI_KNOWLEDGE_TOKEN="one-repo")[2]
    assert last(AUWAI_KNOWLEDGE_TOKEN="wrong")[:2] == ("token", "failed")
    assert last(AUWAI_KNOWLEDGE_URL="http://127.0.0.1:1")[:2] == ("service", "failed")
    checkout.write(".auwai/auwai.sqlite", "not a database" * 100)
    assert last()[:2] == ("ledger", "failed")
    checkout.write(".auwai/config.toml", "[knowledge")
    assert last()[:2] == ("config", "failed")

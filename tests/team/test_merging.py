"""Two halves of a team have shared one repository under two ids, and an admin joins them."""

from tests.support.deployment import deployment_at


def test_both_halves_end_with_all_that_either_knew(new_checkout, tmp_path):
    database = {"AUWAI_DATABASE": f"sqlite://{tmp_path}/team.sqlite"}
    with deployment_at(tmp_path / "service", processes=1, **database) as service:

        def member(name, repo_id):
            token = {"AUWAI_KNOWLEDGE_TOKEN": service.token}
            checkout = new_checkout(name, AUWAI_AGENT_ID=name, **token)
            checkout.run("init", "--url", service.url, "--repo-id", repo_id)
            return checkout

        def add(checkout, text):
            found = checkout.json("findings", "add", text, "--at", "src/auth.py:14")
            return found["finding"]["finding_id"]

        ana, ben = member("ana", "alias/acme/farm"), member("ben", "host/acme/farm")
        ana.run("read", "src/auth.py")
        ana.run("verify", "-", "--question", "Why?", stdin="It has no salt (src/auth.py:14).")
        ana.run("facts", "add", "Carts are summed", "--at", "web/cart.ts:3")
        closed, leaked = add(ana, "Closed on one side"), add(ana, "Purged on one side")
        ana.run("sync", env={"AUWAI_REPO_ID": "host/acme/farm"})  # so both ids have these
        ana.run("findings", "dismiss", closed, "--note", "Harmless")
        ana.run("read", "src/store.py")
        add(ana, "Only at the first")
        ana.run("sync")
        ana.run("admin", "purge", "alias/acme/farm", "--note", leaked, "--yes", env=database)
        ben.run("read", "README.md")
        add(ben, "Only at the second")
        ben.run("sync", "--pull")

        ana.run("admin", "merge", "alias/acme/farm", "host/acme/farm", "--yes", env=database)

        def findings(checkout):
            checkout.run("sync", "--pull")
            listed = checkout.json("findings", "list")["findings"]
            return {(it["text"], it["status"], it["author"], it["freshness"]) for it in listed}

        expected = {
            ("Closed on one side", "dismissed", "ana", "fresh"),
            ("Only at the first", "open", "ana", "fresh"),
            ("Only at the second", "open", "ben", "fresh"),
        }
        assert findings(ben) == expected
        assert [it["text"] for it in ben.json("findings", "show", closed)["history"]] == [
            "Harmless"
        ]
        kinds = sorted(note["kind"] for note in ben.json("notes", "list")["notes"])
        assert [kind for kind in kinds if kind != "finding"] == ["answer", "fact"]
        read = [
            it
            for path in ("src/auth.py", "src/store.py", "README.md")
            for it in ben.chunk_ids(path)
        ]
        assert ben.json("coverage", "--remote")["covered_chunks"] == len(read)

        add(ana, "Written too late")
        for command in ["sync"], ["fullread", "claim", "--remote", "--worker", "w"]:
            assert "auwai init --repo-id host/acme/farm" in ana.error(*command)
        ana.run("init", "--repo-id", "host/acme/farm")
        expected.add(("Written too late", "open", "ana", "fresh"))
        assert findings(ana) == findings(ben) == expected


def test_the_plan_that_was_made_last_is_still_the_latest(own_service):
    api, operator, member = own_service
    lead, elsewhere = member("lead"), {"AUWAI_REPO_ID": "alias/acme/farm"}
    lead.run("fullread", "plan", "--jobs", env=elsewhere)
    latest = lead.json("fullread", "plan", "--jobs", "--context-window", 2000)["plan_id"]
    operator.run("admin", "merge", "alias/acme/farm", api.repo_id, "--yes")
    assert lead.json("fullread", "status", "--remote")["plan_id"] == latest


def test_an_import_names_the_merged_id_that_is_in_its_way(own_service):
    api, operator, member = own_service
    member("lead").run("sync", env={"AUWAI_REPO_ID": "alias/acme/farm"})
    operator.run("admin", "export", "team.jsonl")
    importing = "admin", "import", "team.jsonl"
    assert operator.error(*importing).endswith("is not empty: it holds alias/acme/farm")

    operator.run("admin", "merge", "alias/acme/farm", api.repo_id, "--yes")
    operator.run("admin", "purge", api.repo_id, "--yes")
    assert api.about(None).rows("repos") == []
    assert operator.error(*importing).endswith("it holds the merged id alias/acme/farm")
    operator.run("admin", "purge", "alias/acme/farm", "--yes")
    operator.run(*importing)
    assert [it["repo_id"] for it in api.about(None).rows("repos")] == ["alias/acme/farm"]

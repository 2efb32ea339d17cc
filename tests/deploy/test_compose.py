"""The compose files and the workflow. `make image-test` runs the default stack."""

import json
import re
from itertools import product

import pytest
import yaml

from auwai_protocol import VERSION
from tests.support.backends import DATABASES, QUEUES, ROOT

pytestmark = pytest.mark.needs("DEPLOY_TOOLS")

WORKFLOW = ROOT / ".github/workflows/official-images.yaml"


@pytest.fixture
def services(tool, tmp_path):
    def configured(*overlays, dot_env=""):
        (tmp_path / "env").write_text(dot_env)
        files = ["--file=compose.yaml", *(f"--file=deploy/compose/{o}.yaml" for o in overlays)]
        command = "docker-compose", f"--env-file={tmp_path}/env", *files, "config", "--format=json"
        return json.loads(tool(*command))["services"]

    return configured


def test_every_pairing_is_wired_checked_limited_and_publishes_only_the_gateway(services):
    for database, queue in product(DATABASES, QUEUES):
        stores = {database, queue} - {"sqlite", "db"}
        found = services(*stores)
        assert found.keys() == {"gateway", "ingest", "jobs"} | stores
        assert all("healthcheck" in each and "mem_limit" in each for each in found.values())
        ports = [
            (name, p["host_ip"]) for name, each in found.items() for p in each.get("ports", [])
        ]
        assert ports == [("gateway", "127.0.0.1")]
        ingest, jobs = (found[name]["environment"] for name in ("ingest", "jobs"))
        assert ingest.get("AUWAI_DATABASE") == jobs.get("AUWAI_DATABASE")
        assert jobs.get("AUWAI_DATABASE", "sqlite").startswith(database)
        assert jobs.get("AUWAI_QUEUE", "db") == queue
        assert found["jobs"].get("depends_on", {}).keys() == stores


def test_dot_env_replaces_every_development_default(services):
    names = "KNOWLEDGE_TOKEN", "INTERNAL_TOKEN", "DATABASE_PASSWORD", "QUEUE_PASSWORD"
    overlays = [path.stem for path in (ROOT / "deploy/compose").iterdir()]
    assert "development-only" in json.dumps(services(*overlays))
    own = "".join(f"AUWAI_{name}=own\r\n" for name in names)
    assert "development-only" not in json.dumps(services(*overlays, dot_env=own))


def test_compose_the_chart_and_the_workflow_name_the_same_images(services, tool):
    tool("actionlint", WORKFLOW)
    overlays = [path.stem for path in (ROOT / "deploy/compose").iterdir()]
    composed = {each["image"] for each in services(*overlays).values()}
    tested = yaml.safe_load(WORKFLOW.read_text())["jobs"]["suite"]["services"].values()
    assert composed == {each["image"] for each in tested} | {f"auwai:{VERSION}"}
    charts = (
        tool("helm", "template", "helm/auwai", f"--set=database.kind={database},queue.kind={queue}")
        for database, queue in zip(DATABASES, QUEUES, strict=True)
    )
    assert composed == set(re.findall(r'image: "(.*)"', "".join(charts)))

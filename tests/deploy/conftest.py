import json
import os
import subprocess
import uuid

import pytest
import yaml

from tests.support.backends import ROOT, VARIABLES
from tests.support.waiting import eventually


@pytest.fixture
def tool(tmp_path):
    """Runs helm, kubectl and the like, which know of no cluster but that of `make cluster`."""
    environment = {
        "PATH": f"{VARIABLES['DEPLOY_TOOLS']}:{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "KUBECONFIG": VARIABLES["TEST_KUBECONFIG"],
    }

    def run(*command, stdin="", fails=False):
        options = {"cwd": ROOT, "env": environment, "input": stdin, "text": True}
        done = subprocess.run(command, capture_output=True, **options)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stderr if fails else done.stdout

    return run


class Namespace:
    """One that enforces the restricted Pod Security Standard."""

    def __init__(self, tool):
        self._tool, self.name = tool, f"test-{uuid.uuid4().hex[:8]}"
        tool("kubectl", "create", "namespace", self.name)
        labels = (f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn"))
        tool("kubectl", "label", "namespace", self.name, *labels)
        eventually(lambda: self.objects("serviceaccounts"))

    def helm(self, *arguments, values=None, **options):
        given = [] if values is None else ["helm/auwai", "--values=-"]
        stdin = json.dumps(values)
        return self._tool("helm", "-n", self.name, *arguments, *given, stdin=stdin, **options)

    def render(self, values):
        return list(filter(None, yaml.safe_load_all(self.helm("template", "auwai", values=values))))

    def validate(self, objects, **options):
        strictly = "--dry-run=server", "--validate=strict", "--warnings-as-errors"
        command = "kubectl", "-n", self.name, "apply", *strictly, "-f", "-"
        return self._tool(*command, stdin=yaml.safe_dump_all(objects), **options)

    def objects(self, kinds):
        listed = json.loads(self._tool("kubectl", "-n", self.name, "get", kinds, "-o", "json"))
        return {item["metadata"]["name"]: item for item in listed["items"]}


@pytest.fixture
def namespace(tool):
    made = Namespace(tool)
    yield made
    tool("kubectl", "delete", "namespace", made.name, "--wait=false")

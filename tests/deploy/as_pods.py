"""Runs a rendered chart's containers as processes, and the demo through them.

Start it in network and mount namespaces of its own, where the chart's ports are free and its
Services' names can be made to resolve. The objects come as JSON on standard input.
"""

import base64
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from deploy.backends.databases import Postgres
from deploy.backends.home import make_home
from scripts.service import AUWAI
from tests.support.waiting import eventually


def environment_of(container, secret):
    """As the kubelet makes it: `$(NAME)` stands for an earlier variable."""
    found = {}
    for entry in container["env"]:
        if "valueFrom" in entry:
            value = base64.b64decode(secret[entry["valueFrom"]["secretKeyRef"]["key"]]).decode()
        else:
            value = re.sub(r"\$\((\w+)\)", lambda name: found[name[1]], entry["value"])
        found[entry["name"]] = value
    return found


def main(stack):
    objects = json.load(sys.stdin)

    def of(kind):
        return [each for each in objects if each["kind"] == kind]

    def containers(kind):
        return [each["spec"]["template"]["spec"]["containers"][0] for each in of(kind)]

    secret, home = of("Secret")[0]["data"], Path(stack.enter_context(tempfile.TemporaryDirectory()))
    names = " ".join(service["metadata"]["name"] for service in of("Service"))
    (home / "hosts").write_text(f"127.0.0.1 localhost {names}\n")
    subprocess.run(["mount", "--bind", home / "hosts", "/etc/hosts"], check=True)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)

    services = [(c["args"], environment_of(c, secret)) for c in containers("Deployment")]
    for arguments, environment in services:  # before their database, as in a new cluster
        process = subprocess.Popen([*AUWAI, *arguments], env=environment, cwd="/")
        stack.enter_context(process)
        stack.callback(process.terminate)

    (store,) = containers("StatefulSet")
    make_home(home, environment_of(store, secret)["POSTGRES_PASSWORD"])
    postgres = Postgres(home)
    postgres.folder.mkdir()
    (postgres.folder / "main.port").write_text(str(store["ports"][0]["containerPort"]))
    stack.callback(postgres.stop)
    postgres.start()
    for _, environment in services:
        eventually(lambda env=environment: not subprocess.call([*AUWAI, "healthcheck"], env=env))

    (check,) = of("Pod")[0]["spec"]["containers"]
    token = environment_of(check, secret)
    subprocess.run([sys.executable, *check["command"][1:], *check["args"]], env=token, check=True)
    demo = ["-m", "scripts.demo", "--repo", sys.argv[1], "--url", "http://auwai-gateway:8765"]
    os.environ["AUWAI_KNOWLEDGE_TOKEN"] = token["TOKEN"]
    subprocess.run([sys.executable, *demo], check=True)
    (prune,) = of("CronJob")[0]["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"]
    subprocess.run([*AUWAI, *prune["args"]], env=environment_of(prune, secret), cwd="/", check=True)


if __name__ == "__main__":
    with ExitStack() as stack:
        main(stack)

"""The chart, against a real API server."""

import json
import os
import subprocess
import sys
from itertools import product

import pytest

from tests.support.backends import DATABASES, QUEUES, ROOT
from tests.support.checkout import functions
from tests.support.waiting import eventually

pytestmark = pytest.mark.needs("TEST_KUBECONFIG")

PRUNING = {"prune": {"enabled": True}}
EVERY_OPTION = {
    "auth": {"existingSecret": "own", "fileSecret": "tokens"},
    "database": {"kind": "mysql", "existingSecret": "db"},
    "queue": {"kind": "kafka", "existingSecret": "broker", "secretKey": "servers"},
    "jobs": {
        "replicas": 2,
        "autoscaling": {"enabled": True},
        "extraEnv": [{"name": "AUWAI_DRAIN_SECONDS", "value": "1"}],
    },
    "ingress": {
        "enabled": True,
        "host": "a.example",
        "tlsSecret": "tls",
        "className": "c",
        "annotations": {"a": "b"},
    },
    "prune": {
        "enabled": True,
        "schedule": "@weekly",
        "olderThanDays": 10,
        "sessionsOlderThanDays": 365,
    },
    "podDisruptionBudget": {"enabled": True},
    "serviceMonitor": {"enabled": True, "labels": {"release": "prometheus"}},
    "imagePullSecrets": [{"name": "pull"}],
    "extraVolumes": [{"name": "ca", "secret": {"secretName": "ca"}}],
    "extraVolumeMounts": [{"name": "ca", "mountPath": "/ca"}],
    "podAnnotations": {"a": "b"},
    "nodeSelector": {"a": "b"},
    "tolerations": [{"operator": "Exists"}],
}


def named(objects, kind):
    return {o["metadata"]["name"].removeprefix("auwai-"): o for o in objects if o["kind"] == kind}


def may_reach(objects):
    """For each component, those that its policy lets in. None stands for anyone."""
    rules = {name: p["spec"]["ingress"] for name, p in named(objects, "NetworkPolicy").items()}
    return {
        name: rule.get("from")
        and [
            peer["podSelector"]["matchLabels"]["app.kubernetes.io/component"]
            for peer in rule["from"]
        ]
        for name, (rule,) in rules.items()
    }


def test_all_16_pairs_pass_strict_validation_and_pod_security(namespace):
    for database, queue in product(DATABASES, QUEUES):
        objects = namespace.render(
            PRUNING | {"database": {"kind": database}, "queue": {"kind": queue}}
        )
        namespace.validate(objects)
        expected = {"gateway": None}
        if database != "sqlite":
            expected |= {
                "ingest": ["gateway"],
                "jobs": ["gateway"],
                database: ["ingest", "jobs", "prune"],
            }
        if queue != "db":
            expected[queue] = ["gateway" if database == "sqlite" else "jobs"]
            expected[queue] += ["prune"] * (queue == "redis")
        assert may_reach(objects) == expected
        assert named(objects, "StatefulSet").keys() == {database, queue} - {"sqlite", "db"}
        assert (named(objects, "Deployment") | named(objects, "StatefulSet")).keys() == set(
            expected
        )


def test_that_validation_catches_a_misspelt_field_and_a_privilege(namespace):
    assert not named(namespace.render({}), "CronJob")
    deployment = named(namespace.render({}), "Deployment")["jobs"]
    pod = deployment["spec"]["template"]["spec"]
    pod["hostPID"] = True
    assert "PodSecurity" in namespace.validate([deployment], fails=True)
    pod["hostPid"] = pod.pop("hostPID")
    assert "unknown field" in namespace.validate([deployment], fails=True)


def test_every_option_renders_valid_objects(namespace, tool):
    tool("helm", "lint", "--strict", "helm/auwai")
    objects = namespace.render(EVERY_OPTION)
    (monitor,) = named(objects, "ServiceMonitor").values()  # its definition is not on this server
    assert monitor["metadata"]["labels"]["release"] == "prometheus"
    namespace.validate([each for each in objects if each is not monitor])
    kinds = {each["kind"] for each in objects}
    assert kinds >= {"Ingress", "HorizontalPodAutoscaler", "PodDisruptionBudget"}
    assert not kinds & {"Secret", "StatefulSet"}
    (container,) = named(objects, "Deployment")["jobs"]["spec"]["template"]["spec"]["containers"]
    secrets = {
        e["name"]: e["valueFrom"]["secretKeyRef"] for e in container["env"] if "valueFrom" in e
    }
    assert [e["value"] for e in container["env"] if e["name"] == "AUWAI_DRAIN_SECONDS"] == ["1"]
    assert secrets["AUWAI_QUEUE_URL"] == {"name": "broker", "key": "servers"}
    assert secrets["AUWAI_DATABASE"] == {"name": "db", "key": "url"}
    job = named(objects, "CronJob")["prune"]["spec"]["jobTemplate"]["spec"]
    arguments = job["template"]["spec"]["containers"][0]["args"]
    assert arguments[2:] == ["--older-than=10", "--sessions-older-than=365"]


def test_a_prune_has_its_defaults_among_the_reused_values_of_release_1_0(namespace):
    def schedule_and_arguments(values):
        spec = named(namespace.render(values), "CronJob")["prune"]["spec"]
        (container,) = spec["jobTemplate"]["spec"]["template"]["spec"]["containers"]
        return spec["schedule"], container["args"]

    bare = {"prune": {"enabled": True, "schedule": None, "olderThanDays": None}}
    assert schedule_and_arguments(bare) == schedule_and_arguments(PRUNING)


def test_values_that_cannot_work_are_refused(namespace):
    for message, values in {
        "/database/kind": {"database": {"kind": "postgres"}},
        "replicaCount": {"gateway": {"replicaCount": 2}},
        "SQLite means one pod": {"database": {"kind": "sqlite"}, "gateway": {"replicas": 2}},
        "needs a queue.kind": {"queue": {"existingSecret": "broker"}},
        "ingress.host": {"ingress": {"enabled": True}},
    }.items():
        assert message in namespace.helm("template", "auwai", values=values, fails=True)


@pytest.mark.parametrize(("database", "pods"), [("postgresql", 4), ("sqlite", 1)])
def test_secrets_and_volumes_outlive_upgrade_rollback_and_uninstall(namespace, database, pods):
    def lasting():
        volumes = namespace.objects("persistentvolumeclaims").values()
        live = [v["metadata"]["uid"] for v in volumes if "deletionTimestamp" not in v["metadata"]]
        return namespace.objects("secrets")["auwai"]["data"], live

    def image():
        gateway = namespace.objects("deployments")["auwai-gateway"]
        return gateway["spec"]["template"]["spec"]["containers"][0]["image"]

    values = {} if database == "postgresql" else {"database": {"kind": database}}
    assert "auwai init --url http://" in namespace.helm("install", "auwai", values=values)
    eventually(lambda: len(namespace.objects("pods")) == pods)  # so Pod Security admitted them
    secret, volumes = installed = lasting()
    assert (len(set(secret.values())), len(volumes)) == (4, 1)

    namespace.helm("upgrade", "auwai", values=values | {"image": {"tag": "next"}})
    assert (image(), lasting()) == ("auwai:next", installed)
    namespace.helm("rollback", "auwai")
    assert (image(), lasting()) == ("auwai:1.1.0", installed)
    namespace.helm("uninstall", "auwai")
    assert (namespace.objects("deployments,statefulsets"), lasting()) == ({}, installed)
    namespace.helm("install", "auwai", values=values)
    assert lasting() == installed


@pytest.mark.skipif(os.getuid() != 0, reason="only root can make the namespaces")
def test_the_rendered_arguments_and_environment_run_the_main_job(namespace, checkout):
    checkout.write("steps.py", functions(6))
    output = subprocess.check_output(
        [
            "unshare",
            "--net",
            "--mount",
            sys.executable,
            "-m",
            "tests.deploy.as_pods",
            checkout.root,
        ],
        input=json.dumps(namespace.render(PRUNING)),
        cwd=ROOT,
        env=checkout.environment,
        text=True,
    )
    assert '"database":"postgresql"' in output  # from the chart's own test
    assert "Team coverage: 1.0 " in output
    assert "Deleted 0 snapshots" in output  # from its CronJob

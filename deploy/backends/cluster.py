"""A Kubernetes control plane for the chart's tests. It has no node, so its pods stay Pending."""

import json
import signal
import subprocess
from pathlib import Path

from deploy.backends import programs
from deploy.backends.server import Server


class Kubernetes(Server):
    name = "kubernetes"
    stop_signal = signal.SIGKILL  # the API server would wait for the etcd that has just gone

    def programs(self) -> Path:
        tools = ("kubernetes-client=1.34", "kubernetes-helm=4", "docker-compose", "actionlint")
        return programs.from_conda("kubernetes-server=1.34", "etcd", *tools)

    @property
    def _kubeconfig(self) -> Path:
        return self.folder / "kubeconfig"

    def launch(self) -> None:
        token = self.password.rpartition("%")[2]
        (self.folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        server = {
            "server": f"https://localhost:{self.port()}",
            "certificate-authority": str(self.ca),
        }
        config = {
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        self._kubeconfig.write_text(json.dumps({"apiVersion": "v1", "kind": "Config", **config}))
        etcd = f"http://127.0.0.1:{self.port('etcd')}"
        self.spawn(
            "etcd",
            *(
                f"--data-dir={self.data}",
                f"--listen-peer-urls=http://127.0.0.1:{self.port('peer')}",
            ),
            *(f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}"),
        )
        self.spawn(
            "kube-apiserver",
            *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1"),
            *(f"--secure-port={self.port()}", f"--etcd-servers={etcd}"),
            *(f"--tls-cert-file={self.certificate}", f"--tls-private-key-file={self.key}"),
            f"--token-auth-file={self.folder / 'tokens.csv'}",
            "--authorization-mode=RBAC",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--service-account-issuer=https://localhost",
            f"--service-account-key-file={self.key}",
            f"--service-account-signing-key-file={self.key}",
        )

    def start(self) -> None:
        if self.is_running():
            return
        super().start()
        # It gives up on an API server that is not ready, so it comes last.
        options = f"--kubeconfig={self._kubeconfig}", "--secure-port=0", "--leader-elect=false"
        self.spawn("kube-controller-manager", *options)

    def is_ready(self) -> bool:
        kubectl = [str(self.programs() / "bin/kubectl"), f"--kubeconfig={self._kubeconfig}"]
        return not subprocess.run(
            [*kubectl, "get", "--raw=/readyz"], capture_output=True
        ).returncode

    def variables(self) -> dict[str, str]:
        tools = self.programs() / "bin"
        return {"TEST_KUBECONFIG": str(self._kubeconfig), "DEPLOY_TOOLS": str(tools)}

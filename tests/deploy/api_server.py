"""A throwaway kube-apiserver on loopback. It has no nodes and no controllers, so nothing that it accepts ever runs."""

import json
import os
import subprocess

from manifests import Object
from programs import BARE, Scope, attempt, run


class ApiServer:
    def __init__(self, scope: Scope) -> None:
        folder, token, port = scope.folder, os.urandom(16).hex(), scope.port()
        clients, peers = (f"http://127.0.0.1:{scope.port()}" for _ in range(2))
        etcd = {
            "data-dir": folder / "etcd",
            "listen-client-urls": clients,
            "advertise-client-urls": clients,
            "listen-peer-urls": peers,
            "initial-advertise-peer-urls": peers,
            "initial-cluster": f"default={peers}",
        }
        scope.start("etcd", ["etcd", *(f"--{flag}={value}" for flag, value in etcd.items())])

        (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        run(["openssl", "genrsa", "-out", folder / "accounts.key", "2048"])
        flags = {
            "etcd-servers": clients,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "endpoint-reconciler-type": "none",
            "secure-port": port,
            "cert-dir": folder,
            "token-auth-file": folder / "tokens.csv",
            "authorization-mode": "RBAC",
            "service-cluster-ip-range": "10.96.0.0/16",
            "service-account-issuer": f"https://127.0.0.1:{port}",
            "service-account-key-file": folder / "accounts.key",
            "service-account-signing-key-file": folder / "accounts.key",
        }
        process = scope.start("apiserver", ["kube-apiserver", *(f"--{flag}={value}" for flag, value in flags.items())])

        self.url, self.token, self.authority = f"https://127.0.0.1:{port}", token, folder / "apiserver.crt"
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [
                {"name": "test", "cluster": {"server": self.url, "certificate-authority": str(self.authority)}}
            ],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        (folder / "kubeconfig").write_text(json.dumps(config))
        self.environment = BARE | {"HOME": str(folder), "KUBECONFIG": str(folder / "kubeconfig")}
        process.await_ready(lambda: self.authority.exists() and self.kubectl("get", "--raw=/readyz").returncode == 0)

    def kubectl(self, *arguments: str, text: str = "") -> subprocess.CompletedProcess[str]:
        return attempt(["kubectl", "--warnings-as-errors", *arguments], env=self.environment, input=text)

    def must(self, *arguments: str, text: str = "") -> None:
        outcome = self.kubectl(*arguments, text=text)
        assert outcome.returncode == 0 and not outcome.stderr, outcome.stderr

    def apply(self, objects: list[Object]) -> None:
        self.must("apply", "--filename=-", text=_listed(objects))

    def complaints(self, objects: list[Object]) -> str:
        """Empty if the server would take them all, with no warning and no unknown field."""
        outcome = self.kubectl("apply", "--dry-run=server", "--validate=strict", "--filename=-", text=_listed(objects))
        assert bool(outcome.returncode) == bool(outcome.stderr), outcome
        return outcome.stderr


def _listed(objects: list[Object]) -> str:
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})

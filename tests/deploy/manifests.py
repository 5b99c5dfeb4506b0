"""deploy/kubernetes, as Kustomize renders it."""

import functools
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import yaml
from programs import ROOT, run
from workloads import HttpProbe, Plan, Secrets, Workload

FOLDER = ROOT / "deploy/kubernetes"
NAMESPACE = "turnhall"
# The one Service that leads to pods which are not Turnhall's.
LOAD_BALANCER = "turnhall-load-balancer"
OVERLAYS = sorted(path.name for path in (FOLDER / "overlays").iterdir())
# An overlay, and after each plus a component.
VARIANTS = [*OVERLAYS, "trial+keda", "production+keda+monitoring"]

Object = dict[str, Any]


def selects(selector: Object, labels: dict[str, str]) -> bool:
    expressions = selector.get("matchExpressions", [])
    assert all(expression["operator"] == "In" for expression in expressions)
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        labels.get(expression["key"]) in expression["values"] for expression in expressions
    )


@functools.cache
def render(variant: str) -> "Manifests":
    overlay, *components = variant.split("+")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        # The overlay's own file with the components added, as an operator would edit it.
        source = FOLDER / "overlays" / overlay
        shutil.copytree(source, folder, dirs_exist_ok=True)
        kustomization = yaml.safe_load((source / "kustomization.yaml").read_text())
        for key in ("resources", "components"):
            paths = kustomization.get(key, [])
            if key == "components":
                paths += [f"../../components/{name}" for name in components]
            kustomization[key] = [os.path.relpath(source / it, folder) if it.startswith("..") else it for it in paths]
        (folder / "kustomization.yaml").write_text(yaml.safe_dump(kustomization))
        text = run(["kustomize", "build", folder if components else FOLDER / "overlays" / overlay])
    return Manifests(list(yaml.load_all(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))))


class Manifests:
    def __init__(self, objects: list[Object]) -> None:
        self.objects = objects
        self.owners = self.named("Deployment", "StatefulSet", "Job")
        self.pods = {name: owner["spec"]["template"] for name, owner in self.owners.items()}

    def named(self, *kinds: str) -> dict[str, Object]:
        return {item["metadata"]["name"]: item for item in self.objects if item["kind"] in kinds}

    def labels(self, pod: str) -> dict[str, str]:
        return self.pods[pod]["metadata"]["labels"]

    def container(self, pod: str) -> Object:
        (container,) = self.pods[pod]["spec"]["containers"]
        return container

    def routes(self) -> dict[tuple[str, int], tuple[str, int]]:
        routes = {}
        for name, service in self.named("Service").items():
            if name == LOAD_BALANCER:
                continue
            (pod,) = [
                pod for pod in self.pods if selects({"matchLabels": service["spec"]["selector"]}, self.labels(pod))
            ]
            for port in service["spec"]["ports"]:
                assert "targetPort" not in port, "a headless Service would not apply it"
                routes[name, port["port"]] = (pod, self._port(pod, port["port"]))
        return routes

    def plan(self, secrets: Secrets) -> Plan:
        backend = self.named("Ingress")["turnhall"]["spec"]["rules"][0]["http"]["paths"][0]["backend"]["service"]
        ports = {port["name"]: port["port"] for port in self.named("Service")[backend["name"]]["spec"]["ports"]}
        workloads = {name: self._workload(name, secrets) for name in self.pods}
        return Plan(workloads, self.routes(), (backend["name"], ports[backend["port"]["name"]]))

    def _port(self, pod: str, wanted: str | int) -> int:
        (port,) = [port for port in self.container(pod)["ports"] if wanted in (port["name"], port["containerPort"])]
        return port["containerPort"]

    def _workload(self, name: str, secrets: Secrets) -> Workload:
        container, variables = self.container(name), {}
        assert "command" not in container and "initContainers" not in self.pods[name]["spec"]
        for source in container.get("envFrom", []):
            variables |= self.named("ConfigMap")[source["configMapRef"]["name"]]["data"]
        for variable in container.get("env", []):
            reference = variable.get("valueFrom", {}).get("secretKeyRef")
            assert not reference or reference["name"] == "turnhall"
            variables[variable["name"]] = secrets.values[reference["key"]] if reference else variable["value"]
        arguments = [
            re.sub(r"\$\((\w+)\)", lambda name: variables[name[1]], word) for word in container.get("args", [])
        ]

        probes: list[HttpProbe | list[str]] = []
        for probe in (value for key, value in container.items() if key.endswith("Probe")):
            get = probe.get("httpGet")
            probes.append(HttpProbe(self._port(name, get["port"]), get["path"]) if get else probe["exec"]["command"])

        scaler = self.named("HorizontalPodAutoscaler").get(name)
        replicas = scaler["spec"]["minReplicas"] if scaler else self.owners[name]["spec"].get("replicas", 1)
        return Workload(name, container["image"], arguments, variables, replicas, probes, name in self.named("Job"))

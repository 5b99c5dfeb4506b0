"""A real kube-apiserver accepts the manifests, with warnings as errors and at the restricted Pod Security level."""

import copy
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from api_server import ApiServer
from manifests import FOLDER, NAMESPACE, OVERLAYS, VARIANTS, Object, render
from programs import ROOT, Scope, run
from workloads import Secrets

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server() -> Iterator[ApiServer]:
    with Scope() as scope:
        server = ApiServer(scope)
        # A dry run makes no namespace, and the namespace's labels are what turns Pod Security on.
        server.must("apply", f"--filename={FOLDER}/base/namespace.yaml")
        server.must("create", "serviceaccount", "default", f"--namespace={NAMESPACE}")
        server.must("create", "namespace", "traefik")
        yield server


@pytest.fixture(scope="module")
def server_with_keda(server: ApiServer) -> ApiServer:
    """KEDA's schemas are in no package. Unless their folder is named, its two kinds are taken with any fields."""
    if folder := os.environ.get("TURNHALL_TEST_KEDA_CRDS"):
        server.must("create", f"--filename={Path(folder)}")
    else:
        server.apply([_kind_without_schema("ScaledObject"), _kind_without_schema("TriggerAuthentication")])
    server.must("wait", "--for=condition=Established", "crd", "--all")
    return server


def _kind_without_schema(kind: str) -> Object:
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.lower()}s.keda.sh"},
        "spec": {
            "group": "keda.sh",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            "versions": [{"name": "v1alpha1", "served": True, "storage": True, "schema": schema}],
        },
    }


@pytest.mark.parametrize("folder", ["base", *(f"overlays/{name}" for name in OVERLAYS)])
def test_each_overlay_passes_with_built_in_kinds_alone(server: ApiServer, folder: str) -> None:
    server.must("apply", "--dry-run=server", "--validate=strict", f"--kustomize={FOLDER / folder}")


def test_the_secrets_file_makes_the_secret(server: ApiServer, secrets: Secrets) -> None:
    create = ["create", "secret", "generic", "turnhall", f"--namespace={NAMESPACE}", f"--from-env-file={secrets.file}"]
    template = "--output=go-template={{range $key, $value := .data}}{{$key}}={{base64decode $value}} {{end}}"
    made = server.kubectl(*create, "--dry-run=server", template).stdout
    assert dict(pair.split("=", 1) for pair in made.split()) == secrets.values


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_object_and_every_pod_is_admitted(server_with_keda: ApiServer, variant: str) -> None:
    manifests, pods = render(variant), []
    for name, pod in copy.deepcopy(manifests.pods).items():
        for claim in manifests.owners[name]["spec"].get("volumeClaimTemplates", []):
            pod["spec"]["volumes"].append(claim["metadata"] | {"persistentVolumeClaim": {"claimName": name}})
        pod["metadata"] |= {"name": name, "namespace": NAMESPACE}
        pods.append({"apiVersion": "v1", "kind": "Pod", **pod})
    assert server_with_keda.complaints(manifests.objects + pods) == ""


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda pod: pod["securityContext"].pop("seccompProfile"), 'would violate PodSecurity "restricted'),
        (lambda pod: pod["containers"][0]["securityContext"].pop("capabilities"), "unrestricted capabilities"),
        (lambda pod: pod.update(enableServiceLink=False), "unknown field"),
        (lambda pod: pod["containers"][0]["resources"]["requests"].update(cpu="99"), "must be less than or equal"),
        (lambda pod: pod["containers"][0]["env"].append(pod["containers"][0]["env"][0]), "hides previous definition"),
    ],
)
def test_the_check_fails_on_a_spoiled_manifest(
    server: ApiServer, spoil: Callable[[Object], None], complaint: str
) -> None:
    worker = copy.deepcopy(render("production").owners["ai-worker"])
    spoil(worker["spec"]["template"]["spec"])
    assert complaint in server.complaints([worker])


def test_prometheus_accepts_its_settings() -> None:
    assert "1 rule files found" in run(["promtool", "check", "config", ROOT / "deploy/monitoring/prometheus.yaml"])

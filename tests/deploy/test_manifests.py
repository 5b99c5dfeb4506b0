"""What must hold of the rendered manifests, and an API server does not check."""

import ipaddress
import itertools

import pytest
import yaml
from manifests import LOAD_BALANCER, NAMESPACE, OVERLAYS, VARIANTS, Manifests, render, selects
from policies import Peer, allows
from programs import ROOT
from workloads import ROLES, URL, Secrets

OUTSIDE = Peer({}, None)
STRANGER = Peer({"app.kubernetes.io/name": "turnhall", "app.kubernetes.io/component": "gateway"}, "other")


@pytest.fixture(params=VARIANTS)
def manifests(request: pytest.FixtureRequest) -> Manifests:
    return render(request.param)


def implied_calls(manifests: Manifests, secrets: Secrets) -> set[tuple[str, str, int]]:
    """The caller, the host and the port, from the pods' variables and the monitoring's files."""
    workloads = manifests.plan(secrets).workloads
    calls = {(name, *call) for name, workload in workloads.items() for call in workload.calls()}
    if "prometheus" in workloads:
        files = {name: text for item in manifests.named("ConfigMap").values() for name, text in item["data"].items()}
        (lookup,) = yaml.safe_load(files["prometheus.yaml"])["scrape_configs"][0]["dns_sd_configs"]
        calls |= {("prometheus", name, lookup["port"]) for name in lookup["names"]}
        calls |= {("grafana", host, int(port)) for _, host, port in URL.findall(files["grafana-datasources.yaml"])}
    return calls


def test_the_policies_allow_every_call_that_the_settings_imply(manifests: Manifests, secrets: Secrets) -> None:
    routes = manifests.routes()
    for caller, host, port in implied_calls(manifests, secrets):
        if (host, port) in routes:
            callee = Peer(manifests.labels(routes[host, port][0]))
        else:
            assert host in ("postgres", "redis") and host not in manifests.pods, f"no Service has {host}:{port}"
            callee = OUTSIDE
        assert allows(manifests, Peer(manifests.labels(caller)), callee, port), f"{caller} to {host}:{port}"
        assert allows(manifests, Peer(manifests.labels(caller)), Peer({}, "kube-system"), 53, "UDP")
    for role in ROLES:
        assert allows(manifests, Peer({}, "monitoring"), Peer(manifests.labels(role)), 9090)
    assert allows(manifests, Peer({}, "traefik"), Peer(manifests.labels("gateway")), 8080)


def test_the_policies_allow_no_other(manifests: Manifests, secrets: Secrets) -> None:
    calls, pods = implied_calls(manifests, secrets), {name: Peer(manifests.labels(name)) for name in manifests.pods}
    ports = set(manifests.routes().values()) - {("gateway", 8080)}
    for (name, caller), (callee, port) in itertools.product({**pods, "": STRANGER}.items(), ports):
        assert allows(manifests, caller, pods[callee], port) == ((name, callee, port) in calls), (name, callee, port)
    assert not any(allows(manifests, caller, OUTSIDE, 443) for caller in pods.values())


def test_every_pod_is_confined_and_sized(manifests: Manifests) -> None:
    for name, pod in manifests.pods.items():
        container = manifests.container(name)
        assert pod["spec"]["enableServiceLinks"] is False and container["securityContext"]["readOnlyRootFilesystem"]
        assert (
            set(container["resources"]["requests"]) == {"cpu", "memory"} and container["resources"]["limits"]["memory"]
        )
        volumes = {volume["name"]: volume for volume in pod["spec"].get("volumes", [])}
        for mount in container.get("volumeMounts", []):
            if source := volumes.get(mount["name"], {}).get("configMap"):
                files = manifests.named("ConfigMap")[source["name"]]["data"]
                assert "subPath" not in mount or mount["subPath"] in files


@pytest.mark.parametrize("role", ROLES)
def test_each_role_has_a_headless_service_a_budget_and_spreading(manifests: Manifests, role: str) -> None:
    assert manifests.container(role)["args"] == ["serve", "--roles", role]
    assert manifests.named("Service")[role]["spec"]["clusterIP"] == "None"
    assert manifests.routes()[role, 9090] == (role, 9090)
    budget = manifests.named("PodDisruptionBudget")[role]["spec"]["selector"]
    assert [pod for pod in manifests.pods if selects(budget, manifests.labels(pod))] == [role]
    spreading = manifests.pods[role]["spec"]["topologySpreadConstraints"]
    assert len(spreading) == 2 and all(selects(rule["labelSelector"], manifests.labels(role)) for rule in spreading)


def test_workers_have_one_autoscaler_and_take_their_threads_from_a_whole_cpu_limit(
    manifests: Manifests, secrets: Secrets
) -> None:
    (scaler,) = [item for item in manifests.objects if item["kind"] in ("HorizontalPodAutoscaler", "ScaledObject")]
    assert scaler["spec"]["scaleTargetRef"]["name"] == "ai-worker"
    assert "replicas" not in manifests.owners["ai-worker"]["spec"]
    assert int(manifests.container("ai-worker")["resources"]["limits"]["cpu"]) >= 1
    assert "TURNHALL_AI_THREADS" not in manifests.plan(secrets).workloads["ai-worker"].variables


def test_keda_can_read_the_length_of_the_trials_queue(secrets: Secrets) -> None:
    manifests = render("trial+keda")
    (trigger,) = manifests.named("ScaledObject")["ai-worker"]["spec"]["triggers"]
    # KEDA reads the length only if no consumer group is named.
    assert trigger["type"] == "redis-streams" and set(trigger["metadata"]) == {"address", "stream", "streamLength"}
    host, port = trigger["metadata"]["address"].split(":")
    pod, port = manifests.routes()[host.removesuffix(".turnhall.svc"), int(port)]
    assert pod == "redis" and allows(manifests, Peer({}, "keda"), Peer(manifests.labels(pod)), port)
    (source,) = manifests.named("TriggerAuthentication")[trigger["authenticationRef"]["name"]]["spec"][
        "secretTargetRef"
    ]
    assert secrets.values[source["key"]] in manifests.plan(secrets).workloads["redis"].arguments


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_the_entry_sends_every_public_grpc_service_over_http2(overlay: str) -> None:
    manifests = render(overlay)
    (rule,) = manifests.named("Ingress")["turnhall"]["spec"]["rules"]
    backends = {path["path"]: path["backend"]["service"]["name"] for path in rule["http"]["paths"]}
    lines = [line for file in (ROOT / "proto/turnhall/v1").iterdir() for line in file.read_text().splitlines()]
    paths = {f"/turnhall.v1.{line.split()[1]}" for line in lines if line.startswith("service ")}
    assert paths == {path for path in backends if path.startswith("/turnhall")}
    for path, backend in backends.items():
        (port,) = manifests.named("Service")[backend]["spec"]["ports"]
        assert manifests.routes()[backend, port["port"]] == ("gateway", 8080)
        assert port["appProtocol"] == ("kubernetes.io/ws" if path == "/" else "kubernetes.io/h2c")


def test_production_keeps_clients_addresses_on_the_way_to_traefik_and_trusts_its_pods(secrets: Secrets) -> None:
    manifests = render("production")
    balancer = manifests.named("Service")[LOAD_BALANCER]["spec"]
    # With any other policy, a node puts its own address in place of the client's.
    assert (balancer["type"], balancer["externalTrafficPolicy"]) == ("LoadBalancer", "Local")
    # The labels and the TLS port of a pod of Traefik's Helm chart.
    labels = {"app.kubernetes.io/name": "traefik", "app.kubernetes.io/instance": "traefik-traefik"}
    assert selects({"matchLabels": balancer["selector"]}, labels)
    assert [(port["port"], port["targetPort"]) for port in balancer["ports"]] == [(443, "websecure")]

    trusted = manifests.plan(secrets).workloads["gateway"].variables["TURNHALL_TRUSTED_PROXIES"].split(",")
    pods = ["10.244.1.5", "172.31.4.9", "192.168.7.3", "100.96.2.4", "fd00:10:244::5"]
    for address in [*pods, "203.0.113.7", "2001:db8::7"]:
        assert any(ipaddress.ip_address(address) in ipaddress.ip_network(it) for it in trusted) == (address in pods)


def test_only_the_load_balancer_is_outside_the_namespace(manifests: Manifests) -> None:
    for item in manifests.objects:
        if item["kind"] != "Namespace":
            expected = "traefik" if item["metadata"]["name"] == LOAD_BALANCER else NAMESPACE
            assert item["metadata"]["namespace"] == expected, item["metadata"]

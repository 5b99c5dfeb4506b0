"""Compose accepts its file, which is safe by default."""

from pathlib import Path

import compose
import pytest
from workloads import ROLES, Secrets


def test_the_profile_adds_the_monitoring_and_every_port_is_on_loopback(secrets: Secrets) -> None:
    plain, services = (compose.config(secrets.file, *flags)["services"] for flags in ([], ["--profile", "monitoring"]))
    assert set(plain) == {*ROLES, "migrate", "postgres", "redis"}
    assert set(services) - set(plain) == {"prometheus", "grafana", "jaeger"}
    hosts = {
        name: [port["host_ip"] for port in service["ports"]] for name, service in services.items() if "ports" in service
    }
    assert hosts == dict.fromkeys(["gateway", "prometheus", "grafana", "jaeger"], ["127.0.0.1"])
    for volume in (volume for service in services.values() for volume in service.get("volumes", [])):
        assert volume["type"] == "volume" or (volume["read_only"] and Path(volume["source"]).is_file())


def test_roles_are_read_only_and_wait_for_the_migration(secrets: Secrets) -> None:
    services = compose.config(secrets.file)["services"]
    for role in ROLES:
        assert services[role]["read_only"] and services[role]["cap_drop"] == ["ALL"]
        assert services[role]["depends_on"]["migrate"]["condition"] == "service_completed_successfully"
    build = services["migrate"]["build"]
    assert Path(build["context"], build["dockerfile"]).is_file() and Path(build["context"], ".dockerignore").is_file()


def test_variables_publish_the_gateway_size_the_workers_and_turn_traces_off(secrets: Secrets) -> None:
    variables = {"GATEWAY_ADDRESS": "192.0.2.1:80", "AI_WORKER_CPUS": "3", "OTEL_EXPORTER_OTLP_ENDPOINT": ""}
    services = compose.config(secrets.file, **variables)["services"]
    (port,) = services["gateway"]["ports"]
    assert (port["host_ip"], port["published"], services["ai-worker"]["cpus"]) == ("192.0.2.1", "80", 3)
    assert services["gateway"]["environment"]["OTEL_EXPORTER_OTLP_ENDPOINT"] == ""


def test_no_secret_has_a_default(secrets: Secrets) -> None:
    for name in secrets.values:
        with pytest.raises(ValueError, match=f"{name}.*run deploy/make-secrets"):
            compose.config(secrets.file, "--profile", "monitoring", **{name: ""})

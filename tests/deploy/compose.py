"""deploy/compose.yaml, as Compose itself reads it."""

import json
from pathlib import Path
from typing import Any

import image
from programs import BARE, ROOT, attempt
from workloads import HttpProbe, Plan, Secrets, Workload


def config(env_file: Path, *flags: str, **variables: str) -> dict[str, Any]:
    """Raises ValueError on a warning too."""
    command = ["docker-compose", "--file", ROOT / "deploy/compose.yaml", "--env-file", env_file, *flags]
    # It needs no engine, and must not find one.
    nowhere = {"HOME": str(env_file.parent), "DOCKER_HOST": f"unix://{env_file.parent}/none"}
    outcome = attempt([*command, "config", "--format", "json"], env=BARE | nowhere | variables)
    if outcome.returncode or outcome.stderr:
        raise ValueError(outcome.stderr)
    return json.loads(outcome.stdout)


def plan(secrets: Secrets, scale: dict[str, int]) -> Plan:
    services = config(secrets.file, "--profile", "monitoring")["services"]
    workloads = {name: _workload(name, service, scale.get(name, 1)) for name, service in services.items()}
    # On Compose's network every port of a service is open to the others.
    calls = [call for workload in workloads.values() for call in workload.calls()]
    entry = ("gateway", services["gateway"]["ports"][0]["target"])
    return Plan(workloads, {call: call for call in [*calls, entry] if call[0] in workloads}, entry)


def _workload(name: str, service: dict[str, Any], replicas: int) -> Workload:
    assert replicas == 1 or not {"ports", "container_name"} & set(service), f"Compose cannot scale {name}"
    assert not service.get("entrypoint")
    check, probes = service.get("healthcheck", {}), list[HttpProbe | list[str]]()
    if "test" in check:
        assert check["test"][0] == "CMD"
        probes.append(check["test"][1:])
    elif service["image"].startswith("turnhall:") and not check.get("disable"):
        probes.append(image.HEALTHCHECK)
    arguments, variables = service.get("command") or [], service.get("environment", {})
    return Workload(name, service["image"], arguments, variables, replicas, probes, "restart" not in service)

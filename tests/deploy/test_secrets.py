"""How the secrets are made, and who gets which."""

import re
from pathlib import Path

import pytest
from manifests import VARIANTS, render
from plans import plan_of
from programs import ROOT, TURNHALL, attempt
from workloads import Secrets

EVERY_ROLE = {"TURNHALL_SERVICE_KEY", "TURNHALL_TOKEN_PUBLIC_KEYS", "REDIS_PASSWORD"}
NEEDS = {
    "gateway": EVERY_ROLE,
    "accounts": EVERY_ROLE | {"POSTGRES_PASSWORD", "TURNHALL_ADMIN_KEY", "TURNHALL_TOKEN_SIGNING_KEY"},
    "matchmaking": EVERY_ROLE | {"POSTGRES_PASSWORD"},
    "game-engine": EVERY_ROLE | {"POSTGRES_PASSWORD", "TURNHALL_ADMIN_KEY"},
    "ai-worker": EVERY_ROLE,
    "tournament": EVERY_ROLE | {"POSTGRES_PASSWORD"},
    "migrate": {"POSTGRES_PASSWORD"},
    "postgres": {"POSTGRES_PASSWORD"},
    "redis": {"REDIS_PASSWORD"},
    "grafana": {"GRAFANA_PASSWORD"},
    "prometheus": set(),
    "jaeger": set(),
}


@pytest.mark.parametrize("name", ["compose", *VARIANTS])
def test_each_container_has_the_secrets_that_it_needs_and_no_other(name: str, secrets: Secrets) -> None:
    # By value, so that a secret is found under any name, or inside a URL.
    values = {key: value for key, value in secrets.values.items() if not key.endswith("_URL")}
    for workload in plan_of(name, secrets).workloads.values():
        given = " ".join([*workload.arguments, *workload.variables.values()])
        assert {key for key, value in values.items() if value in given} == NEEDS[workload.name], workload.name
        assert "TURNHALL_SECRET" not in workload.variables


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_manifests_hold_no_secret_and_mount_none(variant: str) -> None:
    manifests = render(variant)
    assert not manifests.named("Secret")
    for name, pod in manifests.pods.items():
        assert pod["spec"]["automountServiceAccountToken"] is False
        assert all(set(volume) <= {"name", "emptyDir", "configMap"} for volume in pod["spec"].get("volumes", []))
        for variable in manifests.container(name).get("env", []):
            assert "value" not in variable or not re.search("KEY|PASSWORD|SECRET|AUTH|@", str(variable))


def test_every_secret_is_new_and_private(secrets: Secrets, tmp_path: Path) -> None:
    values = [*secrets.values.values(), *Secrets.make(tmp_path / "other").values.values()]
    assert len(set(values)) == len(values) and min(map(len, values)) >= 43
    assert secrets.file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["kept"], "kept exists"),
        (["link"], "link exists"),
        ([], "name the file"),
        (["new", "other"], "only one"),
        (["new", "--force"], "no flag --force"),
        (["new", "--binary"], "--binary needs a value"),
        (["new", "--binary", "false"], "turnhall did not run"),
        (["new", "--binary=true"], "turnhall did not run"),
    ],
)
def test_a_bad_call_is_refused_and_writes_nothing(arguments: list[str], cause: str, tmp_path: Path) -> None:
    (tmp_path / "kept").write_text("mine")
    (tmp_path / "link").symlink_to("elsewhere")
    outcome = attempt([ROOT / "deploy/make-secrets", "--binary", TURNHALL, *arguments], cwd=tmp_path)
    assert outcome.returncode == 1 and cause in outcome.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["kept", "link"]
    assert (tmp_path / "kept").read_text() == "mine"

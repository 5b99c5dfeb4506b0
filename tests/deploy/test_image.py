"""The Dockerfile and .dockerignore, without a container engine."""

import os
import re
import shutil
import tomllib
from pathlib import Path

import image
import pytest
import rest
from manifests import render
from programs import BARE, ROOT, Scope, attempt, run

# It is kept, as BuildKit keeps its caches.
BUILD_FOLDER = Path(os.environ.get("TURNHALL_TEST_IMAGE_FOLDER", ROOT / "target/image"))


def test_the_context_is_a_whole_workspace(tmp_path: Path) -> None:
    image.copy_context(ROOT, tmp_path)
    run(["cargo", "metadata", "--no-deps", "--offline", "--format-version=1"], cwd=tmp_path, env=os.environ)


def test_the_context_has_no_secret_data_or_earlier_build(tmp_path: Path) -> None:
    tree, context = tmp_path / "tree", tmp_path / "context"
    unwanted = [".git/config", "deploy/.env", "keys.env", "services/turnhall/turnhall-data/secret", "target/debug/x"]
    for name in [*unwanted, "tests/browser/node_modules/x", "tools/arena/target/x", "services/turnhall/src/main.rs"]:
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).touch()
    shutil.copy(ROOT / ".dockerignore", tree)
    image.copy_context(tree, context)
    assert {path.name for path in context.rglob("*") if path.is_file()} == {".dockerignore", "main.rs"}


def test_the_image_agrees_with_the_workspace_and_the_manifests() -> None:
    package = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]
    assert image.BUILD_STAGE[0][1].startswith(f"rust:{package['rust-version']}-")
    assert render("production").container("gateway")["image"].endswith(f":{package['version']}")
    user = render("production").pods["gateway"]["spec"]["securityContext"]
    assert image.SETTINGS["USER"] == f"{user['runAsUser']}:{user['runAsGroup']}" and user["runAsUser"] != 0


@pytest.mark.slow
def test_the_build_commands_make_a_program_that_passes_the_health_check(scope: Scope) -> None:
    root = image.build(ROOT, BUILD_FOLDER)

    def inside(command: list[str]) -> list[str]:
        return [f"{root}{command[0]}", *command[1:]]

    libraries = re.findall(r"NEEDED\s+(\w+)", run(["objdump", "--private-headers", *inside(image.ENTRYPOINT)]))
    assert "libc" in libraries and set(libraries) <= {"libc", "libm", "libgcc_s", "ld"}, "the base image has no others"

    port, data = scope.port(), Path(f"{root}{image.ENV['TURNHALL_DATA_DIR']}")
    assert image.ENV["TURNHALL_LISTEN"] == f"0.0.0.0:{image.SETTINGS['EXPOSE']}" and data.is_dir()
    environment = BARE | image.ENV | {"TURNHALL_LISTEN": f"127.0.0.1:{port}", "TURNHALL_DATA_DIR": str(data)}

    def health() -> int:
        return attempt(inside(image.HEALTHCHECK), env=environment).returncode

    assert health() == 1
    server = scope.start("turnhall", inside(image.ENTRYPOINT + image.CMD), env=environment, cwd=data)
    server.await_ready(lambda: health() == 0)
    rest.Guest(port).play_a_bot()
    status, page = rest.send(port, "/")
    assert status == 200 and "<title>Turnhall" in page
    server.child.terminate()
    assert (server.child.wait(), health()) == (0, 1)

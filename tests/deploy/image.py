"""What deploy/Dockerfile says, and its build without a container engine."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from docker.utils.build import exclude_paths
from dockerfile_parse import DockerfileParser
from programs import ROOT

with open(ROOT / "deploy/Dockerfile", "rb") as file:
    _steps = [(step["instruction"], step["value"]) for step in DockerfileParser(fileobj=file).structure]
_steps = [step for step in _steps if step[0] != "COMMENT"]
_last_from = max(index for index, step in enumerate(_steps) if step[0] == "FROM")
BUILD_STAGE, FINAL_STAGE = _steps[:_last_from], _steps[_last_from:]
SETTINGS = dict(FINAL_STAGE)

ENTRYPOINT: list[str] = json.loads(SETTINGS["ENTRYPOINT"])
CMD: list[str] = json.loads(SETTINGS["CMD"])
ENV = dict(pair.split("=", 1) for pair in shlex.split(SETTINGS["ENV"]))
# As JSON, which is the form that needs no shell.
HEALTHCHECK: list[str] = json.loads(SETTINGS["HEALTHCHECK"].split("CMD ", 1)[1])


def copy_context(tree: Path, to: Path) -> None:
    """Copies what `docker build` would send, as Docker's own library reads .dockerignore."""
    lines = [line.strip() for line in (tree / ".dockerignore").read_text().splitlines()]
    patterns = [line for line in lines if line and not line.startswith("#")]
    for name in exclude_paths(str(tree), patterns, dockerfile="deploy/Dockerfile"):
        if (tree / name).is_file():
            (to / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(tree / name, to / name)


def build(tree: Path, folder: Path) -> Path:
    """Follows both stages in `folder`, and returns the image's root. Only the cache mounts outlast a build."""
    stage, root = folder / "build", folder / "image"
    workdir = stage / dict(BUILD_STAGE)["WORKDIR"].lstrip("/")
    caches = [stage / path for _, value in BUILD_STAGE for path in re.findall(r"--mount=\S*target=/([^,\s]+)", value)]
    for path in [root, *workdir.glob("*")]:
        if path.is_file():
            path.unlink()
        elif path.exists() and path not in caches:
            shutil.rmtree(path)

    # The builder has none of these, and a target folder of the caller's would not be where the commands look.
    environment = {name: value for name, value in os.environ.items() if name not in ("CARGO_TARGET_DIR", "RUSTFLAGS")}
    for instruction, value in BUILD_STAGE:
        if instruction == "COPY":
            assert value == ". ."
            copy_context(tree, workdir)
        elif instruction == "RUN":
            subprocess.run(["sh", "-c", re.sub(r"--mount=\S+", "", value)], cwd=workdir, env=environment, check=True)
        else:
            assert instruction in ("FROM", "WORKDIR"), f"this test cannot follow {instruction}"

    for instruction, value in FINAL_STAGE:
        assert instruction != "RUN", "the image has no shell"
        if instruction == "COPY":
            *sources, target = [word.lstrip("/") for word in value.split() if not word.startswith("--")]
            (root / target.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
            for source in sources:
                (shutil.copytree if (stage / source).is_dir() else shutil.copy)(stage / source, root / target)
    return root

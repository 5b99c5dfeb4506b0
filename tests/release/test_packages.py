"""What packaging/build.py makes, installed outside the checkout with no Rust on PATH."""

import json
import os
import shutil
import signal
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pytest
import rest
from installed import serve, serves_the_site_and_games
from programs import PATIENCE, ROOT, TURNHALL, Scope, attempt, eventually, run

BUILD = [sys.executable, ROOT / "packaging/build.py"]
PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64"]
HERE = run(["node", "--print", "`${process.platform}-${process.arch}`"]).strip()
NPX = ["npx", "turnhall"]


def pack(out: Path, programs: dict[str, Path]) -> Path:
    run([*BUILD, "--fast", "--out", out, *[f"{platform}={path}" for platform, path in programs.items()]])
    return out


def only(folder: Path, pattern: str) -> Path:
    (path,) = folder.glob(pattern)
    return path


def install(folder: Path, environment: dict[str, str], *packages: Path) -> Path:
    run(["npm", "install", "--prefix", folder, *packages], env=environment)
    return folder / "node_modules/.bin/turnhall"


@pytest.fixture(scope="module")
def folder() -> Iterator[Path]:
    """Unlike pytest's own folders it is not kept, since it holds several copies of the program."""
    with Scope() as scope:
        yield scope.folder


@pytest.fixture(scope="module")
def user(folder: Path) -> dict[str, str]:
    """The environment of someone who has Node, a shell and no network."""
    (folder / "bin").mkdir()
    for name in ["node", "npm", "npx", "sh"]:
        (folder / "bin" / name).symlink_to(shutil.which(name) or name)
    return {"PATH": str(folder / "bin"), "HOME": str(folder), "npm_config_offline": "true"}


@pytest.fixture(scope="module")
def release(folder: Path) -> Path:
    return pack(folder / "release", {HERE: TURNHALL})


@pytest.fixture(scope="module")
def launcher(folder: Path, user: dict[str, str], release: Path) -> Path:
    return install(folder / "project", user, only(release, "*.tgz"))


@pytest.fixture(scope="module")
def every_platform(folder: Path) -> Path:
    """A release whose programs are scripts, which print their platform, their arguments and their input."""
    for platform in PLATFORMS:
        (folder / platform).write_text(f'#!/bin/sh\nread -r line\nprintf "%s|" {platform} "$@" "$line"\nexit 7\n')
    return pack(folder / "every-platform", {platform: folder / platform for platform in PLATFORMS})


@pytest.fixture
def project(scope: Scope, launcher: Path) -> Scope:
    (scope.folder / "node_modules").symlink_to(launcher.parents[1])
    return scope


def test_the_archive_serves(scope: Scope, release: Path) -> None:
    run(["tar", "-xzf", only(release, "*.tar.gz")], cwd=scope.folder)
    unpacked = only(scope.folder, "turnhall-*")
    for name in ["LICENSE-APACHE", "LICENSE-MIT", "README.md", "docs/install.md"]:
        assert (unpacked / name).read_bytes() == (ROOT / name).read_bytes()
    assert unpacked.name == f"turnhall-{run([TURNHALL, '--version']).split()[1]}-{HERE}"
    serves_the_site_and_games(scope, ["turnhall"], env={"PATH": str(unpacked)})


def test_npx_serves(project: Scope, user: dict[str, str]) -> None:
    serves_the_site_and_games(project, NPX, env=user)


@pytest.mark.parametrize("sent, status", [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGHUP, -signal.SIGHUP)])
def test_a_signal_reaches_the_server(
    scope: Scope, launcher: Path, user: dict[str, str], sent: int, status: int
) -> None:
    server, port = serve(scope, [launcher], env=user)
    server.child.send_signal(sent)
    assert server.child.wait(PATIENCE) == status
    assert rest.send(port, "/readyz")[0] == 0


def test_ctrl_c_stops_npx(project: Scope, user: dict[str, str]) -> None:
    server, port = serve(project, NPX, env=user)
    os.killpg(server.child.pid, signal.SIGINT)
    server.child.wait(PATIENCE)
    assert rest.send(port, "/readyz")[0] == 0


def test_sigterm_to_npx_leaves_no_server(project: Scope, user: dict[str, str]) -> None:
    server, port = serve(project, NPX, env=user)
    server.child.terminate()
    eventually("the server to stop", lambda: rest.send(port, "/readyz")[0] == 0)


def test_npx_ends_with_the_programs_status(project: Scope, user: dict[str, str]) -> None:
    outcome = attempt([*NPX, "--no-such-flag"], cwd=project.folder, env=user)
    assert outcome.returncode == 2 and "--no-such-flag" in outcome.stderr


def test_an_unsupported_platform_is_named(launcher: Path, user: dict[str, str]) -> None:
    disguise = "data:text/javascript,Object.defineProperty(process, 'arch', { value: 'mips' })"
    outcome = attempt(["node", "--import", disguise, launcher], env=user)
    assert outcome.returncode == 1
    assert f"no program for {sys.platform}-mips, only for {HERE}." in outcome.stderr and "cargo run" in outcome.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a choice of C libraries")
def test_a_linux_without_the_programs_loader_is_told_of_glibc(scope: Scope, user: dict[str, str]) -> None:
    (scope.folder / "program").write_text(f"#!{scope.folder}/no-loader\n")
    package = only(pack(scope.folder / "release", {HERE: scope.folder / "program"}), "*.tgz")
    outcome = attempt([install(scope.folder, user, package)], env=user)
    assert outcome.returncode == 1 and "needs glibc" in outcome.stderr


def test_among_several_platforms_the_program_is_a_package_of_its_own(
    scope: Scope, user: dict[str, str], every_platform: Path
) -> None:
    launcher = install(scope.folder, user, only(every_platform, "turnhall-[0-9]*.tgz"))
    outcome = attempt([launcher], env=user)
    assert outcome.returncode == 1 and f"@turnhall/{HERE} holds the program, and is missing" in outcome.stderr

    install(scope.folder, user, only(every_platform, f"turnhall-{HERE}-*.tgz"))
    outcome = attempt([launcher, "two words", "$HOME"], env=user, input="typed\n")
    assert (outcome.returncode, outcome.stdout) == (7, f"{HERE}|two words|$HOME|typed|")


@pytest.mark.parametrize("platform", PLATFORMS)
def test_each_platform_gets_its_own_program(every_platform: Path, platform: str) -> None:
    name = "turnhall.exe" if platform == "win32-x64" else "turnhall"
    program = (every_platform.parent / platform).read_bytes()
    with tarfile.open(only(every_platform, f"turnhall-{platform}-*.tgz")) as package:
        manifest = json.load(package.extractfile("package/package.json"))
        assert package.extractfile(f"package/{name}").read() == program
        assert package.getmember(f"package/{name}").mode == 0o755
    assert [*manifest["os"], *manifest["cpu"]] == platform.split("-")
    with tarfile.open(only(every_platform, "turnhall-[0-9]*.tgz")) as package:
        wanted = json.load(package.extractfile("package/package.json"))["optionalDependencies"]
    assert wanted[manifest["name"]] == manifest["version"]

    stem = f"turnhall-{manifest['version']}-{platform}"
    if platform == "win32-x64":
        assert zipfile.Path(every_platform / f"{stem}.zip", f"{stem}/{name}").read_bytes() == program
    else:
        with tarfile.open(every_platform / f"{stem}.tar.gz") as archive:
            assert archive.extractfile(f"{stem}/{name}").read() == program


def test_every_file_has_its_checksum(every_platform: Path) -> None:
    checked = run(["sha256sum", "--check", "SHA256SUMS"], cwd=every_platform).splitlines()
    assert sorted(checked) == sorted(f"{path.name}: OK" for path in every_platform.glob("turnhall-*"))
    assert len(checked) == 2 * len(PLATFORMS) + 1


@pytest.mark.parametrize("argument, cause", [("plan9=x", "is not one of linux-x64"), ("linux-x64=x", "names no file")])
def test_a_bad_argument_is_named(tmp_path: Path, argument: str, cause: str) -> None:
    outcome = attempt([*BUILD, "--out", tmp_path, argument], cwd=tmp_path)
    assert outcome.returncode == 2 and cause in outcome.stderr and not list(tmp_path.iterdir())

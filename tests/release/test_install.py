"""Turnhall as `cargo install` makes it outside the checkout. The builds are unoptimised, which saves minutes."""

import json
import shutil
import tarfile

import pytest
from installed import INSTALL_TARGET, cargo, serves_the_site_and_games
from programs import ROOT, Scope

pytestmark = pytest.mark.slow


def test_from_git(scope: Scope) -> None:
    """It installs the last commit."""
    source = ["--git", ROOT.as_uri(), "--locked", "turnhall"]
    cargo("install", "--debug", "--root", scope.folder, *source, cwd=scope.folder)
    serves_the_site_and_games(scope, [scope.folder / "bin/turnhall"])


def test_from_packaged_crates(scope: Scope) -> None:
    members = json.loads(cargo("metadata", "--no-deps", "--format-version=1", cwd=ROOT))["packages"]
    crates = {crate["name"]: f"{crate['name']}-{crate['version']}" for crate in members if crate["publish"] != []}
    cargo("package", "--no-verify", "--allow-dirty", *[f"--package={name}" for name in crates], cwd=ROOT)
    for crate in crates.values():
        with tarfile.open(INSTALL_TARGET / f"package/{crate}.crate") as archive:
            archive.extractall(scope.folder)
        assert (scope.folder / crate / "LICENSE-MIT").read_text() == (ROOT / "LICENSE-MIT").read_text()
    # A package's files all have one old date, by which cargo would take them for those of an earlier run.
    for path in scope.folder.rglob("*"):
        path.touch()
    # These stand in for a registry.
    patches = "".join(f'{name} = {{ path = "{crate}" }}\n' for name, crate in crates.items() if name != "turnhall")
    (scope.folder / ".cargo").mkdir()
    (scope.folder / ".cargo/config.toml").write_text(f"[patch.crates-io]\n{patches}")

    cargo("install", "--debug", "--root", scope.folder, "--path", crates["turnhall"], cwd=scope.folder)
    serves_the_site_and_games(scope, [scope.folder / "bin/turnhall"])

    manifest = shutil.copytree(ROOT / "examples/bot-rust", scope.folder / "bot") / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace('path = "../../clients/rust", ', ""))
    cargo("build", cwd=manifest.parent)

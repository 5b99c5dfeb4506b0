#!/usr/bin/env python3
"""Packs Turnhall for those who have no Rust: an archive for each platform, the npm package, and their checksums."""

import argparse
import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
import time
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NPM = ROOT / "packaging/npm"
VERSION: str = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]["version"]
# Rust's targets, and Node's names for them.
PLATFORMS = {
    "x86_64-unknown-linux-gnu": "linux-x64",
    "aarch64-unknown-linux-gnu": "linux-arm64",
    "x86_64-apple-darwin": "darwin-x64",
    "aarch64-apple-darwin": "darwin-arm64",
    "x86_64-pc-windows-msvc": "win32-x64",
}


@dataclass(frozen=True)
class File:
    content: bytes
    # Not taken from the disk, since Windows and downloads lose the executable bit.
    mode: int = 0o644


Files = dict[str, File]


def read(folder: Path, *patterns: str) -> Files:
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): File(path.read_bytes()) for path in paths}


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": file for name, file in files.items()}


def licensed_program(platform: str, path: Path) -> Files:
    name = "turnhall.exe" if platform.startswith("win32") else "turnhall"
    return {name: File(path.read_bytes(), 0o755)} | read(ROOT, "LICENSE-*")


def manifest(fields: dict[str, object]) -> Files:
    return {"package.json": File(json.dumps(fields | {"version": VERSION}, indent=2).encode())}


def platform_package(platform: str, path: Path) -> Files:
    """npm installs it only on the platform that it names."""
    system, cpu = platform.split("-")
    fields: dict[str, object] = {
        "name": f"@turnhall/{platform}",
        "description": f"The program of the package turnhall, for {platform}",
        "license": "MIT OR Apache-2.0",
        "os": [system],
        "cpu": [cpu],
    }
    return manifest(fields) | licensed_program(platform, path)


def npm_packages(programs: dict[str, Path]) -> dict[str, Files]:
    """One program goes inside `turnhall`. Several get a package each, so that a user downloads only one."""
    fields = json.loads((NPM / "package.json").read_bytes())
    del fields["private"]
    fields["optionalDependencies"] = {f"@turnhall/{platform}": VERSION for platform in programs}
    files = {"turnhall.js": File((NPM / "turnhall.js").read_bytes(), 0o755)}
    files |= read(NPM, "README.md") | read(ROOT, "LICENSE-*")
    if len(programs) > 1:
        packages = {f"turnhall-{platform}": platform_package(platform, path) for platform, path in programs.items()}
        return packages | {"turnhall": manifest(fields) | files}
    ((platform, path),) = programs.items()
    fields["bundleDependencies"] = [f"@turnhall/{platform}"]
    files |= under(f"node_modules/@turnhall/{platform}", platform_package(platform, path))
    return {"turnhall": manifest(fields) | files}


def write_tar(path: Path, files: Files, level: int) -> Path:
    with tarfile.open(path, "w:gz", compresslevel=level) as archive:
        for name, file in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(file.content), file.mode, int(time.time())
            archive.addfile(entry, io.BytesIO(file.content))
    return path


def write_zip(path: Path, files: Files, level: int) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as archive:
        for name, file in files.items():
            archive.writestr(name, file.content)
    return path


def write_archive(out: Path, platform: str, path: Path, level: int) -> Path:
    name = f"turnhall-{VERSION}-{platform}"
    files = under(name, licensed_program(platform, path) | read(ROOT, "README.md", "CHANGELOG.md", "docs/**/*"))
    if platform.startswith("win32"):
        return write_zip(out / f"{name}.zip", files, level)
    return write_tar(out / f"{name}.tar.gz", files, level)


def write_release(out: Path, programs: dict[str, Path], level: int) -> list[Path]:
    out.mkdir(parents=True, exist_ok=True)
    written = [write_archive(out, platform, path, level) for platform, path in programs.items()]
    for name, files in npm_packages(programs).items():
        written.append(write_tar(out / f"{name}-{VERSION}.tgz", under("package", files), level))
    sums = out / "SHA256SUMS"
    lines = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in written]
    sums.write_text("".join(lines), newline="\n")
    return [*written, sums]


def build_for_this_machine() -> dict[str, Path]:
    target = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True, cwd=ROOT).strip()
    if target not in PLATFORMS:
        sys.exit(f"There is no package for {target}. Run Turnhall with `cargo run --release`.")
    subprocess.run(["cargo", "build", "--release", "--locked", "--bin", "turnhall"], check=True, cwd=ROOT)
    folder = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
    return {PLATFORMS[target]: folder / ("turnhall.exe" if "windows" in target else "turnhall")}


def built_program(argument: str) -> tuple[str, Path]:
    platform, _, path = argument.partition("=")
    if platform not in PLATFORMS.values():
        raise argparse.ArgumentTypeError(f"{platform} is not one of {', '.join(PLATFORMS.values())}")
    if not Path(path).is_file():
        raise argparse.ArgumentTypeError(f"{argument} names no file")
    return platform, Path(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "programs",
        metavar="PLATFORM=PROGRAM",
        nargs="*",
        type=built_program,
        help=f"a built program, for one of {', '.join(PLATFORMS.values())} (default: build this machine's with cargo)",
    )
    parser.add_argument("--out", type=Path, default=ROOT / "target/dist", help="a folder (default: target/dist)")
    parser.add_argument("--fast", action="store_true", help="do not compress")
    options = parser.parse_args()
    try:
        programs = dict(options.programs) or build_for_this_machine()
        print(*write_release(options.out, programs, level=0 if options.fast else 6), sep="\n")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()

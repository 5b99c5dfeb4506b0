"""The guard of the Rust interface, on a small crate that changes after its release."""

import json
import re
import sys
from pathlib import Path

import pytest
from programs import ROOT, attempt, run

GUARD = [sys.executable, "-B", ROOT / "tests/release/interfaces/rust.py", "doc"]
# The name that breaks, and its declaration as it was released and as it is now.
BREAKS = {
    "removed": ("pub fn removed() {}", ""),
    "hidden": ("pub fn hidden() {}", "#[doc(hidden)] pub fn hidden() {}"),
    "retyped": ("pub fn retyped(_: u8) {}", "pub fn retyped(_: u16) {}"),
    "bounded": ("pub fn bounded<T>(_: T) {}", "pub fn bounded<T>(_: T) where T: Clone {}"),
    "Matched": ("pub enum Matched { A }", "pub enum Matched { A, B }"),
    "Built": ("pub struct Built { pub a: u8 }", "pub struct Built { pub a: u8, pub b: u8 }"),
    "Field": ("pub struct Field { pub a: u8, _b: u8 }", "pub struct Field { pub a: i8, _b: u8 }"),
    "Open": ("#[non_exhaustive] pub enum Open { A, B }", "#[non_exhaustive] pub enum Open { A }"),
    "Method": ("pub struct Method; impl Method { pub fn go(&self) {} }", "pub struct Method;"),
    "Cloned": ("#[derive(Clone)] pub struct Cloned;", "pub struct Cloned;"),
    "Sent": ("pub struct Sent(u8);", "pub struct Sent(std::rc::Rc<u8>);"),
    "Demanding": ("pub trait Demanding { fn a(); }", "pub trait Demanding { fn a(); fn b(); }"),
}
COMPATIBLE = [
    ("pub fn renamed(a: u8) {}", f"pub fn renamed({'a' * 90}: u8) {{}}"),
    ("#[non_exhaustive] pub enum Grown { A }", "#[non_exhaustive] pub enum Grown { A, B }"),
    ("pub struct Private { _a: u8 }", "#[derive(Clone)] pub struct Private { _a: i8, pub b: u8 }"),
    ("pub trait Helpful { fn a(); }", "pub trait Helpful { fn a(); fn b() {} }"),
    ("pub mod v1 { pub struct Generated; }", "pub mod v1 {}"),
]


def document(root: Path, side: int) -> None:
    for crate, changes in [("turnhall", BREAKS.values()), ("turnhall_sdk", COMPATIBLE)]:
        (root / f"{crate}.rs").write_text("\n".join(change[side] for change in changes))
        run(["rustdoc", "--edition", "2024", f"{crate}.rs"], cwd=root)


@pytest.fixture(scope="module")
def root(tmp_path_factory: pytest.TempPathFactory) -> Path:
    root = tmp_path_factory.mktemp("rust-interface")
    (root / "tests/released/1.0.0/interfaces").mkdir(parents=True)
    (root / "CHANGELOG.md").write_text("Call it\n  otherwise.")
    document(root, 0)
    run([*GUARD, "--record", "tests/released/1.0.0/interfaces/rust.txt"], cwd=root)
    document(root, 1)
    return root


def check(root: Path, intended: dict[str, str]) -> dict[str, str]:
    """What the guard says of each line."""
    (root / "tests/released/intended-breaks.json").write_text(json.dumps({"rust": {"1.0.0": intended}}))
    outcome = attempt(GUARD, cwd=root)
    problems = dict(re.findall(r"^1\.0\.0: (.*?) (is broken|is listed|needs its upgrade step)", outcome.stderr, re.M))
    assert outcome.returncode == bool(problems), outcome.stderr
    return problems


def test_each_break_is_named_and_nothing_else(root: Path) -> None:
    assert {line.split()[0] for line in check(root, {})} == {f"turnhall::{name}" for name in BREAKS}


def test_an_intended_break_needs_to_be_real_and_to_have_an_upgrade_step(root: Path) -> None:
    intended = dict.fromkeys(check(root, {}), "Call it otherwise")
    assert check(root, intended) == {}
    removed = "turnhall::removed | pub fn removed()"
    problems = check(root, intended | {removed: "Unwritten", "whole": "Call it otherwise"})
    assert problems == {removed: "needs its upgrade step", "whole": "is listed"}

"""The guard of the TypeScript interfaces, on a small package that changes after its release."""

import json
import re
from pathlib import Path

import pytest
from programs import ROOT, attempt, run

GUARD = ROOT / "tests/release/interfaces"
# The name that breaks, and its declaration as it was released and as it is now.
BREAKS = {
    "removed": ("function removed() {}", "const other = 1"),
    "Gone": ("type Gone = string", "type Another = string"),
    "narrowed": ("function narrowed(_: string | number) {}", "function narrowed(_: string) {}"),
    "shorter": ("function shorter(_: string, __: number) {}", "function shorter(_: string) {}"),
    "nullable": ("const nullable = (): string => ''", "const nullable = (): string | null => ''"),
    "Strict.constructor": ("class Strict { constructor(_?: 1) {} }", "class Strict { constructor(_: 1) {} }"),
    "Picky.send": ("class Picky { send(_: 1 | 2) {} }", "class Picky { send(_: 1) {} }"),
    "Shy.close": ("class Shy { close() {} }", "class Shy { private close() {} }"),
    "Maker.make": ("class Maker { static make() {} }", "class Maker {}"),
    "Options.retry": ("interface Options { url: 1; retry?: 1 }", "interface Options { url: 1 }"),
    "Box.size": ("interface Box<T> { it: T; size: number }", "interface Box<T> { it: T; size: string }"),
    "open": (
        "interface In { a: 1 }; export function open(_: In) {}",
        "interface In { a: 1; b: 1 }; export function open(_: In) {}",
    ),
    "state": (
        "type State = 'on'; export const state = (): State => 'on'",
        "type State = 'on' | 'off'; export const state = (): State => 'on'",
    ),
    "Message": ("type { Message } from './generated/message.js'", "const unrelated = 1"),
}
COMPATIBLE = [
    ("function widened(_: string) {}", "function widened(_: string | number, __?: number) {}"),
    ("class Grown { #a = 1; private b = 1; m() {} }", "class Grown { #c = 1; m() {} n() {} }"),
    ("function take(_: Grown) {}", "function take(_: Grown) {}"),
    (
        "interface Store { get(): string }; export function use(_: Store) {}",
        "interface Store { get(): string | Promise<string>; name?: string }; export function use(_: Store) {}",
    ),
    (
        "interface Out { a: 1 }; export declare const read: () => Out",
        "interface Out { a: 1; b: 1 }; export declare const read: () => Out",
    ),
]


def write(root: Path, files: dict[str, object]) -> None:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content if isinstance(content, str) else json.dumps(content))


def write_package(root: Path, side: int, exports: dict[str, str]) -> None:
    options = {"strict": True, "declaration": True, "rootDir": "src", "lib": ["ES5"], "types": [], "module": "preserve"}
    files = {
        "package.json": {"name": "sdk", "exports": exports},
        "tsconfig.build.json": {"compilerOptions": options},
        "src/index.ts": "".join(f"export {change[side]};\n" for change in [*BREAKS.values(), *COMPATIBLE]),
        "src/admin.ts": "export const admin = 1;",
        "src/staff.ts": "import type { Grown } from './index.js'; export function borrow(_: Grown) {}",
        "src/generated/message.ts": "export interface Message { id: string }",
    }
    write(root / "clients/sdk", files)


@pytest.fixture(scope="module")
def root(tmp_path_factory: pytest.TempPathFactory) -> Path:
    root = tmp_path_factory.mktemp("interfaces")
    kept = {".": "./src/index.ts", "./staff": "./src/staff.ts"}
    write_package(root, 0, kept | {"./admin": "./src/admin.ts"})
    run(["node", GUARD / "record.js", "clients/sdk", "tests/released/1.0.0/interfaces/sdk"], cwd=root)
    write_package(root, 1, kept)
    return root


def check(root: Path, intended: dict[str, str]) -> dict[str, str]:
    """What the guard says of each name."""
    listed = {"typescript": {"1.0.0": intended}}
    write(root, {"CHANGELOG.md": "Call it\n  otherwise.", "tests/released/intended-breaks.json": listed})
    outcome = attempt(["node", GUARD / "check.js"], cwd=root)
    problems = dict(re.findall(r"^1\.0\.0: (.*?) (is broken|is listed|needs its upgrade step)", outcome.stderr, re.M))
    assert outcome.returncode == bool(problems), outcome.stderr
    return problems


BROKEN = ["sdk/admin", *[f"sdk {name}" for name in [*BREAKS, "Box"]]]


def test_each_break_is_named_and_nothing_else(root: Path) -> None:
    assert check(root, {}) == dict.fromkeys(BROKEN, "is broken")


def test_an_intended_break_needs_to_be_real_and_to_have_an_upgrade_step(root: Path) -> None:
    intended = dict.fromkeys(BROKEN, "Call it otherwise")
    assert check(root, intended) == {}
    problems = check(root, intended | {"sdk removed": "Unwritten", "sdk widened": "Call it otherwise"})
    assert problems == {"sdk removed": "needs its upgrade step", "sdk widened": "is listed"}

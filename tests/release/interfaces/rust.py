"""Fails if the Rust interface lacks a line that a release recorded. Run it from the repository's root.

The interface is what the crates' docs show, so it is read from rustdoc's pages. Rustdoc's JSON needs a nightly Rust.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag

CRATES = ["turnhall", "turnhall_sdk"]
# buf guards the contracts that this module is made from.
GENERATED = "turnhall_sdk::v1::"
RELEASED = Path("tests/released")
INTENDED = RELEASED / "intended-breaks.json"
MEMBERS = ".structfield code, .variant > .code-header, .methods .code-header, #implementations-list h4.code-header"


def signature(element: Tag) -> str:
    """On one line, and without what a caller cannot depend on: the names of parameters, and attributes."""
    for extra in element.select(".code-attribute, summary, .tooltip"):
        extra.decompose()
    for clause in element.select(".where"):
        clause.insert_before(" ")
    text = re.sub(r"(?<=\() |,? (?=\))|,(?=\)| ?}|$)", "", " ".join(element.get_text().split()))
    return re.sub(r"\b[a-z_]\w*: ", "", text) if re.search(r"\bfn \w", text) else text


def promises_on(page: BeautifulSoup) -> Iterator[str]:
    declaration = page.select_one(".item-decl")
    if not declaration:
        return
    text = declaration.get_text()
    # Users match or build an exhaustive type whole, so even a new member breaks them.
    may_grow = "non_exhaustive" in text or "/* private fields */" in text or re.search(r"pub (unsafe )?trait ", text)
    yield re.split(r" ?[{(]", signature(declaration))[0] if may_grow else signature(declaration)
    yield from map(signature, page.select(MEMBERS))
    yield from map(signature, page.select("#trait-implementations-list h3.code-header"))
    automatic = map(signature, page.select("#synthetic-implementations-list h3.code-header"))
    yield from (line for line in automatic if re.search(r" (Send|Sync|Unpin) for ", line))
    if required := page.select('h2[id^="required-"] + .methods section'):
        yield "requires " + ", ".join(sorted(str(member["id"]).split(".")[1] for member in required))


def interface(docs: Path) -> set[str]:
    lines = set()
    for crate in CRATES:
        # This list leaves out the pages of items that have gone, which rustdoc does not delete.
        index = BeautifulSoup((docs / crate / "all.html").read_bytes(), "html.parser")
        for link in index.select(".all-items a"):
            path = f"{crate}::{link.get_text()}"
            if not path.startswith(GENERATED):
                page = BeautifulSoup((docs / crate / str(link["href"])).read_bytes(), "html.parser")
                lines |= {f"{path} | {promise}" for promise in promises_on(page)}
    return lines


def problems_with(broken: set[str], intended: dict[str, str]) -> Iterator[str]:
    changelog = " ".join(Path("CHANGELOG.md").read_text("utf-8").split())
    yield from (f"{line} is broken." for line in sorted(broken - intended.keys()))
    for line, step in intended.items():
        if line not in broken:
            yield f"{line} is listed as an intended break, and is not broken."
        elif not step.strip() or step not in changelog:
            yield f'{line} needs its upgrade step in CHANGELOG.md: "{step}"'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=Path, help="the folder that `cargo doc` wrote")
    parser.add_argument("--record", type=Path, metavar="FILE", help="write the interface there, and check nothing")
    options = parser.parse_args()
    today = interface(options.docs)
    if options.record:
        options.record.write_text("".join(f"{line}\n" for line in sorted(today)), "utf-8")
        return
    intended = json.loads(INTENDED.read_bytes())["rust"]
    records = {path.parts[-3]: path for path in RELEASED.glob("*/interfaces/rust.txt")}
    if not records:
        sys.exit(f"{RELEASED} has no recorded interface.")
    problems = [
        f"{version}: {problem}\n"
        for version, path in sorted(records.items())
        for problem in problems_with(set(path.read_text("utf-8").splitlines()) - today, intended.get(version, {}))
    ]
    if problems:
        sys.exit(f"{''.join(problems)}\nMend each break, or give it an upgrade step and list it in {INTENDED}.")


if __name__ == "__main__":
    main()

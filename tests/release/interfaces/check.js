// Fails if a TypeScript package breaks what a release recorded. Run it from the repository's root.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { breaksOf } from "./breaks.js";
import { readJson } from "./packages.js";

const RELEASED = "tests/released";
const INTENDED = `${RELEASED}/intended-breaks.json`;

/** @type {(text: string) => string} */
const unwrapped = (text) => text.replace(/\s+/g, " ");

/**
 * @param {Map<string, string>} breaks
 * @param {Record<string, string>} intended For each break, words of its upgrade step.
 * @returns {string[]}
 */
function problemsWith(breaks, intended) {
  const changelog = unwrapped(readFileSync("CHANGELOG.md", "utf8"));
  const problems = [...breaks]
    .filter(([name]) => !(name in intended))
    .map(([name, why]) => `${name} is broken. ${why}`);
  for (const [name, step] of Object.entries(intended)) {
    if (!breaks.has(name)) problems.push(`${name} is listed as an intended break, and is not broken.`);
    else if (!step.trim() || !changelog.includes(unwrapped(step))) {
      problems.push(`${name} needs its upgrade step in CHANGELOG.md: "${step}"`);
    }
  }
  return problems;
}

const intended = /** @type {{ typescript: Record<string, Record<string, string>> }} */ (readJson(INTENDED)).typescript;
const versions = readdirSync(RELEASED).filter((version) => existsSync(`${RELEASED}/${version}/interfaces`));
if (versions.length === 0) throw new Error(`${RELEASED} has no recorded interfaces.`);

for (const version of versions) {
  const records = resolve(RELEASED, version, "interfaces");
  const packages = readdirSync(records).filter((name) => existsSync(resolve(records, name, "entries.json")));
  const breaks = packages.flatMap((name) => [...breaksOf(resolve("clients", name), resolve(records, name))]);
  for (const problem of problemsWith(new Map(breaks), intended[version] ?? {})) {
    console.error(`${version}: ${problem}`);
    process.exitCode = 1;
  }
}
if (process.exitCode) console.error(`\nMend each break, or give it an upgrade step and list it in ${INTENDED}.`);
